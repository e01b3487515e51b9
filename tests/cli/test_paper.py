"""`paper`, in lines and in JSON."""

import json
import re

from torosnet.core.rules import score


def test_a_program_answers_until_its_secret_is_found(peers):
    ana = peers.start("ana", "paper", "--json")
    for _ in range(12):
        told = score("4271", ana.expect("need_answer")["guess"])
        ana.send("answer", bulls=told.bulls, cows=told.cows)
        if told.bulls == 4:
            break
    assert ana.expect("puzzle_over")["secret"] == "4271"


def test_answers_are_read_as_written_and_corrected_and_a_slip_is_shown(peers):
    # Two guesses with 0T0V leave two digits, which cannot make a secret.
    typed = "2\n1 toro y 1 vaca\n/corregir 1 0\nnada\n4271\n"
    done = peers.run("ana", "paper", "--lang", "es", input=typed)
    assert "¿cuenta toros o vacas?" in done.stdout
    assert re.search(r"intento 1: \d{4}  1T1V.*intento 1: \d{4}  0T0V", done.stdout, re.DOTALL)
    assert re.search(r"En el intento \d, \d{4} da \dT\dV, no 0T0V", done.stdout)
    assert done.returncode == 0


def test_the_computer_scores_for_a_secret_that_is_given_or_piped_in(peers):
    guesses = [{"do": "guess", "guess": guess} for guess in ("1234", "4271")]
    for flags, first in (
        (["--secret", "4271"], []),
        (["--score"], [{"do": "secret", "secret": "4271"}]),
    ):
        lines = "".join(f"{json.dumps(each)}\n" for each in first + guesses)
        done = peers.run("ana", "paper", "--json", *flags, input=lines)
        answers = [e for e in map(json.loads, done.stdout.splitlines()) if e["event"] == "answer"]
        assert [(each["bulls"], each["cows"]) for each in answers] == [(1, 2), (4, 0)]
        assert done.returncode == 0
    refused = peers.run("ana", "paper", "--secret", "4471")
    assert (refused.returncode, "repeated" in refused.stderr) == (2, True)

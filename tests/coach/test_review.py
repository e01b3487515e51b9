import math

import pytest
from rich.cells import cell_len

from tests.support.bot_games import after, by_answer, crack
from tests.support.forge import Forge
from torosnet.bots.levels import bot
from torosnet.coach.review import review
from torosnet.core.board import Board
from torosnet.core.rules import Attempt, Rules, score
from torosnet.ui.present import i18n
from torosnet.ui.reports.review import lines
from torosnet.verifier.files import verify_files

GAME = "g1234 h1234 g5678 h9305 g9012 g9087 g4271"


def graded(*guesses):
    return review(Rules(), after(Board(), "4271", *guesses).history)


@pytest.fixture
def record(tmp_path):
    return tmp_path / "match.jsonl"


@pytest.fixture
def shown(record):
    def show(forge):
        record.write_bytes(forge.data)
        return list(lines(verify_files([record])))

    return show


def test_each_step_has_the_counts_and_the_entropy_of_its_guess():
    first, second = graded("1234", "5678").steps
    assert [(step.before, step.after) for step in (first, second)] == [(5040, 216), (216, 36)]
    parts = by_answer(Board().after("1234", 1, 2).candidates, "5678").values()
    entropy = -sum(len(part) / 216 * math.log2(len(part) / 216) for part in parts)
    assert second.played.bits == pytest.approx(entropy)
    assert second.learnt == pytest.approx(math.log2(6))
    assert first.better is None
    assert second.better.bits > entropy


def test_a_guess_names_the_answers_that_it_contradicts():
    steps = graded("1234", "5678", "5634", "4271").steps
    assert [step.contradicts for step in steps] == [(), (1,), (1, 2), ()]


def test_a_repeated_guess_teaches_nothing():
    assert graded("1234", "1234").steps[1].played.bits == 0
    assert graded("1234", "1234").skill < 0.6


def test_cracking_at_once_is_luck():
    assert graded("4271").luck == pytest.approx(math.log2(5040) - 2.771, abs=0.001)


@pytest.mark.parametrize("seed", range(8))
def test_the_optimal_bot_is_never_corrected(seed):
    assert review(Rules(), crack(bot("optimal", seed), Rules(), "4271").history).skill == 1


def test_grading_ends_at_an_answer_that_leaves_no_secret():
    result = review(Rules(), [Attempt("1234", 0, 0), Attempt("5678", 0, 0), Attempt("9012", 0, 1)])
    assert (len(result.steps), result.impossible) == (1, 2)


def test_the_lines_tell_both_sides_of_the_round(shown):
    text = " ".join(" ".join(shown(Forge().whole_round(GAME))).split())
    assert "Round 1: ana cracked 9305 in 2 attempts." in text
    assert "Round 1: eva cracked 4271 in 5 attempts." in text
    assert "Were it 5678, attempt 1 would have got 0T0V, not 1T2V." in text
    assert "216 numbers were still possible, and this left 36." in text
    assert "A 1 in 1,440 shot" in text and "bits" not in text


def test_bits_are_behind_a_flag(peers, tmp_path):
    (record := tmp_path / "match.jsonl").write_bytes(Forge().whole_round(GAME).data)
    assert "5040  ██████████████" in peers.run("ana", "review", record, "--bits").stdout


def test_a_round_in_play_is_left_out(shown):
    forge = Forge(rounds=2).whole_round(GAME)
    finished = shown(forge)
    assert shown(forge.start().play("h9305 g1234 g5678")) == finished
    assert "nothing to review" in shown(Forge().start().play("g4271 h1234"))[0]


def test_a_side_that_was_lied_to_is_not_graded(shown):
    text = "\n".join(shown(Forge().whole_round("g1234=0T0V h9305 g-")))
    assert "An answer was false" in text
    assert text.count("Skill:") == 1


def test_a_guess_that_was_falsely_called_right_cracked_nothing(shown):
    text = " ".join(" ".join(shown(Forge().whole_round("g1234=4T0V h-"))).split())
    assert "eva made 1 attempt, and did not crack the secret." in text
    assert "This answer was false" in text and "it was right" not in text


@pytest.mark.parametrize("language", i18n.LANGUAGES)
@pytest.mark.slow
def test_the_lines_are_plain_and_fit_whatever_the_names(shown, language):
    i18n.use(language)
    forge = Forge(digits=6, names={"host": "牛" * 40, "guest": "\x1b[2J[bold]"})
    forge.whole_round("g012345 h- g012346 g427190", host="427190", guest="930512")
    assert all(cell_len(line) <= 78 and line.isprintable() for line in shown(forge))


def test_the_command_reviews_a_file_or_one_of_its_rounds(peers, record):
    record.write_bytes(Forge(rounds=2).whole_round(GAME).whole_round("h9305 g4271").data)
    second = peers.run("ana", "review", record, "--round", 2, "--lang", "es")
    assert "Ronda 2: eva adivinó 4271 en 1 intento." in second.stdout
    assert "Ronda 1" not in second.stdout
    assert peers.run("ana", "review", record, "--round", 3).returncode == 2
    record.write_text("no record")
    assert peers.run("ana", "review", record).returncode == 4


def test_a_wasted_guess_is_told_which_technique_it_missed():
    attempts = [score("4271", guess) for guess in ("3568", "3569", "4271")]
    missed = review(Rules(), attempts).steps[1].missed
    assert (missed.technique, missed.attempts) == ("none_there", (1,))
    assert [fact.digit for fact in missed.facts] == ["3", "5", "6"]

"""`practice`, and the daily puzzle."""

import json
import re
from datetime import date

from tests.support.peers import LOOPBACK
from torosnet.actions import Guess
from torosnet.core.rules import Rules
from torosnet.engine.effects import SavePractice
from torosnet.engine.practice import Day, Practice, PracticeConfig, daily_secret
from torosnet.engine.practice_log import PracticeLog
from torosnet.runtime.writers import PracticeWriter
from torosnet.store.data_dir import DataDir


def practise(peers, who, *commands, flags=("--daily",)):
    lines = "".join(json.dumps(command) + "\n" for command in commands)
    done = peers.run(who, "practice", "--json", *flags, input=lines)
    return done, {event["event"]: event for event in map(json.loads, done.stdout.splitlines())}


def guess(number):
    return {"do": "guess", "guess": number}


def test_a_day_has_one_number_in_every_release():
    assert [daily_secret(f"2026-12-2{day}") for day in (5, 6)] == ["7823", "7265"]


def test_the_daily_puzzle_is_taken_up_again_and_its_result_gives_nothing_away(peers):
    today = date.today().isoformat()
    secret = daily_secret(today)
    done, told = practise(peers, "ana", guess(secret[::-1]), {"do": "hint"})
    assert (done.returncode, "puzzle_over" in told, secret in done.stdout) == (3, False, False)
    done, told = practise(peers, "ana", guess(secret))
    over = told["puzzle_over"]
    assert (done.returncode, over["attempts"], over["streak"]) == (0, 2, 1)
    assert over["share"] == f"Toros y Vacas {today} (2, 💡1) 0T4V 4T0V"
    assert practise(peers, "ana")[1]["puzzle_over"] == over
    given_up = practise(peers, "eva", {"do": "give_up"})[1]["puzzle_over"]
    assert (given_up["secret"], given_up["solved"], given_up["streak"]) == (secret, False, 0)


def test_a_streak_counts_days_in_a_row_even_after_one_under_a_fast_clock():
    log, streaks = PracticeLog(), []
    for day in (700, 701, 701, 900, 702, 699, 703, 705):
        log = log.with_solved(day, day)
        streaks.append(log.streak_on(day))
    assert streaks == [1, 2, 2, 1, 3, 1, 5, 1]


def test_yesterdays_open_puzzle_does_not_undo_todays(tmp_path):
    def window(day):
        writer = PracticeWriter(DataDir(tmp_path), "0" * 64)
        config = PracticeConfig("Ana", "0" * 64, Rules(), Day(f"day {day}", day))
        machine = Practice(config, writer.load())
        seat = machine.add_seat()

        def guess(number):
            machine.act(seat, Guess(number), 0)
            for effect in machine.effects(0):
                if isinstance(effect, SavePractice):
                    assert writer.write(effect, None) is None
            return writer.load()

        return guess

    window(699)(daily_secret("day 699"))
    yesterday, today_too = window(700), window(701)
    window(701)(daily_secret("day 701"))
    today_too("0123")
    log = yesterday(daily_secret("day 700"))
    assert (log.streak_on(701), log.puzzles[701].guesses) == (3, (daily_secret("day 701"),))


def test_an_earlier_releases_damaged_streak_is_named_and_kept_and_stops_no_other_puzzle(peers):
    key = DataDir(peers.folder / "ana").key.public
    (file := peers.folder / "ana" / "practice" / f"{key[:16]}.json").parent.mkdir()
    file.write_bytes(b"\0" * 20)
    done, _ = practise(peers, "ana")
    assert (done.returncode, file.name in done.stderr) == (2, True)
    assert practise(peers, "ana", {"do": "give_up"}, flags=())[0].returncode == 0
    assert file.read_bytes() == b"\0" * 20


def test_hints_in_plain_lines_and_in_spanish(peers):
    flags = ("--lang", "es", "--symbols", 4, "--repeats", "--colours", *LOOPBACK)
    said = peers.run("ana", "practice", *flags, input="/pista\n/rendirse\n").stdout
    assert "0 ●  1 ▲  2 ■  3 ◆" in said
    assert re.search("vale cualquiera. Prueba [●▲■◆]{4}.*El secreto era [●▲■◆]{4}", said, re.DOTALL)

import json
import shlex
import sys
import threading
from contextlib import closing

import pytest

from torosnet.bots.runner import bot as runner
from torosnet.bots.runner import load
from torosnet.core.board import Board
from torosnet.core.rules import Rules
from torosnet.errors import BotError
from torosnet.modes.duel import Contender, play_out

PYTHON = shlex.quote(sys.executable)


def against_medium(bot, move_time=20):
    """Two rounds, in which the bot is the host and keeps 4271."""
    faults, move = [], bot.move

    def move_and_note_faults(board, seconds):
        try:
            return move(board, seconds)
        except BotError as fault:
            faults.append(fault.code)
            raise

    bot.move = move_and_note_faults
    try:
        ours = Contender("bot", bot, lambda round: "4271")
        referee = play_out(
            ours, Contender("medium", load.load("medium")), Rules(rounds=2), move_time
        )
    finally:
        bot.close()
    assert referee.verdict().verdict == "verified"
    return [round.host.state for round in referee.verdict().rounds], faults


@pytest.mark.parametrize(
    ("mistake", "code"),
    [
        ("1 / 0", "bot_crashed"),
        ("sys.exit(3)", "bot_crashed"),
        ("os._exit(3)", "bot_crashed"),
        ("input()", "bot_crashed"),
        ("return '1111'", "bot_illegal"),
        ("return 1234", "bot_illegal"),
        ("return {1}", "bot_illegal"),
        ("re.match('(a+)+b', 'a' * 99)", "bot_timeout"),
    ],
)
@pytest.mark.slow
def test_a_strategy_that_fails_gives_up_that_round_and_plays_the_next(
    tmp_path, capfd, mistake, code
):
    (file := tmp_path / "mine.py").write_text(
        f"import os, re, sys\ndef play(board):\n print('thinking')\n"
        f" if board.round == 1:\n  {mistake}\n return board.candidates[0]\n"
    )
    outcome = against_medium(load.load(f"{file}:play"), 2 if code == "bot_timeout" else 20)
    assert outcome == (["gave_up", "cracked"], [code])
    out, err = capfd.readouterr()
    assert (out, "thinking" in err) == ("", True)
    if mistake == "1 / 0":
        assert f'File "{file}", line 5' in err and "script.py" not in err


@pytest.mark.parametrize(
    ("source", "spelling", "cause"),
    [
        ("", "{folder}/absent.py:play", "No such file"),
        ("def play(:", "{folder}/mine.py:play", "SyntaxError"),
        ("play = 3", "{folder}/mine.py:play", "no function play"),
        ("import nowhere", "{folder}/mine.py:play", "nowhere"),
        ("", "{folder}/mine.py", "no function play"),
        ("", "exec:{folder}/absent", "No such file|not found|cannot find"),
        ("", "exec:'unclosed", "quotation"),
        ("", "exec:", "Cannot load"),
    ],
)
def test_a_bot_that_cannot_be_loaded_says_why(tmp_path, source, spelling, cause):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(BotError, match=cause):
        load.load(spelling.format(folder=tmp_path))


@pytest.mark.parametrize(
    ("program", "code"),
    [
        ("pass", "bot_crashed"),
        ("while True: print('debugging')", "bot_illegal"),
        ("import time; time.sleep(99)", "bot_timeout"),
    ],
)
def test_a_program_that_fails_gives_up(program, code):
    bot = load.load(f"exec:{PYTHON} -c {shlex.quote(program)}")
    assert against_medium(bot, 0.3 if code == "bot_timeout" else 20) == (
        ["gave_up"] * 2,
        [code] * 2,
    )


@pytest.mark.system
def test_a_program_runs_without_a_shell_and_never_hears_its_own_secret(tmp_path):
    (file := tmp_path / "a bot.py").write_text(
        "import sys\nlog = open(sys.argv[1], 'w')\nprint(sys.argv[2:], file=log)\n"
        "for line in sys.stdin:\n"
        " print(line, end='', file=log, flush=True)\n"
        " if 'your_turn' in line: print('{\"do\":\"give_up\"}', flush=True)\n"
    )
    bot = load.load(f'exec:{PYTHON} "{file}" {tmp_path}/log $HOME; "a b"')
    assert against_medium(bot) == (["gave_up"] * 2, [])
    arguments, *heard = (tmp_path / "log").read_text().splitlines()
    assert arguments == "['$HOME;', 'a b']"
    assert {json.loads(line)["event"] for line in heard} >= {
        "match_started",
        "your_turn",
        "round_over",
    }
    assert not any('"4271"' in line for line in heard)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('{"guess":"0123"}', "Write only lines such as"),
        ('{"do":"guess","guess":1234}', "A guess is a string"),
        ('{"do":"guess","guess":"1123"}', "repeats a digit"),
    ],
)
def test_a_bots_author_is_told_the_real_cause(line, advice):
    bot = load.load(f"exec:{PYTHON} -c {shlex.quote(f'print({line!r})')}")
    with closing(bot), pytest.raises(BotError, match=advice):
        bot.move(Board())


def test_a_function_that_never_returns_is_left_behind():
    release = threading.Event()
    assert (
        against_medium(runner.FunctionBot(lambda board: release.wait()), 0.05)[1]
        == ["bot_timeout"] * 2
    )
    release.set()


@pytest.mark.slow
@pytest.mark.system
def test_a_hung_bot_holds_up_neither_the_peer_nor_its_exit(peers, tmp_path):
    (file := tmp_path / "hang.py").write_text("def play(board):\n while True: pass\n")
    ana = peers.start("ana", "play", "--bot", f"{file}:play", "--move-time", 0.5)
    assert (ana.finish(), ana.named("error")[0]["code"], ana.outcome["winner"]) == (
        0,
        "bot_timeout",
        "host",
    )

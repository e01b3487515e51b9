"""Commands understand both languages, and name the true cause of what goes wrong."""

import signal
import time

import pytest

from tests.support.peers import LOOPBACK
from tests.support.windows import posix_only

needs_posix = posix_only("Windows has no #! lines or SIGSTOP")


@pytest.mark.system
@pytest.mark.slow
def test_spanish_words_are_understood_and_system_errors_are_in_spanish(peers):
    missing = peers.run("ana", "--lang", "es", "verify", "último")
    assert "no existe" in missing.stderr and "No such" not in missing.stderr
    played = peers.run("ana", "--lang", "es", "play", "--against", "facil", "--bot", "Óptimo")
    assert played.returncode == 0 and "Bot fácil" in played.stdout
    assert peers.run("ana", "--lang", "es", "verify", "último").returncode == 0


@needs_posix
@pytest.mark.parametrize(
    ("path", "content", "mode", "advice"),
    [
        ("my bots/bot.sh", b"#!/bin/sh\n", 0o755, "exec:'./my bots/bot.sh'"),
        ("bot.sh", b"#!/bin/sh\r\ncat\r\n", 0o755, "Windows line endings"),
        ("bot.sh", b"#!/bin/nowhere\n", 0o755, "needs /bin/nowhere"),
        ("bot.sh", b"#!/bin/sh\n", 0o644, "chmod +x ./bot.sh"),
        ("bot.sh", b"\xef\xbb\xbf#!/bin/sh\n", 0o755, "with a #! line"),
        ("bot.sh", b"#!/bin/sh\nread line\nkill -SEGV $$\n", 0o755, "(SIGSEGV)"),
    ],
    ids=["space", "CR LF", "no interpreter", "not executable", "byte-order mark", "segfault"],
)
def test_a_bot_that_cannot_run_is_told_why(peers, tmp_path, path, content, mode, advice):
    (script := tmp_path / path).parent.mkdir(exist_ok=True)
    script.write_bytes(content)
    script.chmod(mode)
    done = peers.run("ana", "play", "--bot", f"exec:./{path}", *LOOPBACK, cwd=tmp_path)
    assert advice in done.stdout + done.stderr


@needs_posix
@pytest.mark.slow
def test_time_asleep_is_not_counted(peers):
    sleeper = peers.start("ana", "play", "--secret", "4271", "--move-time", 3)
    sleeper.expect("your_turn")
    sleeper.process.send_signal(signal.SIGSTOP)
    time.sleep(4)
    sleeper.process.send_signal(signal.SIGCONT)
    sleeper.guess("1234")
    assert sleeper.expect("answer", guesser="guest")["guess"] == "1234"
    assert sleeper.named("error") == []
    assert sleeper.expect("error")["code"] == "out_of_time"

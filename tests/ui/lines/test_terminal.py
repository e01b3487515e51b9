"""Plain lines on a real terminal."""

import os
import signal

import pytest

from tests.support.peers import PATIENCE
from tests.support.terminal import Terminal


@pytest.fixture
def terminal():
    with Terminal(
        "play", "--plain", "--name", "ana", "--digits", "6", "--max-attempts", "1"
    ) as opened:
        yield opened


def test_the_secret_is_masked_and_a_rematch_is_offered(terminal):
    terminal.expect("(Enter draws one):", then="42 71 59\n")
    terminal.expect("Attempt 1:", then="/secret\n")
    assert b"42 71 59" not in terminal.shown and terminal.is_as_it_was
    terminal.expect("Your secret is 427159.")
    terminal.expect("Attempt 1:", then="/giveup\n")
    terminal.expect("Play again?", then="sí\n")
    terminal.expect("(Enter draws one):", then="\n")
    terminal.expect("Attempt 1:", then="/resign\n")
    terminal.expect("ana resigned, so Medium bot wins")
    terminal.expect("Play again?", then="n\n")
    assert terminal.process.wait(PATIENCE) == 0


def test_ctrl_c_at_the_masked_prompt_restores_the_terminal(terminal):
    terminal.expect("(Enter draws one):")
    assert not terminal.is_as_it_was
    terminal.process.send_signal(signal.SIGINT)
    terminal.expect("torosnet resume")
    assert (terminal.process.wait(PATIENCE), terminal.is_as_it_was) == (3, True)


def test_a_closed_window_keeps_the_match(terminal):
    terminal.expect("(Enter draws one):")
    os.close(terminal.ours)
    terminal.ours = -1
    assert terminal.process.wait(PATIENCE) == 3

"""In plain lines, what is private stays so while things change around it."""

import os

import pytest

from tests.support.peers import PATIENCE
from tests.support.terminal import Terminal


def test_words_typed_in_a_team_are_pointed_to_the_team_chat():
    with Terminal("host", "--plain", "--team-size", "2", "--port", "0", "--no-advertise") as ana:
        ana.expect("Waiting for the rest of the team", then="try the seven\n")
        ana.expect("type /team and your words", then="/team try the seven\n")
        ana.expect("to the team: try the seven")


@pytest.mark.slow
def test_a_secret_that_was_not_entered_in_time_is_not_played_as_a_guess(peers):
    eva = peers.host("--secret", "9087")
    with Terminal("join", eva.address, "--plain", "--move-time", "3") as ana:
        ana.expect("(Enter draws one):", then="4271")
        ana.expect("Attempt 1:", then="\n5678\n")
        assert eva.expect("answer")["guess"] == "5678"


def test_half_a_secret_outlasts_news_unseen(peers):
    eva = peers.host("--secret", "9087")
    with Terminal("join", eva.address, "--plain") as ana:
        ana.expect("(Enter draws one):", then="42")
        eva.send("chat", text="hurry up")
        ana.expect("hurry up")
        assert not ana.is_as_it_was
        ana.expect("(Enter draws one):", then="71\n")
        ana.expect("Attempt 1:", then="/secret\n")
        ana.expect("Your secret is 4271.")


def test_half_a_secret_is_not_left_for_the_shell():
    with Terminal("play", "--plain") as ana:
        ana.expect("(Enter draws one):", then="42")
        ana.process.terminate()
        ana.process.wait(PATIENCE)
        os.write(ana.ours, b"ls\n")
        assert os.read(ana.theirs, 100) == b"ls\n"

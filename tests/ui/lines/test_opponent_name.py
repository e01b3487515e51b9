"""What plain lines say about the opponent."""

from tests.support.terminal import Terminal
from torosnet.core import wordlist


def test_a_new_key_is_compared_and_accepted(peers):
    ana, eva = peers.pair(["--secret", "9087"], ["--secret", "4271"])
    our_key = eva.expect("match_started")["opponent"]["key"]
    eva.send("resign")
    ana.finish()
    eva = peers.host("--name", "eva", "--secret", "4271", who="new")
    joining = ("join", eva.address, "--plain", "--name", "ana", "--secret", "9087")
    with Terminal(*joining, TOROSNET_HOME=str(ana.home)) as terminal:
        terminal.expect("you know eva by another key")
        terminal.expect(wordlist.key_words(eva.expect("match_started")["players"]["host"]["key"]))
        terminal.expect("/trust accepts the new key", then="/clave\n")
        terminal.expect(f"My key: {wordlist.key_words(our_key)}", then="/confiar\n")
        terminal.expect("The new key of eva is accepted.")
    assert "not accepted" not in peers.run("ana", "players").stdout


def test_the_opponent_is_named(peers):
    eva = peers.host("--secret", "4271", who="eva")
    with Terminal("join", eva.address, "--plain", "--name", "ana", "--secret", "9087") as ana:
        ana.expect("Attempt 1:")
        eva.send("quit")
        ana.expect("eva has stopped the match.")

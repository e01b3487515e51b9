"""A real opponent signs each kind of cheat. The fair side names it, keeps the proof and wins."""

import pytest

import torosnet
from torosnet.core import crypto, entries
from torosnet.core.rules import Attempt, Rules, score
from torosnet.match.demo import lying_once
from torosnet.side import events


def another_secret(ledger):
    ledger.reveal = lambda: ledger._move(
        entries.Reveal, opening=entries.Opening("0987", ledger.opening.salt)
    )


def another_salt(ledger):
    ledger.reveal = lambda: ledger._move(
        entries.Reveal, opening=entries.Opening("9305", crypto.random_hex())
    )


def illegal_secret(ledger):
    commit = ledger.commit
    ledger.commit = lambda secret: commit("9999")


def copied_commitment(ledger):
    commit = ledger.commit

    def copy_when_second(secret):
        theirs = ledger.referee.position.round.host.commitment
        ledger._move(entries.Commit, commitment=theirs) if theirs else commit(secret)

    ledger.commit = copy_when_second


def illegal_guess(ledger):
    ledger.guess = lambda turn, guess: ledger._move(
        entries.Guess, attempt=turn.attempt, guess="1111"
    )


def out_of_turn(ledger):
    guess = ledger.guess
    ledger.guess = lambda turn, number: (guess(turn, number), ledger.give_up())


def denying(secret, guess):
    return Attempt(guess, 0, 4) if guess == secret else score(secret, guess)


@pytest.mark.parametrize(
    ("kind", "scorer", "tamper"),
    [
        ("false_answer", lying_once, None),
        ("false_answer", lambda: denying, None),
        ("false_answer", lambda: lambda secret, guess: Attempt(guess, 3, 1), None),
        ("false_reveal", lambda: score, another_secret),
        ("false_reveal", lambda: score, another_salt),
        ("illegal_secret", lambda: lambda secret, guess: score("9305", guess), illegal_secret),
        ("copied_commitment", lambda: score, copied_commitment),
        ("illegal_move", lambda: score, illegal_guess),
        ("illegal_move", lambda: score, out_of_turn),
    ],
)
async def test_a_cheat_is_caught(club, kind, scorer, tamper):
    host = await club.host(rules=Rules(rounds=2), bot="medium")
    cheat = club.join(host.address, bot="medium", secret="9305", scorer=scorer())
    if tamper:
        tamper(cheat.table.machine.play.ledger)
    ended = await host.expect(events.MatchOver)
    assert (ended.cheater, ended.winner, ended.findings[0].kind) == ("guest", "host", kind)
    assert (await host.verdict()).exit_code == torosnet.verify(ended.record).exit_code == 1

"""A real opponent signs each kind of cheat. The fair side names it, keeps the proof and wins."""

import pytest

import torosnet
from torosnet import events
from torosnet.core import crypto, entries
from torosnet.core.rules import Attempt, Rules, score
from torosnet.modes.demo import lying_once


def another_secret(signer):
    signer.reveal = lambda: signer._move(
        entries.Reveal, opening=entries.Opening("0987", signer.opening.salt)
    )


def another_salt(signer):
    signer.reveal = lambda: signer._move(
        entries.Reveal, opening=entries.Opening("9305", crypto.random_hex())
    )


def illegal_secret(signer):
    commit = signer.commit
    signer.commit = lambda secret, **_: commit("9999")
    # A fair program would take that secret for damage, and refuse to go on.
    signer._needed_opening = lambda: next(iter(signer._openings.values()))


def copied_commitment(signer):
    commit = signer.commit

    def copy_when_second(secret, **_):
        theirs = signer.referee.position.round.host.commitment
        signer._move(entries.Commit, commitment=theirs) if theirs else commit(secret)

    signer.commit = copy_when_second


def illegal_guess(signer):
    signer.guess = lambda turn, guess, **_: signer._move(
        entries.Guess, attempt=turn.attempt, guess="1111"
    )


def out_of_turn(signer):
    guess = signer.guess
    signer.guess = lambda turn, number, **_: (guess(turn, number), signer.give_up())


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
async def test_a_cheat_is_caught(sessions, kind, scorer, tamper):
    host = await sessions.host(rules=Rules(rounds=2), bot="medium")
    cheat = sessions.join(host.address, bot="medium", secret="9305", scorer=scorer())
    if tamper:
        tamper(cheat.driver.machine._state.signer)
    ended = await host.expect(events.MatchOver)
    assert (ended.cheater, ended.winner, ended.findings[0].kind) == ("guest", "host", kind)
    assert (await host.verdict()).exit_code == torosnet.verify(ended.record).exit_code == 1

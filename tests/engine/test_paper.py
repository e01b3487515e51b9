"""A person keeps the secret, or the computer only scores."""

import random

import pytest

from torosnet import actions, events
from torosnet.bots.levels import bot
from torosnet.core.rules import MASTERMIND, Rules, bulls_and_cows, score
from torosnet.engine.paper import Guesser
from torosnet.engine.practice import Practice, PracticeConfig
from torosnet.engine.practice_log import PracticeLog
from torosnet.ui.present.presenter import Presenter


class Person:
    def __init__(self, machine):
        self.machine, self._seat, self.heard = machine, machine.add_seat(), []
        self._listen()

    def _listen(self):
        for effect in self.machine.effects(0):
            self.heard.append(effect.update.event)
            self.view = effect.update.view
        return self.heard[-1]

    def do(self, action):
        self.machine.act(self._seat, action, 0)
        return self._listen()

    def answer(self, secret, *, slip_at=None):
        """Answer every question. One answer may be that of another secret that could give it."""
        while isinstance(asked := self.heard[-1], events.NeedAnswer):
            true = score(secret, asked.guess)
            counts = true.bulls, true.cows
            if asked.attempt == slip_at:
                counts = (0, 2) if counts != (0, 2) else (0, 1)
            self.do(actions.Answer(*counts))
        return asked


def thinking(rules=Rules(), seed=1):  # noqa: B008
    return Person(Guesser("Ana", rules, bot("medium", seed), offers_another=True))


@pytest.mark.parametrize("rules", [Rules(), MASTERMIND, Rules(3, leading_zero=False)], ids=str)
def test_true_answers_lead_to_the_secret(rules):
    for seed in range(10):
        secret = rules.draw(random.Random(seed))
        over = thinking(rules, seed).answer(secret)
        assert (over.solved, over.secret, over.miscounted) == (True, secret, ())


@pytest.mark.parametrize("seed", range(8))
def test_a_slip_is_found_once_the_secret_is_told(seed):
    ana = thinking(seed=seed)
    assert ana.answer("4271", slip_at=2) == events.NeedSecret(1)
    (slip,) = ana.do(actions.Secret("4271")).miscounted
    assert (slip.attempt, slip.true) == (2, score("4271", slip.given.guess))
    shown = Presenter(ana.view)
    assert f"is {slip.true.answer}, not {slip.given.answer}" in shown.ending.details[0]
    assert [bool(row.lie) for row in shown.boards[0].rows][:2] == [False, True]


@pytest.mark.parametrize("is_told", [False, True])
def test_a_corrected_answer_keeps_the_later_ones_and_play_goes_on(is_told):
    ana = thinking()
    ana.answer("4271", slip_at=1)
    later = ana.view.round.guest.attempts[1:]
    if is_told:
        ana.do(actions.Secret("4271"))
    assert ana.do(actions.Correct(1)).attempt == 1
    assert ana.answer("4271").solved
    assert ana.view.round.guest.attempts[1 : len(later) + 1] == later


def test_a_crack_that_was_a_slip_can_be_corrected():
    ana = thinking()
    assert ana.do(actions.Answer(4, 0)).solved
    assert ana.do(actions.Answer(0, 4, attempt=1)).attempt == 2


@pytest.mark.parametrize(
    "wrong",
    [
        actions.Answer(3, 1),
        actions.Answer(4, 1),
        actions.Answer(-1, 1),
        actions.Answer(1, 1, attempt=0),
        actions.Answer(1, 1, attempt=3),
        actions.Correct(3),
        actions.Secret("4271"),
        actions.Guess("4271"),
    ],
    ids=str,
)
def test_what_cannot_be_is_refused_and_the_question_is_asked_again(wrong):
    ana = thinking()
    asked, view = ana.do(actions.Answer(1, 1)), ana.view
    assert (ana.do(wrong), ana.view) == (asked, view)
    assert isinstance(ana.heard[-2], events.Error)


def test_the_digits_that_are_named_are_those_that_are_counted():
    assert bulls_and_cows("4271", "1234") == ("2", "14")
    assert bulls_and_cows("1123", "1211") == ("1", "12")


def test_the_scorer_keeps_a_typed_secret_out_of_sight_and_asks_for_the_next():
    config = PracticeConfig("Ana", "", Rules(), offers_another=True, scores=True)
    ana = Person(Practice(config, PracticeLog()))
    assert ana.heard[-1] == events.NeedSecret(1)
    ana.do(actions.Secret("4271"))
    ana.do(actions.Guess("1234"))
    assert Presenter(ana.view).placard.answer == "1T2V"
    assert "4271" not in repr((ana.heard, ana.view.round, ana.view.puzzle))
    assert ana.do(actions.Guess("4271")).solved
    assert ana.do(actions.Rematch()) == events.NeedSecret(1)

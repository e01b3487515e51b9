"""A question about a name: when it lapses, whom an answer reaches, and how a no is undone."""

import pytest

from torosnet.engine.name_questions import ANSWERED_FOR, OPEN_FOR, NameQuestions
from torosnet.errors import InputError
from torosnet.events import NameAsked, NameSettled

JOSE = NameAsked("José", "phone", "connected", "1" * 64)
PABLO = NameAsked("Pаblo", "phone", like="Pablo")


class Desk:
    def __init__(self):
        self.told, self.now = [], 0.0
        self.questions = NameQuestions(self.told.append)

    def ask(self, asker, asked=JOSE, *, insists=False):
        return self.questions.ask(asker, asked, self.now, insists=insists)

    def answer(self, name, is_allowed):
        self.questions.answer(name, is_allowed=is_allowed, now=self.now)

    def nobody_asks_for(self, name):
        with pytest.raises(InputError) as refused:
            self.answer(name, True)
        return refused.value.code == "not_asked"


@pytest.fixture
def desk():
    return Desk()


def test_a_question_is_told_once_and_stays_open_while_it_is_repeated(desk):
    for _ in range(5):
        assert desk.ask("a", insists=True) == "open"
        desk.now += OPEN_FOR - 1
    assert desk.told == [JOSE]


def test_it_is_told_again_when_the_player_loses_their_connection(desk):
    absent = NameAsked("José", "phone", "absent", JOSE.key)
    assert [desk.ask("a"), desk.ask("a", absent)] == ["open", "open"]
    assert desk.told == [JOSE, absent]


@pytest.mark.parametrize("how", ["falls silent", "comes in", "asks for another name"])
def test_a_question_lapses_when_its_phone_moves_on(desk, how):
    desk.ask("a")
    if how == "falls silent":
        desk.now += OPEN_FOR
    elif how == "comes in":
        desk.questions.withdraw("a")
    else:
        desk.ask("a", PABLO)
    assert desk.nobody_asks_for("José")
    assert desk.told[1] == NameSettled("José", "lapsed")


def test_a_yes_is_for_one_asker_and_one_key(desk):
    desk.ask("a", PABLO)
    desk.answer("pablo", True)
    assert desk.ask("b", PABLO) == "behind"
    assert desk.ask("a", PABLO) == "allowed"
    assert desk.ask("a", NameAsked(PABLO.player, "phone", "connected", "2" * 64)) == "open"


def test_a_yes_waits_for_a_phone_that_has_locked_but_not_for_ever(desk):
    desk.ask("a")
    desk.answer("jose", True)
    desk.now += ANSWERED_FOR - 1
    assert desk.ask("a") == "allowed"
    desk.now += ANSWERED_FOR
    assert desk.ask("a") == "open"


def test_a_no_can_be_undone_at_the_computer(desk):
    desk.ask("a")
    desk.answer("José", False)
    assert (desk.ask("a"), desk.questions.having("denied")) == ("denied", [JOSE])
    desk.answer("José", True)
    assert desk.ask("a") == "allowed"


def test_one_who_has_heard_a_no_can_ask_again(desk):
    desk.ask("a")
    desk.answer("José", False)
    assert [desk.ask("a", insists=True) for _ in range(2)] == ["denied", "open"]
    assert desk.told == [JOSE, NameSettled("José", "denied"), JOSE]


def test_a_yes_that_comes_late_does_not_reach_a_phone_that_was_refused_earlier(desk):
    desk.ask("impostor")
    desk.answer("José", False)
    assert desk.ask("josé") == "open"
    desk.questions.withdraw("josé")
    assert desk.nobody_asks_for("José")
    assert desk.ask("impostor") == "denied"

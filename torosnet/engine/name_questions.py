"""The questions about names that wait for a yes or a no at this computer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from torosnet.core import names
from torosnet.engine.timing import RateLimit
from torosnet.errors import N_, InputError
from torosnet.events import NameAsked, NameSettled

# Whoever waits for an answer asks again every second or two. After these seconds of silence they
# have moved on.
OPEN_FOR = 10.0
# An answer is kept for longer, so that it reaches a phone that has locked, and a no can be undone.
ANSWERED_FOR = 120.0

# "behind" means that someone else's question about such a name must be settled first.
QuestionState = Literal["open", "allowed", "denied", "behind"]


@dataclass
class _Question:
    asked: NameAsked
    heard_at: float
    standing: QuestionState = "open"
    is_no_delivered: bool = False
    # A no is final once someone else has asked for the name, so that their yes cannot go astray.
    is_final: bool = False


class NameQuestions:
    """Each asker has one question at most. `announce` tells whoever is at the computer.

    A yes changes nothing until its asker asks the same again. So it can never reach a phone that
    has meanwhile become someone else.
    """

    def __init__(self, announce: Callable[[NameAsked | NameSettled], None]) -> None:
        self._announce = announce
        self._questions: dict[str, _Question] = {}
        self._rate = RateLimit(burst=100, per_second=0.2)

    @property
    def is_empty(self) -> bool:
        return not self._questions

    def having(self, standing: QuestionState) -> list[NameAsked]:
        """Those that can still be answered, the oldest first."""
        return [each.asked for each in self._answerable() if each.standing == standing]

    def ask(self, asker: str, asked: NameAsked, now: float, *, insists: bool) -> QuestionState:
        """Ask, or go on asking. One who `insists` after being told no asks afresh."""
        self.lapse(now)
        question = self._questions.get(asker)
        if question and _is_about_the_same(question.asked, asked):
            if not (insists and question.standing == "denied" and question.is_no_delivered):
                return self._repeat(question, asked, now)
            del self._questions[asker]
        self.withdraw(asker)
        rivals = [q for q in self._answerable() if names.alike(q.asked.player, asked.player)]
        if any(rival.standing != "denied" for rival in rivals):
            return "behind"
        self.count_a_try(now)
        for rival in rivals:
            rival.is_final = True
        self._questions[asker] = _Question(asked, now)
        self._announce(asked)
        return "open"

    def answer(self, name: str, *, is_allowed: bool, now: float) -> None:
        """A name that only looks like the one asked for will do: that may be hard to type."""
        self.lapse(now)
        found = [q for q in self._answerable() if names.alike(q.asked.player, name)]
        found.sort(key=lambda question: not names.same(question.asked.player, name))
        if not found:
            raise not_asked(name)
        question = found[0]
        answer: Literal["allowed", "denied"] = "allowed" if is_allowed else "denied"
        question.standing, question.heard_at = answer, now
        self._announce(NameSettled(question.asked.player, answer))

    def withdraw(self, asker: str) -> None:
        """The asker has come in, or has moved on."""
        question = self._questions.pop(asker, None)
        if question and question.standing != "allowed" and not question.is_final:
            self._announce(NameSettled(question.asked.player, "lapsed"))

    def lapse(self, now: float) -> None:
        for asker, question in list(self._questions.items()):
            kept_for = OPEN_FOR if question.standing == "open" else ANSWERED_FOR
            if now - question.heard_at >= kept_for:
                self.withdraw(asker)

    def count_a_try(self, now: float) -> None:
        """Each new question or new player is a try. Too many would flood the screen or the disk."""
        if not self._rate.allows(now):
            said = N_("Too many names have been tried. Wait a minute, and try again.")
            raise InputError("too_many_names", said)

    def _answerable(self) -> list[_Question]:
        return [question for question in self._questions.values() if not question.is_final]

    def _repeat(self, question: _Question, asked: NameAsked, now: float) -> QuestionState:
        has_changed = (question.asked.claims, question.asked.like) != (asked.claims, asked.like)
        question.asked, question.heard_at = asked, now
        question.is_no_delivered = question.standing == "denied"
        if has_changed and question.standing == "open":
            self._announce(asked)
        return question.standing


def not_asked(name: str) -> InputError:
    return InputError("not_asked", N_("Nobody is asking to be {name} now."), name=name)


def _is_about_the_same(one: NameAsked, other: NameAsked) -> bool:
    """A yes to a look-alike name is no yes to the key of someone who has taken that name since."""
    return names.same(one.player, other.player) and one.key == other.key

"""Requests to use a name, which wait for someone at this computer to allow or deny them."""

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
# An answered question is kept for longer, so that the answer can still reach a phone whose screen
# has locked, and so that a no can be changed to a yes.
ANSWERED_FOR = 120.0

# "behind" means that someone else has asked for the same name, or for one that looks like it, and
# their question must be settled first.
QuestionState = Literal["open", "allowed", "denied", "behind"]


@dataclass
class _Question:
    asked: NameAsked
    heard_at: float
    standing: QuestionState = "open"
    is_no_delivered: bool = False
    # A denied question can no longer be answered once someone else has asked for the name.
    # Otherwise a yes that was meant for the new asker could go to this one.
    is_final: bool = False


class NameQuestions:
    """The current questions, at most one for each asker.

    `announce` tells whoever is at this computer about them. A yes takes effect only when its asker
    repeats the same question, so it cannot apply to a phone that has since taken another name.
    """

    def __init__(self, announce: Callable[[NameAsked | NameSettled], None]) -> None:
        self._announce = announce
        self._questions: dict[str, _Question] = {}
        self._rate = RateLimit(burst=300, per_second=0.2)

    @property
    def is_empty(self) -> bool:
        return not self._questions

    def having(self, standing: QuestionState) -> list[NameAsked]:
        """The questions in this state whose answer can still be given or changed, oldest first."""
        return [each.asked for each in self._answerable() if each.standing == standing]

    def ask(self, asker: str, asked: NameAsked, now: float, *, insists: bool) -> QuestionState:
        """Ask a question, or repeat it, and return its state.

        `insists` means that the asker has deliberately sent the name again, and is not just
        waiting. If they had already been told no, that opens a new question.
        """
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
        """Allow or deny the question about `name`.

        A name that only looks like the one asked for is accepted too, because the exact name may be
        hard to type.
        """
        self.lapse(now)
        found = [q for q in self._answerable() if names.alike(q.asked.player, name)]
        found.sort(key=lambda question: not names.same(question.asked.player, name))
        if not found:
            raise not_asked(name)
        question = found[0]
        answer: Literal["allowed", "denied"] = "allowed" if is_allowed else "denied"
        question.standing, question.heard_at = answer, now
        self._announce(NameSettled(question.asked.player, answer))

    @property
    def returning(self) -> list[NameAsked]:
        """The open questions from phones that ask only to be a player who is not connected."""
        waiting = self.having("open")
        return [each for each in waiting if each.claims in ("absent", "known") and not each.like]

    def allow_all(self, now: float) -> None:
        """Allow all who are `returning`. Any other question needs an answer of its own."""
        self.lapse(now)
        if not (returning := self.returning):
            raise InputError("not_asked", N_("Nobody is waiting to be recognised again."))
        for asked in returning:
            self.answer(asked.player, is_allowed=True, now=now)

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
    """Whether two questions ask for the same name, and for the same player's key if any.

    The key matters because someone may have taken the name in the meantime. Permission to use a
    name must not become permission to play as that person.
    """
    return names.same(one.player, other.player) and one.key == other.key

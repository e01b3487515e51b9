"""A one-way match in which a person keeps the secret, and the computer guesses.

Nothing is signed, since any answer can be corrected. The other way round is `Practice`.
"""

from collections.abc import Callable

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core import crypto
from torosnet.core.board import Board
from torosnet.core.position import Turn
from torosnet.core.rules import Attempt, Rules, misfits, score
from torosnet.core.verdict import Hand, Player, Round
from torosnet.engine.effects import Effect
from torosnet.engine.seats import Question, Seats, SeatState
from torosnet.engine.views import Puzzle, View
from torosnet.errors import N_, InputError, TorosnetError


class Guesser:
    """A `StateMachine` with no link. Its `strategy` must give a guess that fits every answer."""

    deadline: float | None = None

    def __init__(
        self, name: str, rules: Rules, strategy: Callable[[Board], str], *, offers_another: bool
    ) -> None:
        self._name, self._rules, self._strategy = name, rules, strategy
        self._offers_another = offers_another
        self._seats = Seats()
        self._news: list[events.Event] = []
        self._has_quit = False
        self._begin()

    @property
    def is_finished(self) -> bool:
        return self._has_quit or bool(self._result and not self._offers_another)

    def add_seat(self) -> int:
        seat = self._seats.add("captain", self._name)
        self._seats[seat].private_news += filter(None, [self._start, self._result])
        return seat

    def remove_seat(self, seat: int) -> None:
        del self._seats[seat]

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        try:
            if action.name not in self._allowed:
                raise InputError("not_now", N_("You cannot do that in this puzzle."))
            self._carry_out(action)
        except InputError as error:
            self.refuse(seat, error)

    def refuse(self, seat: int, error: TorosnetError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def quit(self) -> None:
        self._has_quit = True

    def effects(self, now: float) -> list[Effect]:
        news, self._news = self._news, []
        return list(self._seats.tell(news, self._view_for, self._question))

    def _begin(self) -> None:
        self._id, self._board = crypto.random_hex(), Board(self._rules)
        # The guess that awaits its answer. There is none if no secret fits.
        self._guess: str | None = self._strategy(self._board)
        self._correcting: int | None = None
        self._result: events.PuzzleOver | None = None

    @property
    def _start(self) -> events.PuzzleStarted:
        return events.PuzzleStarted("think", self._rules, None)

    @property
    def _question(self) -> Question | None:
        history = self._board.history
        if self._correcting:
            return events.NeedAnswer(self._correcting, history[self._correcting - 1].guess)
        if self._guess:
            return events.NeedAnswer(len(history) + 1, self._guess)
        return None if self._result else events.NeedSecret(1)

    @property
    def _allowed(self) -> tuple[str, ...]:
        possible = {
            "answer": not self._result or self._offers_another,
            "correct": self._board.history and (not self._result or self._offers_another),
            "secret": isinstance(self._question, events.NeedSecret),
            "rematch": self._result and self._offers_another,
            "quit": True,
        }
        return tuple(name for name, is_possible in possible.items() if is_possible)

    def _carry_out(self, action: actions.Action) -> None:
        match action:
            case actions.Answer():
                self._answer(action)
            case actions.Correct(number):
                self._guess_of(number)
                self._correcting = number if number <= len(self._board.history) else None
                self._result = None
            case actions.Secret(None):
                raise InputError("no_secret", N_("Type the secret that you were thinking of."))
            case actions.Secret(str(typed)):
                self._end(self._rules.read(typed), is_found=False)
            case actions.Rematch():
                self._begin()
                self._news.append(self._start)
            case actions.Quit():
                self.quit()
            case _:
                raise NotImplementedError(action)

    def _guess_of(self, number: int) -> str:
        guesses = [attempt.guess for attempt in self._board.history]
        guesses += filter(None, [self._guess])
        if not 1 <= number <= len(guesses):
            said = N_("Choose an attempt from 1 to {last}.")
            raise InputError("no_such_attempt", said, last=len(guesses))
        return guesses[number - 1]

    def _answer(self, action: actions.Answer) -> None:
        asked, number = self._question, action.attempt
        if number is None:
            if not isinstance(asked, events.NeedAnswer):
                raise InputError("not_now", N_("No guess is waiting. Say which answer to correct."))
            number = asked.attempt
        given = Attempt(self._guess_of(number), action.bulls, action.cows)
        if not Board(self._rules).after(given.guess, given.bulls, given.cows).count:
            said = N_("No secret gives {answer} to this guess. Count again.")
            raise InputError("bad_answer", said, answer=given.answer)
        history, is_found = self._board.history, given.bulls == self._rules.digits
        later = () if is_found else history[number:]
        self._board = Board(self._rules, (*history[: number - 1], given, *later))
        self._news.append(events.Answer(1, "guest", number, given.guess, given.bulls, given.cows))
        self._correcting = self._result = None
        if (last := self._board.history[-1]).bulls == self._rules.digits:
            self._end(last.guess, is_found=True)
        elif not self._guess or misfits(self._guess, self._board.history):
            self._guess = self._strategy(self._board) if self._board.count else None

    def _end(self, secret: str, *, is_found: bool) -> None:
        history = self._board.history
        miscounted = tuple(
            events.Miscount(number, history[number - 1], score(secret, history[number - 1].guess))
            for number in misfits(secret, history)
        )
        self._guess = None
        self._result = events.PuzzleOver(is_found, secret, len(history), 0, miscounted=miscounted)
        self._news.append(self._result)

    def _view_for(self, seat: SeatState) -> View:
        asked, result = self._question, self._result
        guesser = Hand(attempts=self._board.history, unanswered=self._guess)
        if result and result.solved:
            guesser = replace(guesser, state="cracked")
        turn = Turn("host", "reveal") if asked else None
        if isinstance(asked, events.NeedAnswer):
            turn = Turn("host", "answer", asked.attempt, asked.guess)
        return View(
            role=seat.role,
            name=seat.name,
            side="host",
            phase="over" if result else "playing",
            actions=self._allowed,
            rules=self._rules,
            match=self._id,
            players={"host": Player(self._name, ""), "guest": Player("torosnet", "")},
            round=Round(1, Hand(secret=result.secret if result else None), guesser),
            turn=turn,
            puzzle=Puzzle("think", result=result),
        )

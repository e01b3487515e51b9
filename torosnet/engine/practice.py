"""Practice: puzzles with no opponent. Nothing is signed, since nobody has to be convinced."""

from msgspec import Struct
from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core import crypto
from torosnet.core.board import Board
from torosnet.core.position import Turn
from torosnet.core.rules import Rules, score
from torosnet.core.verdict import Hand, Player, Round
from torosnet.engine.effects import Effect, SavePractice
from torosnet.engine.hints import Hints, notes_for, nothing_to_copy
from torosnet.engine.notes import SideNotes
from torosnet.engine.practice_log import DailyPuzzle, PracticeLog
from torosnet.engine.seats import Question, Seats, SeatState
from torosnet.engine.views import Puzzle, View
from torosnet.errors import N_, InputError, TorosnetError

LESSON = Rules(digits=3, symbols=6)


class Day(Struct, frozen=True):
    """A date in ISO 8601, and its number as `date.toordinal` gives it."""

    date: str
    number: int


class PracticeConfig(Struct, frozen=True):
    """The first puzzle is that of the `day`, or the lesson, if either is asked for.

    One that `scores` for someone on paper asks for each secret, unless the first `secret` is given.
    """

    name: str
    key: str
    rules: Rules
    day: Day | None = None
    starts_with_lesson: bool = False
    offers_another: bool = False
    in_party: bool = False
    scores: bool = False
    secret: str | None = None


def daily_secret(date: str) -> str:
    """The secret of the daily puzzle. It must be the same for everyone, in every release."""
    secrets = Board().candidates
    return secrets[int(crypto.digest("daily", date.encode()), 16) % len(secrets)]


class _Puzzle:
    """One secret, and the attempts at it."""

    def __init__(self, kind: events.PuzzleKind, rules: Rules, day: Day | None = None) -> None:
        self.id, self.kind, self.date = crypto.random_hex(), kind, day.date if day else None
        self.secret = daily_secret(day.date) if day else rules.draw()
        self.board, self.notes = Board(rules), SideNotes()
        self.hints = Hints(is_lesson=kind == "lesson")
        self.needs_secret = kind == "score"
        self.gave_up = False
        self.result: events.PuzzleOver | None = None

    @property
    def hand(self) -> Hand:
        attempts = self.board.history
        if attempts and attempts[-1].guess == self.secret:
            return Hand(attempts=attempts, state="cracked")
        if len(attempts) >= self.board.rules.max_attempts:
            return Hand(attempts=attempts, state="out_of_attempts")
        return Hand(attempts=attempts, state="gave_up" if self.gave_up else "guessing")

    @property
    def next_attempt(self) -> int:
        return len(self.board.history) + 1

    @property
    def hint(self) -> events.Hint | None:
        return None if self.result else self.hints.on_show(1, self.board.history)

    @property
    def notes_from_hint(self) -> list[actions.Note]:
        return notes_for(self.hint, self.notes.notes, self.board.rules)

    def choose_secret(self, typed: str | None) -> None:
        """With none, the one that was drawn stays."""
        self.secret = self.secret if typed is None else self.board.rules.read(typed)
        self.needs_secret = False

    def guess(self, guess: str) -> events.Answer:
        number, told = self.next_attempt, score(self.secret, guess)
        self.board = self.board.after(guess, told.bulls, told.cows)
        return events.Answer(1, "guest", number, guess, told.bulls, told.cows)

    def end(self, streak: int) -> events.PuzzleOver:
        attempts, hints = self.board.history, self.notes.hints
        is_solved = self.hand.state == "cracked"
        self.result = events.PuzzleOver(is_solved, self.secret, len(attempts), hints)
        if self.date:
            outcome = f"{len(attempts) if is_solved else 'X'}{f', 💡{hints}' if hints else ''}"
            answers = (attempt.answer for attempt in attempts)
            share = " ".join([f"Toros y Vacas {self.date} ({outcome})", *answers])
            self.result = replace(self.result, streak=streak if is_solved else 0, share=share)
        return self.result


class Practice:
    """A `StateMachine` that keeps the secret itself, and has no link."""

    deadline: float | None = None

    def __init__(self, config: PracticeConfig, log: PracticeLog) -> None:
        self._config, self._log, self._saved_log = config, log, log
        self._seats = Seats()
        self._news: list[events.Event] = []
        self._has_quit = False
        if config.day:
            self._puzzle = _Puzzle("daily", config.rules, config.day)
            self._take_up(log.puzzles.get(config.day.number, DailyPuzzle()))
        elif config.starts_with_lesson:
            self._puzzle = _Puzzle("lesson", replace(LESSON, colours=config.rules.colours))
        else:
            self._puzzle = self._another()
        if config.secret is not None:
            self._puzzle.choose_secret(config.secret)
        self._follow_the_attempt()

    @property
    def is_finished(self) -> bool:
        return self._has_quit or bool(self._puzzle.result and not self._config.offers_another)

    def add_seat(self) -> int:
        seat, puzzle = self._seats.add("captain", self._config.name), self._puzzle
        self._news.clear()
        latest = puzzle.result or puzzle.hint
        self._seats[seat].private_news += filter(None, [self._start, latest])
        return seat

    def remove_seat(self, seat: int) -> None:
        del self._seats[seat]

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        try:
            if isinstance(action, actions.CopyHint) and action.name not in self._allowed:
                raise nothing_to_copy()
            if action.name not in self._allowed:
                raise InputError("not_now", N_("You cannot do that in this puzzle."))
            self._carry_out(action, now)
        except InputError as error:
            self.refuse(seat, error)

    def refuse(self, seat: int, error: TorosnetError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def quit(self) -> None:
        self._has_quit = True

    def effects(self, now: float) -> list[Effect]:
        puzzle, effects = self._puzzle, list[Effect]()
        if self._log != self._saved_log:
            effects.append(SavePractice(self._log))
            self._saved_log = self._log
        question: Question = events.YourTurn(1, puzzle.next_attempt, puzzle.board.history)
        if puzzle.needs_secret:
            question = events.NeedSecret(1)
        news, self._news = self._news, []
        effects += self._seats.tell(news, self._view_for, None if puzzle.result else question)
        return effects

    @property
    def _start(self) -> events.PuzzleStarted:
        return events.PuzzleStarted(self._puzzle.kind, self._puzzle.board.rules, self._puzzle.date)

    @property
    def _allowed(self) -> tuple[str, ...]:
        puzzle = self._puzzle
        if puzzle.result:
            return ("rematch", "quit") if self._config.offers_another else ("quit",)
        if puzzle.needs_secret:
            return ("secret", "quit")
        playing = ("guess", "give_up", "propose", "hint", "quit")
        if puzzle.kind == "score":
            return playing
        return (*playing, "note", "copy_hint") if puzzle.notes_from_hint else (*playing, "note")

    def _another(self) -> _Puzzle:
        return _Puzzle("score" if self._config.scores else "free", self._config.rules)

    def _take_up(self, left: DailyPuzzle) -> None:
        """Go on with the day's puzzle as it was left, so that there is one try a day."""
        puzzle = self._puzzle
        for guess in filter(puzzle.board.rules.allows, left.guesses):
            puzzle.guess(guess)
        puzzle.gave_up, puzzle.notes = left.gave_up, SideNotes(hints=left.hints)

    def _carry_out(self, action: actions.Action, now: float) -> None:
        puzzle = self._puzzle
        match action:
            case actions.Guess(typed, attempt) | actions.Propose(typed, attempt):
                if attempt not in (None, puzzle.next_attempt):
                    raise InputError("stale_guess", N_("That attempt has already been played."))
                self._news.append(puzzle.guess(puzzle.board.rules.read(typed)))
                self._follow_the_attempt()
            case actions.GiveUp():
                puzzle.gave_up = True
                self._follow_the_attempt()
            case actions.Hint():
                self._news.append(puzzle.hints.take(puzzle.board, now))
                puzzle.notes = replace(puzzle.notes, hints=puzzle.notes.hints + 1)
                self._update_the_log()
            case actions.Secret(secret):
                puzzle.choose_secret(secret)
            case actions.Note() | actions.CopyHint():
                new = [action] if isinstance(action, actions.Note) else puzzle.notes_from_hint
                puzzle.notes = puzzle.notes.with_notes(new, puzzle.board.rules, 1)
                self._news.append(events.Notes(puzzle.notes.notes))
            case actions.Rematch():
                self._puzzle = self._another()
                self._news.append(self._start)
            case actions.Quit():
                self.quit()
            case _:
                raise NotImplementedError(action)

    def _follow_the_attempt(self) -> None:
        self._update_the_log()
        puzzle, day = self._puzzle, self._config.day
        if puzzle.hand.state != "guessing":
            self._news.append(puzzle.end(self._log.streak_on(day.number) if day else 0))
        elif puzzle.kind == "lesson":
            self._news.append(puzzle.hints.next_step(puzzle.board))

    def _update_the_log(self) -> None:
        puzzle, state = self._puzzle, self._puzzle.hand.state
        if puzzle.kind == "daily" and (day := self._config.day):
            guesses = tuple(attempt.guess for attempt in puzzle.board.history)
            so_far = DailyPuzzle(guesses, puzzle.notes.hints, puzzle.gave_up)
            log = self._log.with_puzzle(day.number, so_far)
            self._log = log.with_solved(day.number, day.number) if state == "cracked" else log
        elif puzzle.kind == "lesson" and state != "guessing":
            self._log = replace(self._log, has_had_lesson=True)

    def _view_for(self, seat: SeatState) -> View:
        puzzle, player = self._puzzle, Player(self._config.name, self._config.key)
        keeper = Hand(secret=puzzle.result.secret if puzzle.result else None)
        turn = Turn("guest", "guess", puzzle.next_attempt)
        if puzzle.needs_secret:
            turn = Turn("host", "commit")
        return View(
            role=seat.role,
            name=seat.name,
            side="guest",
            phase="over" if puzzle.result else "playing",
            actions=self._allowed,
            rules=puzzle.board.rules,
            match=puzzle.id,
            players={"host": Player("torosnet", ""), "guest": player},
            round=Round(1, keeper, puzzle.hand),
            turn=None if puzzle.result else turn,
            notes=puzzle.notes.notes,
            in_party=self._config.in_party,
            hint=puzzle.hint,
            puzzle=Puzzle(puzzle.kind, puzzle.date, puzzle.result),
        )

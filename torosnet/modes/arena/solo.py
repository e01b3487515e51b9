"""One bot's part in the arena: it cracks the secrets in order, with no opponent."""

from collections.abc import Sequence
from threading import Event

from msgspec import Struct
from msgspec.structs import replace

from torosnet import events
from torosnet.bots import levels
from torosnet.bots.runner import load
from torosnet.bots.runner.bot import Bot, FunctionBot, OutputLog, solo_match_started
from torosnet.bots.runner.program import LOAD_TIME, ProcessOptions
from torosnet.core.board import Board
from torosnet.core.rules import MAX_ROUNDS, Rules, SideName, score
from torosnet.errors import BotError
from torosnet.modes.arena.entrants import ArenaBot

FAULTS_TO_RETIRE = 5
# The seconds that a bot from a folder may take to load, unless the limit for one move is longer.
_FOLDER_LOAD_TIME = 20.0
# A built-in level always answers, so a busy machine must not give it a fault.
_LEVEL_MOVE_TIME = 3600.0


class SoloSettings(Struct, frozen=True):
    """What is the same for every bot. `bot_seed` does not reveal the seed of the secrets."""

    rules: Rules
    secrets: Sequence[str]
    bot_seed: int
    move_time: float

    @property
    def has_every_secret(self) -> bool:
        return len(self.secrets) == Board(self.rules).count


class Play(Struct, frozen=True, gc=False):
    """One bot's guesses at one secret."""

    guesses: tuple[str, ...] = ()
    is_solved: bool = False
    fault: BotError | None = None

    @property
    def attempts(self) -> int | None:
        return len(self.guesses) if self.is_solved else None


class Solo:
    """An entrant with its plays so far. One thread at a time may play it.

    The bot hears the events of an ordinary match, against a host that never guesses.
    """

    def __init__(self, entrant: ArenaBot, settings: SoloSettings, stopping: Event) -> None:
        self.entrant = entrant
        self.plays: list[Play] = []
        self.log = OutputLog()
        self.load_error: BotError | None = None
        self.is_retired = False
        self._settings, self._stopping = settings, stopping
        self._is_level = not entrant.function and bool(levels.level_named(entrant.bot))
        self._bot: Bot | None = None

    @property
    def is_finished(self) -> bool:
        return len(self.plays) == len(self._settings.secrets)

    def load(self) -> Bot:
        if self.entrant.error:
            raise self.entrant.error
        if self.entrant.function:
            return FunctionBot(self.entrant.function)
        limit = _FOLDER_LOAD_TIME if self.entrant.is_from_folder else LOAD_TIME
        options = ProcessOptions(self.log, self._stopping, max(limit, self._settings.move_time))
        return load.in_a_process(self.entrant.bot, self._settings.bot_seed, options)

    def play_round(self) -> None:
        """Play the next secret. If the arena is stopped meanwhile, the round does not count."""
        try:
            bot = self._bot = self._bot or self._start_match()
        except BotError as error:
            if self.plays or self._stopping.is_set():
                self._count(Play(fault=error))
            else:
                self.load_error = error
                self._forfeit_the_rest()
            return
        self._count(self._crack(bot, self._settings.secrets[len(self.plays)]))
        if self.is_finished or len(self.plays) % MAX_ROUNDS == 0:
            bot.hear(self._match_over())
            self.close()

    def close(self) -> None:
        bot, self._bot = self._bot, None
        if bot:
            bot.close()

    def _start_match(self) -> Bot:
        first = len(self.plays) // MAX_ROUNDS * MAX_ROUNDS
        rounds = min(MAX_ROUNDS, len(self._settings.secrets) - first)
        bot = self.load()
        bot.hear(
            solo_match_started(self.entrant.name, replace(self._settings.rules, rounds=rounds))
        )
        return bot

    def _match_over(self) -> events.MatchOver:
        first = (len(self.plays) - 1) // MAX_ROUNDS * MAX_ROUNDS
        won = sum(play.is_solved for play in self.plays[first:])
        return events.MatchOver(
            verdict="verified",
            winner="guest" if won else None,
            cheater=None,
            record=None,
            match=None,
            owes={},
            findings=(),
            reason="finished",
            resumable=False,
            wins={"host": 0, "guest": won},
        )

    def _crack(self, bot: Bot, secret: str) -> Play:
        rules, round = self._settings.rules, len(self.plays) % MAX_ROUNDS + 1
        # A built-in level's random choices depend on the round's number. When every secret is
        # played, the level is always told round 1, so that its total is the exact total of one
        # strategy.
        is_fixed = self._is_level and self._settings.has_every_secret
        board = Board(rules, round=1 if is_fixed else round)
        move_time = _LEVEL_MOVE_TIME if self._is_level else self._settings.move_time
        guess = fault = None
        try:
            while guess != secret and len(board.history) < rules.max_attempts:
                if self._stopping.is_set() or not (guess := bot.move(board, move_time)):
                    break
                attempt = score(secret, guess)
                board = Board(rules, (*board.history, attempt), board.round)
                number = len(board.history)
                bot.hear(events.Answer(round, "guest", number, guess, attempt.bulls, attempt.cows))
        except BotError as error:
            fault = error.with_traceback(None)
        play = Play(tuple(attempt.guess for attempt in board.history), guess == secret, fault)
        attempts: dict[SideName, int | None] = {"host": None, "guest": play.attempts}
        winner: SideName | None = "guest" if play.is_solved else None
        bot.hear(events.RoundOver(round, winner, {"host": secret}, attempts))
        return play

    def _count(self, play: Play) -> None:
        if self._stopping.is_set():
            return
        self.plays.append(play)
        if play.fault:
            self.log.add_fault(len(self.plays), play.fault)
        latest = self.plays[-FAULTS_TO_RETIRE:]
        if sum(bool(each.fault) for each in latest) == FAULTS_TO_RETIRE and not self.is_finished:
            self.is_retired = True
            self._forfeit_the_rest()

    def _forfeit_the_rest(self) -> None:
        self.plays += [Play()] * (len(self._settings.secrets) - len(self.plays))

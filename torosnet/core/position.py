"""Where a match stands after a chain of moves, and which move may come next."""

from math import inf
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core import crypto
from torosnet.core.board import is_answer
from torosnet.core.entries import Answer, Commit, GiveUp, Guess, Move, Opening, Reveal
from torosnet.core.rules import OTHER, Attempt, Rules, SideName, round_winner, score
from torosnet.core.verdict import Finding, Hand, Proof, Round

Due = Literal["commit", "guess", "answer", "reveal"]

_DUE_FOR: dict[type[Move], Due] = {
    Commit: "commit",
    Guess: "guess",
    GiveUp: "guess",
    Answer: "answer",
    Reveal: "reveal",
}


class Foul(Exception):
    """A signed entry breaks the rules, which proves that its signer cheated."""

    def __init__(self, kind: Proof) -> None:
        super().__init__(kind)
        self.kind = kind


class Turn(Struct, frozen=True, gc=False):
    """Which side must write the next entry, and of what kind.

    When a guess or an answer is due, `attempt` is the number of that attempt. When an answer is
    due, `guess` is the guess to be answered.
    """

    side: SideName
    due: Due
    attempt: int | None = None
    guess: str | None = None


class Position(Struct, frozen=True, gc=False):
    """The state of a match after some legal moves: the rounds so far, and whose turn it is.

    It is immutable, so that the referee can keep one for every entry, on every branch.
    """

    rules: Rules
    match: str
    round: Round = Round(1)
    turn: Turn | None = Turn("guest", "commit")
    past: tuple[Round, ...] = ()
    past_lies: tuple[Finding, ...] = ()
    past_wins: tuple[int, int] = (0, 0)

    @classmethod
    def at_the_start(cls, rules: Rules, match: str) -> "Position":
        return cls(rules, match, turn=Turn("host" if rules.one_way else "guest", "commit"))

    @property
    def opener(self) -> SideName:
        """The side that commits and reveals first in this round."""
        return "guest" if self.round.round % 2 and not self.rules.one_way else "host"

    @property
    def is_last_round(self) -> bool:
        return self.round.round == self.rules.rounds

    @property
    def is_played_out(self) -> bool:
        return self.is_last_round and self.round.winner is not None

    def wins(self, side: SideName) -> int:
        return self.past_wins[side == "guest"] + (self.round.winner == side)

    def next_attempt(self, side: SideName) -> int:
        """The number that the side's next guess will have."""
        is_awaiting_answer = self.turn and self.turn.due == "answer" and self.turn.side != side
        return len(self.round.hand(side).attempts) + (2 if is_awaiting_answer else 1)

    def attempts_to_draw(self, side: SideName) -> int | None:
        """How many more attempts `side` may use and still draw the round.

        This is None unless the other side has found the secret and `side` is still guessing.
        """
        ours, theirs = self.round.hand(side), self.round.hand(OTHER[side])
        if ours.state == "guessing" and theirs.state == "cracked":
            to_equal = self.rules.cost(OTHER[side], len(theirs.attempts))
            return max(0, to_equal - self.rules.cost(side, len(ours.attempts)))
        return None

    def is_beaten(self, side: SideName) -> bool:
        """Whether `side` could neither win nor draw, even if all went its way from here."""
        if self.rules.one_way:
            return self.round.winner == OTHER[side]
        if not self._has_scored(OTHER[side]):
            return False
        at_best = self._cost(self.round, side)
        if (hand := self.round.hand(side)).state == "guessing":
            at_best = self.rules.cost(side, len(hand.attempts) + 1)
        return self._lead(side, at_best) + self.rules.rounds - self.round.round < 0

    def is_behind(self, side: SideName) -> bool:
        """Whether `side` would lose if neither side made another attempt."""
        return self._has_scored(OTHER[side]) and self._lead(side, self._cost(self.round, side)) < 0

    def check_opening(self, side: SideName, opening: Opening) -> None:
        """Raise `Foul` unless this matches the side's unrevealed commitment and is legal."""
        hand = self.round.hand(side)
        expected = crypto.commitment(
            self.match, self.round.round, side, opening.secret, opening.salt
        )
        if hand.secret is not None or expected != hand.commitment:
            raise Foul("false_reveal")
        if not self.rules.allows(opening.secret):
            raise Foul("illegal_secret")

    def after(self, move: Move) -> "Position":
        """The position after a legal move. Any other is a `Foul`."""
        turn = self.turn
        if (
            turn is None
            or turn.side != move.side
            or turn.due != _DUE_FOR[type(move)]
            or move.round != self.round.round
        ):
            raise Foul("illegal_move")
        if isinstance(move, Guess):
            if move.attempt != turn.attempt or not self.rules.allows(move.guess):
                raise Foul("illegal_move")
            return replace(self, turn=Turn(OTHER[move.side], "answer", move.attempt, move.guess))
        if isinstance(move, Answer):
            return self._answered(move, turn)
        if isinstance(move, GiveUp):
            return self._guessed(move.side, replace(self.round.hand(move.side), state="gave_up"))
        return self._committed(move) if isinstance(move, Commit) else self._revealed(move)

    def _has_scored(self, side: SideName) -> bool:
        """Whether it has won an earlier round, or has found this round's secret."""
        return self.past_wins[side == "guest"] > 0 or self.round.hand(side).state == "cracked"

    def _lead(self, side: SideName, cost: float) -> int:
        """The side's lead in rounds, if this round ended now with `cost` as its `Rules.cost`."""
        theirs = self._cost(self.round, OTHER[side])
        earlier = self.past_wins[side == "guest"] - self.past_wins[side == "host"]
        return earlier + (cost < theirs) - (cost > theirs)

    def _cost(self, round: Round, side: SideName) -> float:
        hand = round.hand(side)
        return self.rules.cost(side, len(hand.attempts)) if hand.state == "cracked" else inf

    def _committed(self, move: Commit) -> "Position":
        other = OTHER[move.side]
        if move.commitment == self.round.hand(other).commitment:
            raise Foul("copied_commitment")
        is_first = move.side == self.opener and not self.rules.one_way
        turn = Turn(other, "commit") if is_first else Turn(other, "guess", 1)
        round = _with_hand(self.round, move.side, Hand(move.commitment))
        return replace(self, round=round, turn=turn)

    def _answered(self, move: Answer, turn: Turn) -> "Position":
        if move.attempt != turn.attempt or not is_answer(self.rules, move.bulls, move.cows):
            raise Foul("illegal_move")
        assert turn.guess is not None
        guesser = OTHER[move.side]
        hand = self.round.hand(guesser)
        hand = replace(hand, attempts=(*hand.attempts, Attempt(turn.guess, move.bulls, move.cows)))
        if move.bulls == self.rules.digits:
            hand = replace(hand, state="cracked")
        elif move.attempt == self.rules.max_attempts:
            hand = replace(hand, state="out_of_attempts")
        return self._guessed(guesser, hand)

    def _guessed(self, guesser: SideName, hand: Hand) -> "Position":
        round = _with_hand(self.round, guesser, hand)
        other = OTHER[guesser]
        for side in (other, guesser) if self.rules.turns == "alternate" else (guesser, other):
            if round.hand(side).state == "guessing" and OTHER[side] in self.rules.keepers:
                turn = Turn(side, "guess", len(round.hand(side).attempts) + 1)
                return replace(self, round=round, turn=turn)
        winner = round_winner(self._cost(round, "host"), self._cost(round, "guest"))
        if self.rules.one_way and winner == "draw":
            winner = "host"
        return replace(self, round=replace(round, winner=winner), turn=Turn(self.opener, "reveal"))

    def _revealed(self, move: Reveal) -> "Position":
        self.check_opening(move.side, move.opening)
        round = opened(self.round, move.side, move.opening)
        if move.side == self.opener and not self.rules.one_way:
            return replace(self, round=round, turn=Turn(OTHER[move.side], "reveal"))
        if self.is_last_round:
            return replace(self, round=round, turn=None)
        return replace(
            self,
            round=Round(round.round + 1),
            turn=Turn(move.side, "commit"),
            past=(*self.past, round),
            past_lies=(*self.past_lies, *lies(round, "host"), *lies(round, "guest")),
            past_wins=(self.wins("host"), self.wins("guest")),
        )


def opened(round: Round, side: SideName, opening: Opening) -> Round:
    hand = replace(round.hand(side), secret=opening.secret, salt=opening.salt)
    return _with_hand(round, side, hand)


def awaiting(round: Round, turn: Turn | None) -> Round:
    """The round, with the guess that awaits its answer if there is one."""
    if not (turn and turn.guess):
        return round
    guesser = OTHER[turn.side]
    return _with_hand(round, guesser, replace(round.hand(guesser), unanswered=turn.guess))


def lies(round: Round, side: SideName) -> list[Finding]:
    """The answers of `side` that do not fit the secret that it revealed."""
    secret = round.hand(side).secret
    assert secret is not None
    return [
        Finding(
            "false_answer",
            side,
            round=round.round,
            attempt=number,
            guess=given.guess,
            given=given.answer,
            true=true.answer,
        )
        for number, given in enumerate(round.hand(OTHER[side]).attempts, 1)
        if (true := score(secret, given.guess)) != given
    ]


def _with_hand(round: Round, side: SideName, hand: Hand) -> Round:
    return replace(round, host=hand) if side == "host" else replace(round, guest=hand)

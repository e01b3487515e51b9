"""What a seat may know at one moment. No view holds a secret before its reveal."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet.actions import Note
from torosnet.core.board import Board
from torosnet.core.position import Position, Turn, awaiting
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.verdict import Player, Round, Verdict
from torosnet.engine.leaving import Leaving
from torosnet.events import Chat, Event, Hint, PauseReason, PuzzleKind, PuzzleOver

Role = Literal["captain", "teammate", "spectator"]
Phase = Literal["gathering", "waiting", "playing", "paused", "over"]


class Member(Struct, frozen=True):
    """Someone who is present on our team, and the guess that they back."""

    name: str
    proposal: str | None = None


class Puzzle(Struct, frozen=True):
    """Practice with no opponent. The player is the guest, and the secret is the host's."""

    kind: PuzzleKind
    date: str | None = None
    result: PuzzleOver | None = None


class View(Struct, frozen=True):
    """All that one seat may know at one moment. `actions` names those that it may take now."""

    role: Role
    name: str
    side: SideName | None = None
    phase: Phase = "waiting"
    paused_by: PauseReason | None = None
    actions: tuple[str, ...] = ()
    rules: Rules | None = None
    match: str | None = None
    players: dict[SideName, Player] = {}
    round: Round | None = None
    previous: Round | None = None
    turn: Turn | None = None
    wins: dict[SideName, int] = {}
    # Matches won on this connection, counting rematches.
    tally: dict[SideName, int] = {}
    # Our next attempt is the last that can draw the round.
    last_chance: bool = False
    # We may go on guessing, but can no longer win or draw the round.
    round_lost: bool = False
    team_size: int = 1
    team: tuple[Member, ...] = ()
    notes: tuple[Note, ...] = ()
    chat: tuple[Chat, ...] = ()
    watchers: tuple[str, ...] = ()
    # The sides that want a rematch.
    rematch: tuple[SideName, ...] = ()
    # Two people are playing each other through this computer, which holds both secrets.
    friendly: bool = False
    key_changed: bool = False
    verdict: Verdict | None = None
    # The side that can no longer win or draw the match. If the other leaves now, it wins.
    beaten: SideName | None = None
    # A guess of ours that is waiting for the link.
    unsent_guess: str | None = None
    # With a time limit: the seconds left for the move that is due, when this view was made.
    seconds_left: int | None = None
    in_party: bool = False
    # The latest step of a hint for this attempt.
    hint: Hint | None = None
    puzzle: Puzzle | None = None
    # The side to which the party gave this match, when it ended it early.
    walkover: SideName | None = None
    # Our side has resigned or left, though the match may have no verdict yet.
    has_closed: bool = False
    # This computer holds both keys.
    one_computer: bool = False
    # The side that would lose if neither made another attempt.
    behind: SideName | None = None
    # What it would mean to `leave` now.
    leaving: Leaving | None = None
    # Our own side has stopped, while it could have gone on or played again.
    has_quit: bool = False
    # The other side's program is holding back an answer or a reveal.
    is_overdue: bool = False
    # The party is paused.
    is_clock_stopped: bool = False
    # If our time runs out once more, we lose the party's match.
    is_last_timeout: bool = False
    # The party ends the match when `seconds_left` run out.
    is_being_ended: bool = False
    # The opponent's phone is locked, or out of reach.
    is_opponent_away: bool = False
    # In a race: this heat's number, and how many there are.
    heat: tuple[int, int] | None = None
    # The side that has won the match in the earlier rounds, so that the rest cannot change it.
    decided: SideName | None = None

    @property
    def is_solo(self) -> bool:
        """Whether only the guest guesses: in a puzzle, or in a run of a race."""
        return bool(self.puzzle or self.heat or (self.rules and self.rules.one_way))

    @property
    def board(self) -> Board:
        """Our attempts in this round, as a strategy takes them."""
        assert self.rules and self.round and self.side, "only a side in a match has a board"
        return Board(self.rules, self.round.hand(self.side).attempts, self.round.round)


class Update(Struct, frozen=True):
    """Something that happened, and the view after it."""

    event: Event
    view: View


def showing(view: View, referee: Referee, verdict: Verdict | None) -> View:
    """The view, with the public state of a match filled in."""
    position = referee.position
    left = position.attempts_to_draw(view.side) if view.side and not verdict else None
    return replace(
        view,
        rules=position.rules,
        match=referee.match,
        players=referee.players,
        round=awaiting(referee.round, position.turn),
        previous=position.past[-1] if position.past and not verdict else None,
        turn=None if verdict else position.turn,
        wins={side: position.wins(side) for side in SIDES},
        last_chance=left == 1,
        round_lost=left == 0,
        verdict=verdict,
        beaten=next(filter(position.is_beaten, SIDES), None),
        behind=next(filter(position.is_behind, SIDES), None),
        decided=decided(position),
    )


def decided(position: Position) -> SideName | None:
    """The side that had won the match before the present round began."""
    if not position.past:
        return None
    at_the_start = replace(position, round=Round(position.round.round))
    return next((side for side in SIDES if at_the_start.is_beaten(OTHER[side])), None)

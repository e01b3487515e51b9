"""What a seat is told. As JSON, the class is the value of `event`."""

from typing import Literal

from msgspec import Struct, field

from torosnet.actions import Audience, Note
from torosnet.core.deduction import Fact
from torosnet.core.next_guess import Purpose
from torosnet.core.rules import Attempt, Rules, SideName
from torosnet.core.standings import Standing
from torosnet.core.techniques import Deduction, Technique  # noqa: F401 - for programs
from torosnet.core.verdict import Debt, Finding, Outcome, Player
from torosnet.errors import TorosnetError

__all__ = [
    "Answer",
    "CanClaim",
    "Changed",
    "Chat",
    "Error",
    "Event",
    "GaveUp",
    "HandOver",
    "Hint",
    "HintTaken",
    "KeyChanged",
    "Listening",
    "Looking",
    "MatchOver",
    "MatchStarted",
    "MaySleep",
    "NameAsked",
    "NameSettled",
    "NeedAnswer",
    "NeedSecret",
    "Notes",
    "OpponentAway",
    "Paused",
    "Proposal",
    "PuzzleOver",
    "PuzzleStarted",
    "RematchOffered",
    "Resumed",
    "RoundOver",
    "SecretShown",
    "Standings",
    "Team",
    "TeamOpen",
    "Watchers",
    "WebJoined",
    "WebOpen",
    "YourTurn",
]

# How the player whose key a phone asks for stands: in the match or the party, and connected or not;
# the party's organiser; or only one of this computer's players.
Claim = Literal["connected", "absent", "organiser", "known"]
PauseReason = Literal["lost", "stopped"]
# The last two are on paper: the player thinks of the secret, or the computer only scores.
PuzzleKind = Literal["free", "daily", "lesson", "think", "score"]
Ending = Literal["finished", "quit", "timeout", "fault"]


class _Event(Struct, frozen=True, tag_field="event"):
    @property
    def name(self) -> str:
        return str(self.__struct_config__.tag)


class Changed(_Event, frozen=True, tag="changed"):
    """Only the view is new. A seat's first update is one of these."""


class Listening(_Event, frozen=True, tag="listening"):
    """The game is on offer."""

    port: int
    addresses: tuple[str, ...]
    code: str | None


class Looking(_Event, frozen=True, tag="looking"):
    """No game has been reached yet. `unreachable` are addresses that did not answer."""

    unreachable: tuple[str, ...]


class TeamOpen(_Event, frozen=True, tag="team_open"):
    """Teammates can join with this code."""

    code: str
    port: int
    addresses: tuple[str, ...]


class WebOpen(_Event, frozen=True, tag="web_open"):
    """A phone can take a seat. `others` reach the same seat on this machine's other addresses."""

    url: str
    others: tuple[str, ...]
    seat: Literal["captain", "teammate", "spectator", "opponent"]


class WebJoined(_Event, frozen=True, tag="web_joined"):
    """A phone has taken the seat that was offered at `url`. Said once for each seat."""

    url: str
    seat: Literal["captain", "teammate", "spectator", "opponent"]


class MaySleep(_Event, frozen=True, tag="may_sleep"):
    """This computer serves phones, and cannot keep itself from going to sleep."""


class NameAsked(_Event, frozen=True, tag="name_asked"):
    """A name needs a yes at this computer. Answer with `allow` or `deny`.

    With `claims`, a phone asks to be the player who has this `key`. With `like`, the name looks
    like that of another player. With neither, a party asks about everyone who comes in. It is said
    again if either changes.
    """

    player: str = field(name="name")
    device: Literal["phone", "computer"]
    claims: Claim | None = None
    key: str | None = None
    like: str | None = None


class NameSettled(_Event, frozen=True, tag="name_settled"):
    """A `name_asked` was answered, or its asker moved on. Until it lapses, a no can be undone."""

    player: str = field(name="name")
    outcome: Literal["allowed", "denied", "lapsed"]


class MatchStarted(_Event, frozen=True, tag="match_started"):
    """A match began or was taken up again. A spectator has no side and no opponent."""

    match: str
    side: SideName | None
    opponent: Player | None
    rules: Rules
    players: dict[SideName, Player]


class KeyChanged(_Event, frozen=True, tag="key_changed"):
    """The opponent has a name that we know, and another key."""

    opponent: Player


class HandOver(_Event, frozen=True, tag="hand_over"):
    """With two people at one keyboard: from now on, the seat is this side's."""

    side: SideName
    player: str


class NeedSecret(_Event, frozen=True, tag="need_secret"):
    """A question: answer with `secret`."""

    round: int


class NeedAnswer(_Event, frozen=True, tag="need_answer"):
    """On paper, a question: reply to the computer's guess with `answer`."""

    attempt: int
    guess: str


class YourTurn(_Event, frozen=True, tag="your_turn"):
    """A question: answer with `guess`, `propose` or `give_up`."""

    round: int
    attempt: int
    history: tuple[Attempt, ...]


class Answer(_Event, frozen=True, tag="answer"):
    """A guess of either side was answered."""

    round: int
    guesser: SideName
    attempt: int
    guess: str
    bulls: int
    cows: int


class GaveUp(_Event, frozen=True, tag="gave_up"):
    """A side stopped guessing in this round."""

    round: int
    side: SideName


class RoundOver(_Event, frozen=True, tag="round_over"):
    """Both secrets are revealed and fit the answers. `attempts` is null where a side failed."""

    round: int
    winner: SideName | None
    secrets: dict[SideName, str]
    attempts: dict[SideName, int | None]
    # The side that has won the match, if rounds are left that cannot change that.
    decided: SideName | None = None


class Paused(_Event, frozen=True, tag="paused"):
    """The connection is lost, or the other side has stopped for now. The match is kept."""

    reason: PauseReason = "lost"


class Resumed(_Event, frozen=True, tag="resumed"):
    """The connection is back."""


class OpponentAway(_Event, frozen=True, tag="opponent_away"):
    """The opponent's phone is locked or out of reach, or it no longer is."""

    away: bool


class CanClaim(_Event, frozen=True, tag="can_claim"):
    """The opponent is behind, and has been gone for a minute. To `leave` is to claim the win."""


class Chat(_Event, frozen=True, tag="chat"):
    """A line of chat, our own included."""

    sender: str = field(name="from")
    side: SideName
    to: Audience
    text: str


class Proposal(_Event, frozen=True, tag="proposal"):
    """Someone on our team backs a guess."""

    sender: str = field(name="from")
    guess: str


class Notes(_Event, frozen=True, tag="notes"):
    """Our team's pencil notes changed. These are all of them."""

    notes: tuple[Note, ...]


class Hint(_Event, frozen=True, tag="hint"):
    """One step of a hint.

    Step 1 has the numbers of the `attempts` to look at. Step 2 comes once for each `deduction`,
    with its attempts as `clues`, and one of its facts as `fact`. Step 3 has a `guess` and its
    `purpose`; if nothing new follows from the board, it is the only step.
    """

    step: Literal[1, 2, 3]
    attempts: tuple[int, ...] = ()
    clues: tuple[Attempt, ...] = ()
    fact: Fact | None = None
    guess: str | None = None
    deduction: Deduction | None = None
    purpose: Purpose | None = None


class HintTaken(_Event, frozen=True, tag="hint_taken"):
    """The other side says that it has taken a hint, which makes `count` in this match."""

    side: SideName
    count: int


class PuzzleStarted(_Event, frozen=True, tag="puzzle_started"):
    """A puzzle began, or the daily one was taken up again. Only that one has a `date`."""

    kind: PuzzleKind
    rules: Rules
    date: str | None


class Miscount(Struct, frozen=True):
    """On paper: an answer that was `given` to this attempt, and the `true` one."""

    attempt: int
    given: Attempt
    true: Attempt


class PuzzleOver(_Event, frozen=True, tag="puzzle_over"):
    """The daily puzzle has a `streak` of days, and a line to `share` that holds no guess."""

    solved: bool
    secret: str
    attempts: int
    hints: int
    streak: int | None = None
    share: str | None = None
    miscounted: tuple[Miscount, ...] = ()


class Team(_Event, frozen=True, tag="team"):
    """Who is present on our team, the captain first."""

    members: tuple[str, ...]


class Watchers(_Event, frozen=True, tag="watchers"):
    """Who is watching."""

    names: tuple[str, ...]


class SecretShown(_Event, frozen=True, tag="secret"):
    """Our own secret, for the seat that asked with `peek`."""

    secret: str


class RematchOffered(_Event, frozen=True, tag="rematch_offered"):
    """The other side wants to play again."""


class Error(_Event, frozen=True, tag="error"):
    """Something was refused or failed. `message` is `template` filled in with `details`."""

    code: str
    message: str
    template: str
    details: dict[str, str]

    @classmethod
    def of(cls, error: TorosnetError) -> "Error":
        return cls(error.code, str(error), error.template, error.details)


class MatchOver(_Event, frozen=True, tag="match_over"):
    """The match ended, or stopped for now. `record` is a path on the side's own machine."""

    verdict: Outcome
    winner: SideName | None
    cheater: SideName | None
    record: str | None
    match: str | None
    owes: dict[SideName, Debt]
    findings: tuple[Finding, ...]
    reason: Ending
    resumable: bool
    # The rounds that each side won.
    wins: dict[SideName, int] = {}


class Standings(_Event, frozen=True, tag="standings"):
    """A bot server's ranking of the guests who have played it since it started, best first."""

    standings: tuple[Standing, ...]


Event = (
    Changed
    | Listening
    | Looking
    | TeamOpen
    | WebOpen
    | WebJoined
    | MaySleep
    | NameAsked
    | NameSettled
    | MatchStarted
    | KeyChanged
    | HandOver
    | NeedSecret
    | NeedAnswer
    | YourTurn
    | Answer
    | GaveUp
    | RoundOver
    | Paused
    | Resumed
    | OpponentAway
    | CanClaim
    | Chat
    | Proposal
    | Notes
    | Team
    | Watchers
    | SecretShown
    | RematchOffered
    | Error
    | MatchOver
    | Standings
    | Hint
    | HintTaken
    | PuzzleStarted
    | PuzzleOver
)

"""What the referee says about a match, as plain values."""

from typing import Literal, get_args

from msgspec import Struct

from torosnet.core.entries import Cause, StatedWhy
from torosnet.core.rules import Attempt, Rules, SideName

Outcome = Literal["verified", "cheated", "unfinished", "invalid"]
# The entry that a side has yet to write.
Debt = Literal["accept", "commit", "guess", "answer", "reveal", "close"]
# The findings that prove cheating, and those that blame nobody.
Proof = Literal[
    "false_answer",
    "impossible_answer",
    "false_reveal",
    "illegal_secret",
    "copied_commitment",
    "illegal_move",
]
Remark = Literal["damaged", "conflict", "split", "resigned", "left", "same_key", "changed_key"]
# Why a side ended the match, by its own word. The referee adds two values. "disputed" is a claim
# that the other side's entries contradict. "reply" means that the side says it was answering the
# other side's close, but that close is not in this copy of the record.
Why = StatedWhy | Literal["disputed", "reply"]

# From the worst outcome to the best.
EXIT_CODES: dict[Outcome, int] = {"cheated": 1, "invalid": 4, "unfinished": 3, "verified": 0}


class Player(Struct, frozen=True):
    """A side's name and public key, as it gave them. `team` names the captain's teammates."""

    name: str
    key: str
    team: tuple[str, ...] = ()


class Hand(Struct, frozen=True, gc=False):
    """One side's part in a round: its own secret, and its attempts at the other side's.

    `secret` and `salt` are None until they are revealed. "cracked" means that it found the secret.
    `unanswered` is a guess that it has made, and to which it has had no answer.
    """

    commitment: str | None = None
    secret: str | None = None
    salt: str | None = None
    attempts: tuple[Attempt, ...] = ()
    state: Literal["guessing", "cracked", "gave_up", "out_of_attempts"] = "guessing"
    unanswered: str | None = None


class Round(Struct, frozen=True, gc=False):
    """One round: its number, each side's part, and the winner once both have finished guessing."""

    round: int
    host: Hand = Hand()
    guest: Hand = Hand()
    winner: Literal["host", "guest", "draw"] | None = None

    def hand(self, side: SideName) -> Hand:
        return self.host if side == "host" else self.guest

    @property
    def is_checked(self) -> bool:
        """Whether the round's secrets are revealed, so that every answer could be checked."""
        is_one_way = self.winner is not None and self.guest.commitment is None
        return bool(self.host.secret and (self.guest.secret or is_one_way))


class Finding(Struct, frozen=True, omit_defaults=True):
    """One thing that the referee noticed. Only a kind in `Proof` blames its side.

    For a false answer, `given` is what was answered and `true` is what should have been. For
    damage, `cause`, `file` and `line` say what is wrong and where. For a side that left,
    `acknowledged` means that the other side then ended the match too, in reply.
    """

    kind: Proof | Remark
    side: SideName | None = None
    key: str | None = None
    round: int | None = None
    attempt: int | None = None
    guess: str | None = None
    given: str | None = None
    true: str | None = None
    cause: Cause | None = None
    file: str | None = None
    line: int | None = None
    why: Why | None = None
    acknowledged: bool = False

    @property
    def is_proof(self) -> bool:
        return self.kind in get_args(Proof)


class Verdict(Struct, frozen=True):
    """The referee's judgement of a match, with the players, rules and rounds that it rests on.

    `cheater` is the first side proved to have cheated. In an unfinished match, `owes` gives the
    entry that each side has yet to write. `match` is the id, or None if no offer was accepted.
    """

    verdict: Outcome
    winner: SideName | None
    cheater: SideName | None
    owes: dict[SideName, Debt]
    match: str | None
    players: dict[SideName, Player]
    rules: Rules | None
    rounds: tuple[Round, ...]
    findings: tuple[Finding, ...]
    # When it began, in ISO 8601 and UTC, as the players claim. It decides nothing.
    date: str | None = None
    # Both sides say that one computer held both keys, so whoever used it could have signed both.
    one_computer: bool = False
    # The usual names of any players whom a party had renamed.
    own_names: dict[SideName, str] = {}

    @property
    def claimant(self) -> SideName | None:
        """The side that claims an undecided match, unless that is disputed. It is only its word."""
        if self.verdict != "unfinished" or self.winner:
            return None
        sides = (found.side for found in self.findings if found.why == "claim")
        return next((side for side in sides if side and self.owes.get(side) != "reveal"), None)

    @property
    def is_a_run(self) -> bool:
        """Whether it is a one-way match, which is no win or loss."""
        return self.rules is not None and self.rules.one_way

    @property
    def is_disputed(self) -> bool:
        is_undecided = self.verdict == "unfinished" and not self.winner
        return is_undecided and any(found.why == "disputed" for found in self.findings)

    @property
    def cheats(self) -> set[SideName]:
        """Every side that is proved to have cheated."""
        return {found.side for found in self.findings if found.is_proof and found.side}

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.verdict]

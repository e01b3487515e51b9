"""One side's copy of a match: the entries and secrets that it holds, and the entries it signs."""

from typing import Any, Literal

from torosnet.core import crypto, entries
from torosnet.core.entries import Entry, Opening, StatedWhy
from torosnet.core.position import Foul, Turn
from torosnet.core.rules import Rules, SideName
from torosnet.engine.config import Scorer
from torosnet.engine.effects import Save, SavedMatch
from torosnet.errors import N_, StorageError

Ext = dict[str, object]


class Signer:
    """Signs our entries, and holds our secrets. It decides nothing: `MatchState` says when."""

    def __init__(
        self, side: SideName, key: crypto.SigningKey, saved: SavedMatch, *, trusts: bool = False
    ) -> None:
        """If it `trusts`, the signatures of the moves that it takes are not checked."""
        self.side, self._trusts = side, trusts
        self.referee = saved.referee
        self.unsent: list[Entry] = []
        self._key = key
        self._openings = dict(saved.openings)
        self._checked: object = None
        self._unsaved: list[Entry] = []
        self._unsaved_openings: dict[str, Opening] = {}

    @property
    def our_turn(self) -> Turn | None:
        turn = self.referee.position.turn if self.referee.match else None
        return turn if turn and turn.side == self.side else None

    @property
    def opening(self) -> Opening | None:
        """The secret and the salt behind our commitment in this round.

        This is None if we have not committed, if we have already revealed, or if what we stored is
        lost or damaged.
        """
        position = self.referee.position
        hand = position.round.hand(self.side)
        if hand.secret or not (opening := self._openings.get(hand.commitment or "")):
            return None
        if self._checked != (checked := (position.round.round, hand.commitment)):
            # Answers from a damaged secret would be signed proof that we cheated.
            try:
                position.check_opening(self.side, opening)
            except Foul:
                return None
            self._checked = checked
        return opening

    @property
    def has_lost_secret(self) -> bool:
        return not (self.opening or self.referee.has_revealed(self.side))

    def check_secret(self) -> None:
        """Raise if we have committed to a secret that we no longer hold."""
        if not self.referee.has_revealed(self.side):
            self._needed_opening()

    def take(self, entry: Entry) -> bool:
        """Add an entry from the other side, and say whether it is new."""
        is_new = self.referee.add(entry, trusted=self._trusts)
        if is_new:
            self._unsaved.append(entry)
        return is_new

    def to_save(self) -> Save | None:
        """A `Save` for what was added since the last one, or None if there is nothing to save.

        An offer is not saved until it has been accepted, because until then there is no match.
        """
        if not self._unsaved or not self.referee.match:
            return None
        save = Save(self.referee, tuple(self._unsaved), self._unsaved_openings)
        self._unsaved, self._unsaved_openings = [], {}
        return save

    def offer(self, rules: Rules, name: str, team: tuple[str, ...], ext: Ext) -> None:
        house_rules = entries.house_rules(rules)
        requires = tuple(rule for rule in entries.REQUIRED_RULES if rule in house_rules)
        signed, who = entries.SignedRules.of(rules), self._who(name, team, ext | house_rules)
        self._sign(entries.Offer(v=entries.VERSION, requires=requires, rules=signed, **who))

    def accept(self, name: str, team: tuple[str, ...], ext: Ext) -> None:
        self._sign(entries.Accept(offer=self.referee.tip.entry.hash, **self._who(name, team, ext)))

    def commit(self, secret: str, *, by_clock: bool = False) -> None:
        position, salt = self.referee.position, crypto.random_hex()
        sealed = crypto.commitment(position.match, position.round.round, self.side, secret, salt)
        self._openings[sealed] = self._unsaved_openings[sealed] = Opening(secret, salt)
        self._move(entries.Commit, commitment=sealed, **_ext(by_clock=by_clock))

    def guess(self, turn: Turn, guess: str, *, by_clock: bool = False) -> None:
        self._move(entries.Guess, attempt=turn.attempt, guess=guess, **_ext(by_clock=by_clock))

    def answer(self, turn: Turn, scorer: Scorer) -> None:
        assert turn.guess
        told = scorer(self._needed_opening().secret, turn.guess)
        self._move(entries.Answer, attempt=turn.attempt, bulls=told.bulls, cows=told.cows)

    def give_up(self, *, by_clock: bool = False) -> None:
        self._move(entries.GiveUp, **_ext(by_clock=by_clock))

    def reveal(self) -> None:
        self._move(entries.Reveal, opening=self._needed_opening())

    def close(self, reason: Literal["resign", "leave"], why: StatedWhy | None = None) -> None:
        """Sign a close: the entry with which we resign or leave, and reveal our secret.

        If the other side has already closed, ours names their close, to show that theirs was first.
        """
        theirs = (node.entry.hash for node in self.referee.closes if node.side != self.side)
        ext = _ext(why=why, after=next(theirs, None))
        self._sign(entries.Close(reason=reason, opening=self.opening, **self._link(), **ext))

    def _needed_opening(self) -> Opening:
        if opening := self.opening:
            return opening
        if self.referee.position.round.hand(self.side).commitment in self._openings:
            raise StorageError(
                "damaged_match",
                N_(
                    "This match is damaged: the stored secret is not the one that you chose. "
                    "That blames nobody. To recover it, run: torosnet repair"
                ),
            )
        raise StorageError(
            "secret_lost",
            N_(
                "This data folder lacks your secret for this round, as an older backup would. "
                "Put the newer folder back, or end the match with: torosnet leave"
            ),
        )

    def _who(self, name: str, team: tuple[str, ...], ext: Ext) -> dict[str, Any]:
        who = {"nonce": crypto.random_hex(), "name": name, "key": self._key.public, "team": team}
        return who | _ext(**ext)

    def _link(self) -> dict[str, Any]:
        return {"match": self.referee.match, "side": self.side, "prev": self.referee.tip.entry.hash}

    def _move(self, kind: type[entries.Move], **fields: Any) -> None:
        self._sign(kind(round=self.referee.position.round.round, **self._link(), **fields))

    def _sign(self, body: entries.Body) -> None:
        entry = entries.sign(body, self._key)
        self.referee.add(entry, trusted=True)
        self._unsaved.append(entry)
        self.unsent.append(entry)


def _ext(**remarks: object) -> dict[str, Any]:
    """An entry's `ext` field, which is left out when there is nothing to say."""
    said = {name: value for name, value in remarks.items() if value not in (None, False)}
    return {"ext": said} if said else {}

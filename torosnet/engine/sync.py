"""How the two ends of a connection come to hold the same entries.

Each end sends its "heads": the hashes of the entries that no other entry follows. Each entry names
its parent, so the heads tell the other end what is held, and it replies with the rest. A first
connection, a reconnection and a resumed match all start with this exchange.
"""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from torosnet.core import entries
from torosnet.core.verdict import Player
from torosnet.engine import messages
from torosnet.engine.signer import Signer
from torosnet.errors import PeerError

# The most strays that we accept. A stray is an entry off the branch that counts. Fair play makes
# two at most: each side's close.
MAX_STRAYS = 64
# Our first `Heads` message also names this many entries from the end of the chain.
RECENT = 4
# While we catch up, we send our heads again each time that this many entries have arrived. That
# shows the sender that we are making progress, so that it does not time out.
RECEIPT_EVERY = 256


class Sync:
    """One connection's progress in catching up. A new connection gets a new one."""

    def __init__(self, signer: Signer, peer: Player) -> None:
        self.peer = peer
        self.is_caught_up = False
        # How many entries they have said that they hold. It grows while they catch up.
        self.their_count = 0
        self._signer = signer
        self._referee = signer.referee
        self._theirs: messages.Heads | None = None
        self._has_answered = False
        self._count_told: int | None = None

    def hear_heads(self, heads: messages.Heads) -> None:
        self._theirs = heads
        self.their_count = max(self.their_count, min(heads.count, len(self._referee)))

    def hear_entries(self, message: messages.Entries) -> bool:
        """Take the entries, and say whether any is new."""
        held = len(self._referee)
        message.deliver(self._take)
        return len(self._referee) > held

    def they_hold(self, entry_hash: str) -> bool:
        """Whether their last heads show that they hold this entry."""
        known = (self._referee.nodes.get(head) for head in self._their_heads)
        return any(
            node.entry.hash == entry_hash for head in filter(None, known) for node in head.path()
        )

    def catch_up(self) -> Iterator[bytes]:
        """Yield the messages that are due: first our heads, and later the entries that they lack.

        We normally send those entries once we hold all of their heads, since only then do we know
        exactly what they lack. If they hold no more entries than we do, we send them at once, so
        that two ends which each lack something do not wait for each other.
        """
        if self._count_told is None:
            yield from self.heads()
        if self.is_caught_up or self._theirs is None:
            return
        self.is_caught_up = all(head in self._referee for head in self._their_heads)
        if not self.is_caught_up and len(self._referee) >= (self._count_told or 0) + RECEIPT_EVERY:
            yield from self.heads()
        is_answer_due = self.is_caught_up or self._theirs.count <= len(self._referee)
        if is_answer_due and not self._has_answered:
            self._has_answered = True
            self._signer.unsent.clear()
            held = (*self._their_heads, *self._theirs.recent)
            yield from messages.carrying(self._referee.beyond(held))

    def fresh_entries(self) -> Iterator[bytes]:
        if self._has_answered:
            yield from messages.carrying(self._signer.unsent)
            self._signer.unsent.clear()

    def heads(self) -> Iterator[bytes]:
        """Yield a message with our heads, unless they have not changed since we last sent them."""
        referee = self._referee
        if self._count_told != len(referee):
            heads = messages.Heads(tuple(referee.heads), len(referee))
            if self._count_told is None and len(referee) > RECENT:
                recent = tuple(node.entry.hash for node in islice(referee.tip.path(), RECENT))
                heads = replace(heads, recent=recent)
            self._count_told = len(referee)
            yield messages.write(heads)

    @property
    def _their_heads(self) -> tuple[str, ...]:
        return self._theirs.heads if self._theirs else ()

    def _is_the_peers(self, body: entries.Introduction) -> bool:
        expected = entries.Accept if self._signer.side == "host" else entries.Offer
        return isinstance(body, expected) and Player(body.name, body.key) == self.peer

    def _take(self, entry: entries.Entry) -> None:
        referee, body = self._referee, entry.body
        if entry.hash not in referee:
            if isinstance(body, entries.Introduction) and not self._is_the_peers(body):
                raise PeerError.because(
                    "an offer or accept needs the `key` and `name` of the hello"
                )
            if referee.strays >= MAX_STRAYS:
                raise PeerError.because(f"over {MAX_STRAYS} entries off the chain")
        self._signer.take(entry)

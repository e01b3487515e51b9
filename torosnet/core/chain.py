"""The signed entries of one match, linked by their hashes, and the branch of them that counts.

Fair play makes a single chain. Illegal moves, conflicting entries and closes (the entries with
which a side resigns or leaves) branch off it, so in general it is a tree. The last entry of the
branch that counts is the "tip", and the entries off that branch are "strays".
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import Struct

from torosnet.core.crypto import PublicKey
from torosnet.core.entries import Accept, Close, Damage, Entry, Introduction, Offer
from torosnet.core.position import Foul, Position
from torosnet.core.rules import OTHER, Rules, SideName
from torosnet.core.verdict import Player, Proof


class Node(Struct, eq=False, gc=False):
    """An entry in the tree, with the position after it. Only a legal move changes the position.

    `place` is its depth: the offer is 1. `foul` is the cheating that the entry proves, if any.
    """

    entry: Entry
    side: SideName
    parent: "Node | None"
    place: int
    position: Position
    is_legal: bool = True
    foul: Proof | None = None

    def path(self) -> Iterator["Node"]:
        """This node, and those before it, back to the offer."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


class Chain:
    """The tree of a match's entries. It checks each one's signature and parent as it is added.

    `heads` holds the hashes of the "heads": the entries that no other entry follows yet. Each entry
    names its parent, so the heads are enough to identify everything in the tree.
    """

    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.players: dict[SideName, Player] = {}
        # The sides that say that a bot makes their moves.
        self.bots: set[SideName] = set()
        self.offer: Offer | None = None
        self.rules: Rules | None = None
        self.match: str | None = None
        self.closes: list[Node] = []
        self.fouls: list[Node] = []
        self.heads: dict[str, None] = {}
        self._keys: dict[SideName, PublicKey] = {}

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, entry_hash: str) -> bool:
        return entry_hash in self.nodes

    def add(self, entry: Entry, *, trusted: bool = False) -> bool:
        """Add an entry and return whether it is new, or raise `Damage` and change nothing.

        `trusted` skips the signature check, for a move or a close that is known to pass it.
        """
        if known := self.nodes.get(entry.hash):
            if entry.sig != known.entry.sig:
                _check_signature(entry, self._keys[known.side])
            return False
        body = entry.body
        if isinstance(body, Introduction):
            node = self._add_introduction(entry, body)
        else:
            if self.match is None:
                raise Damage("out_of_place")
            if body.match != self.match:
                raise Damage("other_match")
            if not trusted:
                _check_signature(entry, self._keys[body.side])
            parent = self.nodes.get(body.prev)
            if parent is None or isinstance(parent.entry.body, Offer | Close):
                raise Damage("out_of_place")
            node = Node(entry, body.side, parent, parent.place + 1, parent.position, False)
            self._apply(node, parent)
        self._attach(node)
        return True

    @property
    def strays(self) -> int:
        """How many entries are off the branch that counts."""
        return len(self.nodes) - self.tip.place if self.nodes else 0

    def is_well_signed(self, entry: Entry) -> bool:
        """Whether a move or a close bears its side's signature. This changes nothing."""
        body = entry.body
        key = None if isinstance(body, Introduction) else self._keys.get(body.side)
        return key is not None and key.signed("entry", entry.signed, entry.sig)

    @cached_property
    def tip(self) -> Node:
        """The last entry of the branch that counts."""
        return self._choose_branches()[0]

    @cached_property
    def is_split(self) -> bool:
        """Whether the chain forks at the tip in such a way that no one branch can count.

        That happens when one side has signed several legal moves at the same point, and the other
        side has continued from more than one of them.
        """
        return self._choose_branches()[1]

    def in_order(self) -> list[Entry]:
        """The entries in a record's order: the branch that counts, other branches, the closes."""
        if not self.nodes:
            return []
        ordered = dict.fromkeys(reversed(list(self.tip.path())))
        ordered |= dict.fromkeys(node for node in self.nodes.values() if node not in self.closes)
        closes = sorted(self.closes, key=lambda close: close.side == "guest")
        return [node.entry for node in (*ordered, *closes)]

    def beyond(self, heads: Iterable[str]) -> list[Entry]:
        """The entries that a peer who holds `heads` may lack, each after its parent."""
        held = {node for head in heads if head in self.nodes for node in self.nodes[head].path()}
        return [node.entry for node in self.nodes.values() if node not in held]

    def latest(self, count: int) -> list[Entry]:
        """The last entries to arrive, each after its parent."""
        return [node.entry for node in islice(reversed(self.nodes.values()), count)][::-1]

    def _add_introduction(self, entry: Entry, body: Offer | Accept) -> Node:
        side: SideName = "host" if isinstance(body, Offer) else "guest"
        if side in self.players:
            raise Damage("other_match")
        if isinstance(body, Offer):
            node = Node(entry, side, None, 1, Position.at_the_start(body.all_rules(), ""))
        elif offer := self.nodes.get(body.offer):
            node = Node(
                entry, side, offer, 2, Position.at_the_start(offer.position.rules, entry.hash)
            )
        else:
            raise Damage("other_match" if self.nodes else "out_of_place")
        try:
            key = PublicKey(body.key)
        except ValueError:
            raise Damage("weak_key") from None
        _check_signature(entry, key)
        self._keys[side] = key
        self.players[side] = Player(body.name, body.key, body.team)
        if isinstance(body, Offer):
            self.offer = body
        if body.is_bot:
            self.bots.add(side)
        self.rules, self.match = node.position.rules, node.position.match or None
        return node

    def _apply(self, node: Node, parent: Node) -> None:
        body = node.entry.body
        assert not isinstance(body, Introduction)
        try:
            if isinstance(body, Close):
                self.closes.append(node)
                if body.opening:
                    parent.position.check_opening(body.side, body.opening)
            elif parent.is_legal:
                node.position, node.is_legal = parent.position.after(body), True
        except Foul as foul:
            node.foul = foul.kind
            self.fouls.append(node)

    def _attach(self, node: Node) -> None:
        self.nodes[node.entry.hash] = node
        self.heads.pop(node.entry.parent or "", None)
        self.heads[node.entry.hash] = None
        # Only an entry elsewhere than at the tip can change which branch counts.
        cache = vars(self)
        if node.parent is not cache.get("tip") or cache.get("is_split", node.parent is not None):
            cache.pop("tip", None)
            cache.pop("is_split", None)
        elif node.is_legal:
            self.tip, self.is_split = node, False

    def _choose_branches(self) -> tuple[Node, bool]:
        signers_after: dict[Node, set[SideName]] = {node: set() for node in self.nodes.values()}
        moves_after: dict[Node, list[Node]] = {}
        for node in reversed(self.nodes.values()):
            if node.parent:
                signers_after[node.parent] |= signers_after[node] | {node.side}
                if node.is_legal:
                    moves_after.setdefault(node.parent, []).append(node)
        tip = next(iter(self.nodes.values()))
        while moves := moves_after.get(tip):
            built_on = [move for move in moves if OTHER[move.side] in signers_after[move]]
            if len(built_on) > 1:
                return tip, True
            # The moves were gathered backwards, so the last is the one that arrived first.
            tip = (built_on or moves)[-1]
        return tip, False


def _check_signature(entry: Entry, key: PublicKey) -> None:
    if not key.signed("entry", entry.signed, entry.sig):
        raise Damage("bad_signature")

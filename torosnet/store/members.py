"""Who played on a team whose side was signed by another key: a captain's, or the team's own.

A record names no teammate's key, so this is only this computer's word, and no record can bring it
back. It is therefore kept twice, as an item.
"""

from collections.abc import Iterable, Mapping

from torosnet.core.verdict import Player
from torosnet.store.items import Items

# The members, by the match's id and the key that signed for their side.
Teams = Mapping[tuple[str, str], tuple[Player, ...]]


class Members:
    """Each member's history and standings have the results of the side."""

    def __init__(self, items: Items) -> None:
        self._items = items

    def add(self, match: str, side_key: str, players: Iterable[Player]) -> None:
        """Add to the side's members. One who is there already, or is the side, is passed over."""
        earlier = self.of(match, side_key)
        known = {side_key, *(each.key for each in earlier)}
        if new := {each.key: each for each in players if each.key not in known}:
            self._items.put("members", f"{match}/{side_key}", (*earlier, *new.values()))

    def of(self, match: str, side_key: str) -> tuple[Player, ...]:
        return self._items.get("members", f"{match}/{side_key}", tuple[Player, ...]) or ()

    def all(self) -> Teams:
        kept = self._items.all("members", tuple[Player, ...])
        return {(key[:64], key[65:]): players for key, players in kept.items()}

"""The menu's questions about this computer's players: who plays; add, rename and hide."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from textual.app import App
from textual.content import Content

from torosnet.core.names import told_apart
from torosnet.store.local_players import LocalPlayer, LocalPlayers
from torosnet.ui.present.i18n import _
from torosnet.ui.screen.widgets.dialogs import Ask, Choose

_Pick = LocalPlayer | Literal["new", "edit"]


class PlayerDialogs:
    """Each question gives None if it is closed with Esc."""

    def __init__(self, app: App[None], players: LocalPlayers) -> None:
        self._ask, self._players = app.push_screen_wait, players

    @property
    def offered(self) -> list[LocalPlayer]:
        return [player for player in self._players.people() if not player.hidden]

    async def first_name(self) -> LocalPlayer | None:
        question = _("What is your name? The other players will see it.")
        first = self._players.first
        naming = partial(self._players.rename, first)
        return await self._ask(Ask(_("Toros y Vacas"), question, naming, first.name))

    async def choose(
        self, heading: str, above: Sequence[Content] = (), *, without: LocalPlayer | None = None
    ) -> LocalPlayer | None:
        while True:
            people = [each for each in self.offered if not without or each.id != without.id]
            called = self._called()
            picks: list[tuple[str, _Pick]] = [(called[each.id], each) for each in people]
            picks += [(_("Someone new…"), "new"), (_("Rename or hide someone…"), "edit")]
            pick = await self._ask(Choose(heading, picks, above))
            if pick == "edit":
                await self._edit()
            elif pick != "new":
                return pick
            elif new := await self._ask(Ask(heading, _("What is their name?"), self._added)):
                return new

    def _called(self) -> dict[str, str]:
        """By id. Names that look alike are told apart, unless the key cannot be read."""
        people = {key: each for key, each in self._players.by_key().items() if each.bot is None}
        apart = told_apart({key: each.name for key, each in people.items()})
        plain = {each.id: each.name for each in self._players.people()}
        return plain | {people[key].id: name for key, name in apart.items()}

    def _added(self, name: str) -> LocalPlayer:
        """A hidden player's name brings that player back."""
        player = self._players.named(name)
        if player.hidden:
            self._players.hide(player, hidden=False)
        return player

    async def _edit(self) -> None:
        called = self._called()
        people = [
            (_("{name} (hidden)", name=called[each.id]) if each.hidden else called[each.id], each)
            for each in self._players.people()
        ]
        if not (player := await self._ask(Choose(_("Rename or hide someone…"), people))):
            return
        hiding = _("Show in the list again") if player.hidden else _("Hide; the matches are kept")
        change = await self._ask(Choose(player.name, [(_("Rename…"), "rename"), (hiding, "hide")]))
        if change == "hide":
            self._players.hide(player, hidden=not player.hidden)
        elif change == "rename":
            naming = partial(self._players.rename, player)
            await self._ask(Ask(player.name, _("What is the new name?"), naming, player.name))

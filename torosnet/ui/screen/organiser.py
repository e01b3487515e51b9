"""The full screen of a party's organiser."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from torosnet import actions as seat_actions
from torosnet.core.names import read_name
from torosnet.errors import TorosnetError
from torosnet.party import actions, events
from torosnet.runtime.party.host import PartyHost
from torosnet.ui.present import messages, name_questions, party
from torosnet.ui.present.i18n import _
from torosnet.ui.present.organiser_menu import Menus, Option
from torosnet.ui.screen.game.dialogs import Invitation
from torosnet.ui.screen.party import PartyScreen
from torosnet.ui.screen.widgets.basic import FAINT, KeyBar, Menu, TextBlock, key_hint, stacked, text
from torosnet.ui.screen.widgets.dialogs import Ask, Choose, Dialog, Notice
from torosnet.ui.web import invitation

# Damage may have changed the table, so it is not said in a line that the next event replaces.
_MUST_BE_READ = ("damaged_party", "party_restored", "party_moved", "key_missing")


class OrganiserScreen(PartyScreen):
    """It is given views and events, and neither ever holds a secret."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("s", "start_or_pause"),
        ("i", "invite"),
        ("r", "remote"),
        ("j", "play"),
        ("v", "television"),
        ("question_mark", "menu('')"),
        ("g", "menu('game')"),
        ("d", "menu('door')"),
        ("plus", "add_time"),
        ("h", "menu('end_heat')"),
        ("e", "menu('end')"),
        ("a", "again"),
        ("p", "proof"),
        ("q", "stop"),
        ("y", "allow"),
        ("t", "allow_all"),
        ("n", "deny"),
        ("u", "undo"),
    ]

    def __init__(self, host: PartyHost, proof_of: Callable[[str], Dialog[None]]) -> None:
        super().__init__()
        self._host, self._proof_of = host, proof_of
        self._code = TextBlock(id="code")
        self._opening: events.PartyOpen | None = None
        self._latest = ""
        self._unread: list[str] = []
        # The names in the question and in the no that are on show.
        self._asked: str | None = None
        self._denied: str | None = None
        self._returning: list[str] = []

    def left(self) -> ComposeResult:
        yield self._code

    async def follow(self) -> None:
        """Until the party is closed."""
        self._host.go_on_playing_here()
        async for event in self._host.news():
            if isinstance(event, events.PartyOpen):
                self._opening = event
                self._code.write(stacked(map(text, invitation.qr(event.url))))
                self._latest = _("This is the party that was left unfinished.") * event.resumed
            elif isinstance(event, events.Error) and event.code in _MUST_BE_READ:
                self._unread += party.news(event)
            elif isinstance(event, events.MaySleep):
                # In a small window, one more line below would cut the QR code short.
                self.notify(messages.may_sleep(), severity="warning", timeout=20)
            elif isinstance(event, events.NameAsked):
                self.app.bell()
                if self._host.own_match and self.app.screen is not self:
                    said = _(
                        "{name} needs your yes. Stop your match for now, to answer.",
                        name=event.player,
                    )
                    self.notify(said, timeout=10, markup=False)
            elif isinstance(event, events.NameSettled):
                self._latest = "" if event.outcome == "denied" else name_questions.outcome(event)
            elif not isinstance(event, events.Asleep):
                self._latest = next(party.news(event), "")

    def draw(self) -> None:
        if self._unread and self.app.screen is self:
            said, self._unread = self._unread, []
            self.app.push_screen(Notice(_("The party"), [*map(text, said)]))
        shown = party.overview(self._host.view)
        self.draw_overview(shown)
        is_gathering = shown.phase == "gathering"
        self.set_class(is_gathering, "inviting").set_class(not is_gathering, "playing")
        directions = list(party.directions(self._opening)) if self._opening else []
        if shown.phase == "over":
            directions = [party.how_to_check(str(self._host.writer.folder.path))]
        lines = [text(line, FAINT) for line in directions]
        lines += [text(said) for said, is_chosen in shown.formats if is_chosen]
        lines = [*lines[: None if is_gathering else 2], text(self._latest)]
        if about_names := self._lines_about_names():
            lines = about_names if self._asked else [*lines[:-1], *about_names]
        must_be_whole = self._asked is not None or shown.phase == "over"
        self.news.set_class(must_be_whole, "wrapped").write(stacked(lines))
        self.query_one(KeyBar).show(self._keys() | {"question_mark": _("more")})

    def action_start_or_pause(self) -> None:
        if self._host.party.phase != "over":
            self._choose(self._menus.next_step())

    def action_menu(self, path: str) -> None:
        menu = self._menus.at(path)
        if key := menu.renames:
            rename = Ask(
                menu.title, menu.said[0], lambda name: actions.Rename(key, read_name(name))
            )
            self.app.push_screen(rename, self._act)
            return
        choices: list[tuple[str, Option | Callable[[], None]]] = [
            (each.label, each) for each in menu.options
        ]
        if not path and self._host.party.phase != "over":
            choices[1:1] = [
                (_("I stop playing"), self._host.stop_playing_here)
                if self._host.at_the_keyboard
                else (_("I play too"), self.action_play),
                (_("Show the code for the phones"), self.action_invite),
                (_("Show the private code for the remote"), self.action_remote),
            ]
        self.app.push_screen(Choose(menu.title, choices, [*map(text, menu.said)]), self._choose)

    def action_play(self) -> None:
        try:
            self._host.play_here()
        except TorosnetError as error:
            self._latest = messages.error(error)

    def action_television(self) -> None:
        self._act(actions.OpenTelevision())

    def action_remote(self) -> None:
        if self._opening:
            self.app.push_screen(Invitation(invitation.for_the_remote(self._opening)))

    def action_add_time(self) -> None:
        self._act(actions.AddTime())

    def action_invite(self) -> None:
        if self._opening:
            self.app.push_screen(Invitation(self._opening, party.directions(self._opening)))

    def action_again(self) -> None:
        self._act(actions.Again())

    def action_proof(self) -> None:
        if self._host.party.phase == "over":
            self.app.push_screen(self._proof_of(str(self._host.writer.folder.path)))

    def action_allow(self) -> None:
        self._act(seat_actions.Allow(self._asked) if self._asked else None)

    def action_allow_all(self) -> None:
        for name in self._returning:
            self._act(seat_actions.Allow(name))

    def action_deny(self) -> None:
        self._act(seat_actions.Deny(self._asked) if self._asked else None)

    def action_undo(self) -> None:
        self._act(seat_actions.Allow(self._denied) if self._denied else None)

    def action_stop(self) -> None:
        self._act(seat_actions.Quit())

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if self._host.party.team_size:
            self.action_menu("players")
        else:
            self.action_menu(f"player {[*self._host.party.members][int(event.option_id or 1) - 1]}")

    @property
    def _menus(self) -> Menus:
        return Menus(self._host.party, self._host.view, self._host.newcomers.questions)

    def _keys(self) -> dict[str, str]:
        """As many as fit in a line."""
        host, phase = self._host, self._host.party.phase
        if phase == "over":
            return {"a": _("play again"), "p": _("show the proof"), "q": _("quit")}
        keys = {"s": {"gathering": _("start"), "playing": _("pause"), "paused": _("go on")}[phase]}
        if host.own_match:
            return keys | {"j": _("back to my match"), "e": _("end")}
        if phase == "gathering":
            keys |= {} if host.at_the_keyboard else {"j": _("I play too")}
            return keys | {"r": _("remote"), "v": _("TV"), "g": _("game")}
        if host.party.open_heat:
            keys |= {"plus": _("1 min"), "h": _("end heat")}
        else:
            keys |= {"enter": _("player"), "i": _("invite")}
        return keys | {"e": _("end"), "q": _("stop for now")}

    def _choose(self, chosen: Option | Callable[[], None] | None) -> None:
        if callable(chosen):
            chosen()
        elif chosen and chosen.opens is not None:
            self.action_menu(chosen.opens)
        elif chosen:
            for action in chosen.actions:
                self._act(action)

    def _lines_about_names(self) -> list[Content]:
        """The oldest open question, or else the latest no. They cover nothing, and take no keys."""
        questions = self._host.newcomers.questions
        waiting, denied = questions.having("open"), questions.having("denied")
        self._asked = waiting[0].player if waiting else None
        self._denied = denied[-1].player if denied and not waiting else None
        returning = [each.player for each in questions.returning]
        self._returning = returning if len(returning) > 1 else []
        if waiting:
            said = " ".join(name_questions.question(waiting[0]))
            keys = [key_hint("y", _("yes, agree")), key_hint("n", _("no, refuse"))]
            lines = [text(said, "bold $warning"), Content("  ").join(keys)]
            if self._returning:
                lines.append(key_hint("t", name_questions.all_of(returning)))
            return lines
        if self._denied:
            said = name_questions.outcome(events.NameSettled(self._denied, "denied"))
            return [Content("  ").join([text(said), key_hint("u", _("undo, and say yes"))])]
        return []

    def _act(self, action: actions.PartyAction | None) -> None:
        try:
            if action:
                self._host.act(action)
        except TorosnetError as error:
            self._latest = messages.error(error)
        self.draw()

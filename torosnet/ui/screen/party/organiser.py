"""The organiser's screen: the QR code, the table, and the keys that run the party."""

from collections.abc import Callable
from functools import partial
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
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.screen.game.invitation import Invitation
from torosnet.ui.screen.party.screen import PartyScreen
from torosnet.ui.screen.widgets.basic import FAINT, KeyBar, Menu, TextBlock, key_hint, stacked, text
from torosnet.ui.screen.widgets.dialogs import Ask, Choose, Dialog, Notice
from torosnet.ui.web import invitation

_LONGEST_HEAD_START = 6
# Damage may have changed the table, so it is not said in a line that the next event replaces.
_MUST_BE_READ = ("damaged_party", "party_restored", "party_moved", "key_missing")


class OrganiserScreen(PartyScreen):
    """It is given views and events, and neither ever holds a secret."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("s", "start_or_pause"),
        ("i", "invite"),
        ("e", "end"),
        ("a", "again"),
        ("p", "proof"),
        ("q", "stop"),
        ("y", "allow"),
        ("n", "deny"),
        ("u", "undo"),
    ]

    def __init__(self, host: PartyHost, proof_of: Callable[[str], Dialog[None]]) -> None:
        super().__init__()
        self._host, self._proof_of = host, proof_of
        self._code = TextBlock(id="code")
        self._opening: events.PartyOpen | None = None
        self._latest = ""
        # The names in the question and in the no that are on show.
        self._asked: str | None = None
        self._denied: str | None = None

    def left(self) -> ComposeResult:
        yield self._code

    async def follow(self) -> None:
        """Until the party is closed."""
        async for event in self._host.news():
            if isinstance(event, events.PartyOpen):
                self._opening = event
                self._code.write(stacked(map(text, invitation.qr(event.url))))
                self._latest = _("This is the party that was left unfinished.") * event.resumed
            elif isinstance(event, events.Error) and event.code in _MUST_BE_READ:
                self.app.push_screen(Notice(_("The party"), [*map(text, party.news(event))]))
            elif isinstance(event, events.NameAsked):
                self.app.bell()
            elif isinstance(event, events.NameSettled):
                self._latest = "" if event.outcome == "denied" else name_questions.outcome(event)
            else:
                self._latest = next(party.news(event), "")

    def draw(self) -> None:
        shown = party.overview(self._host.view)
        self.draw_overview(shown)
        is_gathering = shown.phase == "gathering"
        self.set_class(is_gathering, "inviting").set_class(not is_gathering, "playing")
        directions = list(party.directions(self._opening)) if self._opening else []
        if shown.phase == "over":
            directions = [party.how_to_check(str(self._host.writer.folder.path))]
        lines = [*(text(line, FAINT) for line in directions), text(self._latest)]
        lines = lines[-3:] if self._latest else lines[:3]
        if about_names := self._lines_about_names():
            lines = about_names if self._asked else [*lines[-2:], *about_names]
        self.news.set_class(self._asked is not None, "asking").write(stacked(lines))
        starting = {"gathering": _("start"), "playing": _("pause"), "paused": _("go on")}
        if shown.phase == "over":
            keys = {"a": _("play again"), "p": _("show the proof"), "q": _("quit")}
        else:
            keys = {"s": starting[shown.phase], "enter": _("player"), "i": _("invite")}
            keys |= {"e": _("end"), "q": _("stop for now")}
        self.query_one(KeyBar).show(keys)

    def action_start_or_pause(self) -> None:
        is_playing = self._host.party.phase == "playing"
        self._act(actions.Pause() if is_playing else seat_actions.Start())

    def action_invite(self) -> None:
        if self._opening:
            self.app.push_screen(Invitation(self._opening, party.directions(self._opening)))

    def action_end(self) -> None:
        if self._host.party.phase != "over":
            question = _(
                "End the party as it stands? A match under way counts only if its moves have "
                "decided it, or a player has gone or is stalling."
            )
            choices = [(_("Go back"), False), (_("End the party"), True)]
            asking = Choose(_("End the party"), choices, [text(question)])
            self.app.push_screen(asking, lambda yes: self._act(actions.End() if yes else None))

    def action_again(self) -> None:
        self._act(actions.Again())

    def action_proof(self) -> None:
        if self._host.party.phase == "over":
            self.app.push_screen(self._proof_of(str(self._host.writer.folder.path)))

    def action_allow(self) -> None:
        self._act(seat_actions.Allow(self._asked) if self._asked else None)

    def action_deny(self) -> None:
        self._act(seat_actions.Deny(self._asked) if self._asked else None)

    def action_undo(self) -> None:
        self._act(seat_actions.Allow(self._denied) if self._denied else None)

    def action_stop(self) -> None:
        self._act(seat_actions.Quit())

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        party_now = self._host.party
        member = list(party_now.members.values())[int(event.option_id or 1) - 1]
        key, name = member.key, member.called
        question = _("What should {name} be called?", name=name)
        renaming = Ask(_("Rename"), question, lambda typed: actions.Rename(key, read_name(typed)))
        choices: list[tuple[str, Callable[[], object]]] = [
            (_("Rename…"), partial(self.app.push_screen, renaming, self._act)),
            (_("Give a head start…"), partial(self._ask_for_head_start, key, name)),
        ]
        if party_now.open_for(key):
            label = _("Give {name} the match, by a walkover", name=name)
            choices.append((label, partial(self._act, actions.Walkover(key))))
        label = _("Take {name} out of the party, for good", name=name)
        choices.append((label, partial(self._act, actions.Remove(key))))
        if party_now.phase != "over":
            self.app.push_screen(Choose(name, choices), _call)

    def _ask_for_head_start(self, key: str, name: str) -> None:
        counts = range(min(_LONGEST_HEAD_START + 1, self._host.party.opened.rules.max_attempts))
        choices = [(_head_start_label(count), actions.HeadStart(key, count)) for count in counts]
        why = _("From the next match on, that many of {name}'s attempts do not count.", name=name)
        self.app.push_screen(Choose(_("Head start"), choices, [text(why)]), self._act)

    def _lines_about_names(self) -> list[Content]:
        """The oldest open question, or else the latest no. They cover nothing, and take no keys."""
        questions = self._host.newcomers.questions
        waiting, denied = questions.having("open"), questions.having("denied")
        self._asked = waiting[0].player if waiting else None
        self._denied = denied[-1].player if denied and not waiting else None
        if waiting:
            said = " ".join(name_questions.question(waiting[0]))
            keys = [key_hint("y", _("yes, agree")), key_hint("n", _("no, refuse"))]
            return [text(said, "bold $warning"), Content("  ").join(keys)]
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


def _head_start_label(count: int) -> str:
    return ngettext("{count} attempt", "{count} attempts", count) if count else _("no head start")


def _call(chosen: Callable[[], object] | None) -> None:
    if chosen:
        chosen()

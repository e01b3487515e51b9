"""The full screen at a party: the organiser's, and a player's between matches."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets.option_list import Option

from torosnet import actions as seat_actions
from torosnet.core.names import read_name
from torosnet.errors import TorosnetError
from torosnet.events import Event
from torosnet.party import actions, events
from torosnet.party.actions import Away, Back
from torosnet.runtime.party.entrant import Entrant
from torosnet.runtime.party.host import PartyHost
from torosnet.ui.present import formats, messages, name_questions, party, race
from torosnet.ui.present.i18n import _, ngettext
from torosnet.ui.present.party import Overview
from torosnet.ui.present.rule_words import PRESET_NAMES, PRESETS
from torosnet.ui.reports import party as party_lines
from torosnet.ui.screen.game.dialogs import Invitation
from torosnet.ui.screen.widgets.basic import (
    FAINT,
    KeyBar,
    Menu,
    TextBlock,
    TooSmall,
    key_hint,
    stacked,
    text,
    with_answers_coloured,
)
from torosnet.ui.screen.widgets.dialogs import Ask, Choose, Dialog, Notice
from torosnet.ui.web import invitation

DRAW_EVERY = 0.3


class PartyScreen(Screen[None]):
    """It draws a few times a second. A subclass says what."""

    # Textual would look for a relative path beside each subclass.
    CSS_PATH = Path(__file__).with_name("party.tcss")

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.news = TextBlock(id="heading"), TextBlock(id="news")
        self.panel, self.table = TextBlock(), Menu()
        self._columns = TextBlock()
        self._lines: list[str] = []

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield from self.left()
            yield VerticalScroll(self.panel, id="panel", can_focus=False)
            yield Vertical(self._columns, self.table, id="table")
        yield self.news
        yield KeyBar()
        yield TooSmall()

    def left(self) -> ComposeResult:
        yield from ()

    def on_mount(self) -> None:
        self.draw()
        self.set_interval(DRAW_EVERY, self.draw)

    def draw(self) -> None:
        raise NotImplementedError

    def draw_overview(self, shown: Overview) -> None:
        title = Content.assemble(text(shown.title, "bold"), "  ", text(shown.rules, FAINT))
        status = " ".join(
            filter(
                None, [shown.status, shown.clock, shown.call or shown.remark or shown.last_champion]
            )
        )
        self.heading.write(stacked([title, text(status, "bold $accent")]))
        self.panel.write(stacked(_panel(shown)))
        columns, *lines = party_lines.table(shown, name_width=14)
        self._columns.write(text(f" {columns}", FAINT))
        if lines != self._lines:
            self._lines = lines
            rows = zip(lines, shown.table, strict=True)
            options = (Option(text(line), str(row.member)) for line, row in rows)
            self.table.offer(options, self.table.chosen)


def _panel(shown: Overview) -> list[Content]:
    podium = [text(f"{each.rank}. {each.name}, {each.points}", "bold") for each in shown.podium]
    if podium:
        podium.append(Content())
    matches = [with_answers_coloured(text(line)) for line in party_lines.matches(shown)]
    said = [*party_lines.formats(shown), *shown.next, *shown.results, shown.footnote]
    return [*podium, *matches, *(text(each, FAINT) for each in said)]


class LobbyScreen(PartyScreen):
    """Shows the other matches and the table, and at the end the podium."""

    BINDINGS: ClassVar[list[BindingType]] = [("b", "take_a_break"), ("q", "leave")]

    def __init__(self, entrant: Entrant) -> None:
        super().__init__()
        self._entrant, self._machine = entrant, entrant.machine
        self._trouble = ""
        entrant.driver.listeners.append(self._hear)

    def draw(self) -> None:
        view, place = self._machine.view, self._machine.place
        if view:
            self.draw_overview(party.overview(view))
        elif not place:
            self.heading.write(text(_("Looking for the party…"), "bold $accent"))
            self.panel.write(text(self._trouble, "$warning"))
        keys = {"q": _("leave")}
        if place:
            own = party.own(place)
            is_lost = not self._machine.is_connected and place.phase != "over"
            status = party.unreachable() if is_lost else own.status
            self.news.write(stacked([text(own.last_result), text(status, "bold $accent")]))
            if own.choices:
                keys = {"b": own.choices[0].label} | keys
        self.query_one(KeyBar).show(keys)

    def action_take_a_break(self) -> None:
        if place := self._machine.place:
            self._entrant.act(Away() if place.status == "in" else Back())

    def action_leave(self) -> None:
        self._entrant.stop()

    def _hear(self, event: Event) -> None:
        self._trouble = party.trouble(event)


_LONGEST_HEAD_START = 6
# Damage may have changed the table, so it is not said in a line that the next event replaces.
_MUST_BE_READ = ("damaged_party", "party_restored", "party_moved", "key_missing")


class OrganiserScreen(PartyScreen):
    """It is given views and events, and neither ever holds a secret."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("s", "start_or_pause"),
        ("i", "invite"),
        ("g", "change_game"),
        ("plus", "add_time"),
        ("h", "end_heat"),
        ("e", "end"),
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
        self._latest = self._warning = ""
        self._unread: list[str] = []
        # The names in the question and in the no that are on show.
        self._asked: str | None = None
        self._denied: str | None = None
        self._returning: list[str] = []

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
                self._unread += party.news(event)
            elif isinstance(event, events.MaySleep):
                self._warning = messages.may_sleep()
            elif isinstance(event, events.NameAsked):
                self.app.bell()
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
        warning = [text(self._warning, "$warning")] if self._warning else []
        lines = [*lines[: None if is_gathering else 2], *warning, text(self._latest)]
        if about_names := self._lines_about_names():
            lines = about_names if self._asked else [*lines[:-1], *about_names]
        self.news.set_class(self._asked is not None, "asking").write(stacked(lines))
        starting = {"gathering": _("start"), "playing": _("pause"), "paused": _("go on")}
        if shown.phase == "over":
            keys = {"a": _("play again"), "p": _("show the proof"), "q": _("quit")}
        else:
            keys = {"s": starting[shown.phase], "enter": _("player"), "i": _("invite")}
            if is_gathering:
                keys["g"] = _("game")
            elif self._host.party.open_heat:
                del keys["i"]
                keys |= {"plus": _("1 min"), "h": _("end heat")}
            keys |= {"e": _("end"), "q": _("stop for now")}
        self.query_one(KeyBar).show(keys)

    def action_start_or_pause(self) -> None:
        is_playing = self._host.party.phase == "playing"
        action = actions.Pause() if is_playing else seat_actions.Start()
        if minutes := self._host.view.too_long:
            self._confirm(_("Start anyway"), [formats.too_long(minutes)], action)
        else:
            self._act(action)

    def action_change_game(self) -> None:
        view = self._host.view
        if view.phase != "gathering":
            return
        hints = actions.ChangeRules({"hints": not view.rules.hints})
        choices: list[tuple[str, actions.GameAction]] = [
            *((each.text, each.action) for each in formats.on_offer(view)),
            *(
                (_("Rules: {name}", name=_(name)), actions.ChangeRules(PRESETS[word]))
                for word, name in PRESET_NAMES.items()
            ),
            (_("Turn hints off") if view.rules.hints else _("Allow hints"), hints),
        ]
        self.app.push_screen(Choose(_("Game"), choices), self._act)

    def action_add_time(self) -> None:
        self._act(actions.AddTime())

    def action_end_heat(self) -> None:
        if self._host.party.open_heat:
            said = race.cost_of_the_heat(self._host.party.opened.rules, None)
            self._confirm(_("End the heat"), [said], actions.EndHeat())

    def action_invite(self) -> None:
        if self._opening:
            self.app.push_screen(Invitation(self._opening, party.directions(self._opening)))

    def action_end(self) -> None:
        if self._host.party.phase != "over":
            question = _(
                "End the party as it stands? A match under way counts only if its moves have "
                "decided it, or a player has gone or is stalling."
            )
            missed = _("Whoever has kept the party waiting forfeits their league matches to come.")
            said = [question, missed]
            if self._host.party.keeper:
                said = [race.cost_of_the_heat(self._host.party.opened.rules, None)]
            self._confirm(_("End the party"), said, actions.End())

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
        party_now = self._host.party
        member = list(party_now.members.values())[int(event.option_id or 1) - 1]
        key, name = member.key, member.called
        question = _("What should {name} be called?", name=name)
        renaming = Ask(_("Rename"), question, lambda typed: actions.Rename(key, read_name(typed)))
        choices: list[tuple[str, Callable[[], object]]] = [
            (_("Rename…"), partial(self.app.push_screen, renaming, self._act)),
            (_("Give a head start…"), partial(self._ask_for_head_start, key, name)),
        ]
        if party_now.open_for(key) and not party_now.keeper:
            label = _("Give {name} the match, by a walkover", name=name)
            choices.append((label, partial(self._act, actions.Walkover(key))))
        label = _("Take {name} out of the party, for good", name=name)
        choices.append((label, partial(self._act, actions.Remove(key))))
        if party_now.phase != "over":
            self.app.push_screen(Choose(name, choices), _call)

    def _confirm(self, label: str, said: list[str], action: actions.PartyAction) -> None:
        asking = Choose(label, [(_("Go back"), False), (label, True)], [*map(text, said)])
        self.app.push_screen(asking, lambda yes: self._act(action if yes else None))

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


def _head_start_label(count: int) -> str:
    return ngettext("{count} attempt", "{count} attempts", count) if count else _("no head start")


def _call(chosen: Callable[[], object] | None) -> None:
    if chosen:
        chosen()

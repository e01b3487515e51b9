"""All that a party's organiser can do, as menus. The remote and the full screen both show them."""

from collections.abc import Iterator

from msgspec import Struct

from torosnet import actions as seat_actions
from torosnet.engine.name_questions import NameQuestions
from torosnet.party import actions
from torosnet.party.actions import PartyAction
from torosnet.party.state import Party, PartyMember
from torosnet.party.views import PartyView
from torosnet.ui.present import formats, lobby, name_questions, party, race
from torosnet.ui.present.i18n import _, as_text
from torosnet.ui.present.rule_words import PRESET_NAMES, PRESETS

_LONGEST_HEAD_START = 6
_QUESTIONS_SHOWN = 5
_TEAMS_SHOWN = 12


class Option(Struct, frozen=True, omit_defaults=True):
    """It takes `actions`, `opens` another menu, or just closes its own.

    The `is_main` one is the usual next step."""

    label: str
    actions: tuple[PartyAction, ...] = ()
    opens: str | None = None
    is_main: bool = False


class Menu(Struct, frozen=True, omit_defaults=True):
    """One that `renames` a player, by their key, asks for a name."""

    title: str
    options: list[Option]
    said: tuple[str, ...] = ()
    renames: str | None = None


class Menus:
    """Each menu has a path, such as "game" or "player KEY". The first has the empty one."""

    def __init__(self, state: Party, view: PartyView, questions: NameQuestions) -> None:
        self._party, self._view, self._questions = state, view, questions

    def at(self, path: str) -> Menu:
        """A path that leads nowhere now gives the first menu."""
        name, _space, key = path.partition(" ")
        if self._view.phase == "over":
            return self._first()
        if person := self._party.person(key):
            about = {"rename": _rename, "head_start": self._head_start, "remove": self._remove}
            return about.get(name, self._player)(person)
        menus = {"players": self._players, "door": self._door, "end": self._end}
        if self._view.phase == "gathering":
            menus |= {"game": self._game, "start": self._start_anyway}
        elif self._party.open_heat:
            menus["end_heat"] = self._end_heat
        return (menus | {"remote": _remote, "stop": _stop}).get(name, self._first)()

    def next_step(self) -> Option:
        view = self._view
        if view.phase == "over":
            return Option(_("Play again"), (actions.Again(),), is_main=True)
        if view.phase == "playing":
            return Option(_("Pause"), (actions.Pause(),))
        if view.too_long:
            return Option(_("Start"), opens="start", is_main=True)
        label = _("Go on") if view.phase == "paused" else _("Start")
        return Option(label, (seat_actions.Start(),), is_main=True)

    def _first(self) -> Menu:
        waiting = self._questions.having("open")[:_QUESTIONS_SHOWN]
        said = tuple(as_text(" ".join(name_questions.question(each))) for each in waiting)
        return Menu(_("Run the party"), [*self._answers(), *self._steps()], said)

    def _answers(self) -> Iterator[Option]:
        waiting, denied = self._questions.having("open"), self._questions.having("denied")
        for name in (each.player for each in waiting[:_QUESTIONS_SHOWN]):
            yield Option(_("Yes to {name}", name=name), (seat_actions.Allow(name),), is_main=True)
            yield Option(_("No to {name}", name=name), (seat_actions.Deny(name),))
        new = [each for each in waiting if not (each.claims or each.like)]
        if len(easy := [each.player for each in (*self._questions.returning, *new)]) > 1:
            label = _("Yes to all of these: {names}", names=", ".join(easy))
            yield Option(label, (*map(seat_actions.Allow, easy),))
        for name in (each.player for each in denied[-1:]):
            yield Option(_("Say yes to {name} after all", name=name), (seat_actions.Allow(name),))

    def _steps(self) -> Iterator[Option]:
        view = self._view
        yield self.next_step()
        if view.phase == "over":
            yield Option(_("Another party, from the lobby"), (actions.Again(lobby=True),))
            yield Option(_("Close the program"), (seat_actions.Quit(),))
            return
        if view.phase == "gathering":
            yield Option(_("Format and rules…"), opens="game")
            if view.team_size:
                yield Option(_("Deal the teams"), (actions.Deal(),))
        elif self._party.open_heat:
            yield Option(_("Add a minute"), (actions.AddTime(),))
            yield Option(_("End the heat…"), opens="end_heat")
        yield Option(_("Players…"), opens="players")
        yield Option(_("The door…"), opens="door")
        yield Option(_("Open the television on the computer"), (actions.OpenTelevision(),))
        yield Option(_("Replace the remote's code…"), opens="remote")
        yield Option(_("End the party…"), opens="end")
        yield Option(_("Stop for now…"), opens="stop")

    def _start_anyway(self) -> Menu:
        said = [formats.too_long(self._view.too_long)] if self._view.too_long else []
        return _confirming(_("Start anyway"), seat_actions.Start(), *said)

    def _game(self) -> Menu:
        view = self._view
        options = [
            Option(_ticked(each.text, each.is_chosen), (each.action,))
            for each in formats.on_offer(view)
        ]
        for word, name in PRESET_NAMES.items():
            is_chosen = all(getattr(view.rules, rule) == to for rule, to in PRESETS[word].items())
            label = _ticked(_("Rules: {name}", name=_(name)), is_chosen)
            options.append(Option(label, (actions.ChangeRules(PRESETS[word]),)))
        hints = actions.ChangeRules({"hints": not view.rules.hints})
        options.append(
            Option(_("Turn hints off") if view.rules.hints else _("Allow hints"), (hints,))
        )
        return Menu(_("Game"), options)

    def _door(self) -> Menu:
        labels: dict[actions.Door, str] = {
            "open": _("Let anyone in"),
            "ask": _("Ask me about each name"),
            "locked": _("Lock the door"),
        }
        options = [
            Option(_ticked(label, door == self._view.door), (actions.SetDoor(door),))
            for door, label in labels.items()
        ]
        said = [party.about_the_door(self._view.door)]
        if self._view.team_size:
            said.append(_("Once teams are playing, you are asked about everyone who comes."))
        return Menu(_("The door"), options, (*said,))

    def _players(self) -> Menu:
        def label(person: PartyMember) -> str:
            is_out = person.status == "removed"
            return _("{name} (removed)", name=person.called) if is_out else as_text(person.called)

        people = sorted(self._party.people.values(), key=lambda each: each.called.casefold())
        options = [Option(label(each), opens=f"player {each.key}") for each in people]
        return Menu(_("Players"), options, () if people else (_("Nobody has come in yet."),))

    def _player(self, person: PartyMember) -> Menu:
        key, member, title = person.key, self._party.member_for(person.key), as_text(person.called)
        if person.status == "removed":
            label = _("Let {name} back in", name=person.called)
            return Menu(title, [Option(label, (actions.Readmit(key),), is_main=True)])
        options = [
            Option(_("Rename…"), opens=f"rename {key}"),
            Option(_("Give a head start…"), opens=f"head_start {key}"),
        ]
        if key in self._party.teammates:
            options += (
                Option(_("Move to: {team}", team=lobby.team_name(n)), (actions.SetTeam(key, n),))
                for n in self._view.teams[:_TEAMS_SHOWN]
            )
        if member and self._party.open_for(member.key) and not self._party.keeper:
            label = _("Give {name} the match, by a walkover", name=member.called)
            options.append(Option(label, (actions.Walkover(key),)))
        return Menu(title, [*options, Option(_("Take out of the party…"), opens=f"remove {key}")])

    def _head_start(self, person: PartyMember) -> Menu:
        def label(count: int) -> str:
            return race.in_attempts(count) if count else _("no head start")

        counts = range(min(_LONGEST_HEAD_START + 1, self._view.rules.max_attempts))
        options = [
            Option(label(count), (actions.HeadStart(person.key, count),)) for count in counts
        ]
        why = _(
            "From the next match on, that many of {name}'s attempts do not count.",
            name=(self._party.member_for(person.key) or person).called,
        )
        return Menu(_("Head start"), options, (why,))

    def _remove(self, person: PartyMember) -> Menu:
        said = [_("You can let {name} back in, from the list of players.", name=person.called)]
        if self._party.open_for(person.key):
            said.append(_("What they are playing now is lost, and stays lost."))
        label = _("Take {name} out", name=person.called)
        return _confirming(label, actions.Remove(person.key), *said)

    def _end_heat(self) -> Menu:
        said = race.cost_of_the_heat(self._view.rules, None)
        return _confirming(_("End the heat"), actions.EndHeat(), said)

    def _end(self) -> Menu:
        question = _(
            "End the party as it stands? A match under way counts only if its moves have "
            "decided it, or a player has gone or is stalling."
        )
        missed = _("Whoever has kept the party waiting forfeits their league matches to come.")
        cost = race.cost_of_the_heat(self._view.rules, None)
        said = [cost] if self._view.race else [question, missed]
        return _confirming(_("End the party"), actions.End(), *said)


def _rename(person: PartyMember) -> Menu:
    question = _("What should {name} be called?", name=person.called)
    return Menu(_("Rename"), [], (question,), renames=person.key)


def _remote() -> Menu:
    said = _("Every phone that is the remote stops being it. The computer shows the new code.")
    return _confirming(_("Replace the code"), actions.NewRemote(), said)


def _stop() -> Menu:
    said = _("The party is kept. To go on with it, run: torosnet party")
    return _confirming(_("Stop for now"), seat_actions.Quit(), said)


def _confirming(label: str, action: PartyAction, *said: str) -> Menu:
    return Menu(label, [Option(_("Go back")), Option(label, (action,))], said)


def _ticked(label: str, is_chosen: bool) -> str:
    return f"✓ {label}" if is_chosen else label

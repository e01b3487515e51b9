"""The choices for a new match, on one small form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets.option_list import Option

from torosnet.core.rules import LENGTHS, OTHER, SYMBOLS, Rules, SideName
from torosnet.errors import InputError
from torosnet.party.actions import Format
from torosnet.ui.present import formats, messages
from torosnet.ui.present.i18n import _
from torosnet.ui.present.rule_words import PRESET_NAMES, PRESET_RULES, PRESETS
from torosnet.ui.screen.widgets.basic import FAINT, Menu, TextBlock, text
from torosnet.ui.screen.widgets.dialogs import Dialog

_START, _PRESET = "start", "preset"


@dataclass
class Setting:
    """One row of a form: its possible values, each with its text, and the chosen one."""

    label: str
    texts: dict[Any, str]
    value: Any

    @property
    def text(self) -> str:
        return self.texts.get(self.value) or _("your own")

    def turn(self, step: int) -> None:
        values = list(self.texts)
        turned = values.index(self.value) + step if self.value in values else 0
        self.value = values[turned % len(values)]


def for_the_network() -> "Form":
    settings = {
        "code": Setting(_("Ask for a code"), _yes_or_no(), False),
        "spectators": Setting(_("Allow spectators"), _yes_or_no(), True),
    }
    return Form(_("Create a game"), _rules(we_are="host") | _hints() | settings)


def for_a_party() -> "Form":
    choices = [
        Format(),
        *(Format(race=n) for n in (1, 3, 5)),
        *(Format(matches=n) for n in (3, 5, 7)),
    ]
    teams = {count: _("in teams of {count}", count=count) for count in (2, 3)}
    lengths = {count: _("{count} min", count=count) for count in (15, 20, 30, 40, 60, 90)}
    settings = {
        "format": Setting(
            _("Matches"), {each: formats.name_of(each) for each in choices}, Format()
        ),
        "team_size": Setting(_("Phones play"), {None: _("each on its own")} | teams, None),
        "minutes": Setting(_("End after"), {None: _("no limit")} | lengths, None),
        "bot": Setting(_("A bot plays too"), {None: _("no")} | _levels(), None),
    }
    return Form(_("Throw a party"), settings | _rules() | _hints())


def for_the_machine() -> "Form":
    level = Setting(_("Level"), _levels(), "medium")
    return Form(_("Play the machine"), {"opponent": level} | _rules(we_are="guest"))


def for_two_here() -> "Form":
    return Form(_("Two at this keyboard"), _rules(we_are="guest") | _hints())


def for_a_phone() -> "Form":
    return Form(_("Play a phone"), _rules(we_are="guest") | _hints())


def for_paper() -> "Form":
    return Form(_("On paper"), _secrets())


def for_practice() -> "Form":
    return Form(_("Practice"), _secrets())


class Form(Dialog[dict[str, Any]]):
    """A list of settings. Its result holds `rules`, and each other setting under its name."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", priority=True),
        Binding("right,space", "turn(1)", priority=True),
    ]

    def __init__(self, heading: str, settings: dict[str, Setting]) -> None:
        super().__init__(heading)
        self._settings = settings
        self._menu, self._objection = Menu(), TextBlock(classes="objection")

    def body(self) -> ComposeResult:
        yield from (self._menu, self._objection)

    def keys(self) -> dict[str, str]:
        return {"↑↓": _("move"), "←→": _("change"), **super().keys()}

    def on_mount(self) -> None:
        self._draw()

    def action_turn(self, step: int) -> None:
        if setting := self._settings.get(self._menu.chosen or _START):
            setting.turn(step)
            self._follow_the_preset(is_chosen=self._menu.chosen == _PRESET)
            self._draw()

    def on_option_list_option_selected(self, event: Menu.OptionSelected) -> None:
        if event.option_id != _START:
            self.action_turn(1)
            return
        with suppress(InputError):
            self.answer(self._result())

    def _result(self) -> dict[str, Any]:
        values = {name: each.value for name, each in self._settings.items() if name != _PRESET}
        rules = {name: values.pop(name) for name in Rules.__struct_fields__ if name in values}
        return {"rules": Rules(**rules), **values}

    def _follow_the_preset(self, *, is_chosen: bool) -> None:
        """Choosing a preset fills in its settings. Changing a setting updates the preset shown."""
        preset, filled = self._settings[_PRESET], [self._settings[name] for name in PRESET_RULES]
        if is_chosen:
            for setting, value in zip(filled, preset.value, strict=True):
                setting.value = value
        preset.value = tuple(setting.value for setting in filled)

    def _draw(self) -> None:
        try:
            self._result()
            self._objection.display = False
        except InputError as error:
            self._objection.display = True
            self._objection.write(text(messages.error(error)))
        rows = [
            Option(
                Content.assemble(f"{each.label:<30}", ("‹ ", FAINT), each.text, (" ›", FAINT)),
                name,
            )
            for name, each in self._settings.items()
        ]
        self._menu.offer([Option(text(_("Start"), "bold"), _START), None, *rows], self._menu.chosen)


def _secrets() -> dict[str, Setting]:
    """The rules that say what a secret is."""
    usual = Rules()
    presets = {tuple(PRESETS[word].values()): _(name) for word, name in PRESET_NAMES.items()}
    return {
        _PRESET: Setting(_("Game"), presets, next(iter(presets))),
        "digits": Setting(_("Digits"), _numbers(LENGTHS), usual.digits),
        "symbols": Setting(_("Symbols to choose from"), _numbers(SYMBOLS), usual.symbols),
        "repeats": Setting(_("May repeat"), _yes_or_no(), usual.repeats),
        "colours": Setting(_("Coloured pegs"), _yes_or_no(), usual.colours),
        "leading_zero": Setting(_("May start with 0"), _yes_or_no(), usual.leading_zero),
    }


def _rules(we_are: SideName | None = None) -> dict[str, Setting]:
    """A party has no sides yet, and so no head start."""
    usual = Rules()
    turns = {"alternate": _("alternate turns"), "classic": _("classic turns")}
    seconds = _numbers([15, 30, 45, 60, 120])
    attempts = _numbers([8, 10, 15, 20, 30, usual.max_attempts])
    settings = _secrets() | {
        "rounds": Setting(_("Rounds"), _numbers([1, 2, 3, 5, 7, 10]), usual.rounds),
        "turns": Setting(_("Turns"), turns, usual.turns),
        "max_attempts": Setting(_("Attempts at most"), attempts, usual.max_attempts),
        "clock": Setting(_("Seconds for a move"), {None: _("no limit")} | seconds, None),
    }
    if we_are:
        counts = range(1, 6)
        theirs = {(OTHER[we_are], n): _("{count} for my opponent", count=n) for n in counts}
        ours = {(we_are, n): _("{count} for me", count=n) for n in reversed(counts)}
        settings["head_start"] = Setting(_("Head start"), {**ours, None: _("no"), **theirs}, None)
    return settings


def _hints() -> dict[str, Setting]:
    return {"hints": Setting(_("Allow hints"), _yes_or_no(), False)}


def _levels() -> dict[Any, str]:
    return {"easy": _("easy"), "medium": _("medium"), "hard": _("hard"), "optimal": _("optimal")}


def _numbers(values: Sequence[int]) -> dict[Any, str]:
    return {value: str(value) for value in values}


def _yes_or_no() -> dict[Any, str]:
    return {True: _("yes"), False: _("no")}

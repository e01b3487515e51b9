"""Decides which player a phone is, and whose name needs a yes at this computer first."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from time import monotonic
from typing import Literal

from msgspec import Struct

from torosnet import actions
from torosnet.core import names
from torosnet.core.verdict import Player
from torosnet.engine.messages import refusal
from torosnet.engine.name_questions import NameQuestions
from torosnet.engine.side import Side
from torosnet.errors import N_, InputError, TorosnetError
from torosnet.events import Claim, NameAsked, NameSettled
from torosnet.store.data_dir import DataDir
from torosnet.store.local_players import LocalPlayers

# Seconds between two looks for questions that have lapsed.
LAPSE_EVERY = 1.0

_DENIED = N_("The answer at the computer was no. Choose another name, or ask again.")
_UNATTENDED = N_(
    "That name needs a yes at the computer, which is not reading its keyboard. Choose another "
    "name, or use the browser that has played under this one."
)
_BEHIND = N_("Someone else is asking to be {name}. Wait, or choose another name.")
_CLAIMED = N_(
    "{name} is a player of this computer. If that is you, ask for a yes at the computer. "
    "If not, choose another name."
)
_AT_THE_DOOR = N_("The organiser agrees to each name first. Wait a moment, {name}.")
_ALIKE = N_(
    "That looks like the name of another player, {like}. Choose another name, or ask for a yes "
    "at the computer."
)


class Phone(Struct, frozen=True):
    """A browser's id, and the name typed in it. It `insists` when the name has just been sent.

    A party's remote needs a yes only for a name that someone there is using.
    """

    browser: str
    name: str | None
    insists: bool = False
    is_the_remote: bool = False


class Seated(Struct, frozen=True):
    """A player whose name is in use. An organiser's is, even before they come in to play."""

    key: str
    name: str
    state: Literal["connected", "absent", "organiser"]
    # Whether a phone may be this player.
    is_for_phones: bool = True


class Newcomers:
    """A browser is the players that it has made, and those that it was allowed to take."""

    def __init__(
        self,
        data_dir: DataDir,
        announce: Callable[[NameAsked | NameSettled], None],
        asks_about_all: Callable[[], bool] = bool,
    ) -> None:
        self.questions = NameQuestions(announce)
        self.can_be_answered = True
        self._players = data_dir.local_players
        self._timer: asyncio.TimerHandle | None = None
        # Says whether every name needs a yes, and not only one that is in use.
        self._asks_about_all = asks_about_all

    def keys_of(self, browser: str) -> list[str]:
        return self._players.keys_of_browser(browser)

    def used_by(self, browser: str) -> list[str]:
        """The names that this browser has played under, the latest first."""
        return [each.name for each in map(self._players.with_key, self.keys_of(browser)) if each]

    def admit_phone(
        self, phone: Phone, seated: Sequence[Seated], check: Callable[[str | None], None]
    ) -> Player | None:
        """Who the phone is, or None if it has given no name. A new name makes a new player.

        `check` raises if the player with this key, or a new one, cannot come in. An `InputError`
        also tells the phone that it must wait for a yes.
        """
        if phone.name is None:
            self.questions.withdraw(phone.browser)
            return None
        try:
            name = names.read_name(phone.name)
            known = self._meant_by(phone.browser, name, seated)
            if known and not self._players.holds(known.key):
                raise key_lost(known.name)
            check(known.key if known else None)
        except TorosnetError:
            self.questions.withdraw(phone.browser)
            raise
        name = known.name if known else name
        asked = self._question(phone, name, known, seated)
        is_in_use = asked.like or asked.claims in ("connected", "absent")
        if is_in_use or ((asked.claims or self._asks_about_all()) and not phone.is_the_remote):
            self._need_a_yes(phone, asked)
        else:
            self.questions.count_a_try(monotonic())
        self.questions.withdraw(phone.browser)
        player = known or Player(name, self._players.key_of(self._players.named(name)).public)
        self._players.give_to_browser(player.key, phone.browser)
        return player

    def admit_computer(
        self, player: Player, seated: Sequence[Seated], *, is_expected: bool
    ) -> None:
        """A computer has a key of its own, so only its name can need a yes."""
        like = _look_alike(player.name, (s.name for s in seated if s.key != player.key))
        if like or (self._asks_about_all() and not is_expected):
            asked = NameAsked(names.shown(player.name), "computer", like=like)
            # A computer stops when it is told no, so one that is back has been started again.
            standing = self.questions.ask(player.key, asked, monotonic(), insists=True)
            self._keep_lapsing()
            if standing != "allowed":
                raise refusal("name_denied" if standing == "denied" else "name_asked")
        self.questions.withdraw(player.key)

    def answer(self, action: actions.Allow | actions.Deny) -> None:
        is_allowed = isinstance(action, actions.Allow)
        self.questions.answer(action.player, is_allowed=is_allowed, now=monotonic())

    def allow_all(self) -> None:
        self.questions.allow_all(monotonic())

    def _meant_by(self, browser: str, name: str, seated: Sequence[Seated]) -> Player | None:
        """The browser's own player of that name comes first, and then whoever is called so here."""
        for key in self.keys_of(browser):
            if (own := self._players.with_key(key)) and names.same(own.name, name):
                return Player(own.name, key)
        found = self._players.find(name)
        known = Player(found.name, self._players.key_of(found).public) if found else None
        for each in seated:
            is_outranked = known and each.state == "organiser"
            if each.is_for_phones and names.same(each.name, name) and not is_outranked:
                return Player(each.name, each.key)
        return known

    def _question(
        self, phone: Phone, name: str, known: Player | None, seated: Sequence[Seated]
    ) -> NameAsked:
        if not known:
            in_use = [each.name for each in seated] + [p.name for p in self._players.people()]
            return NameAsked(name, "phone", like=_look_alike(name, in_use))
        own = next((each for each in seated if each.key == known.key), None)
        claims: Claim | None = own.state if own else "known"
        if known.key in self.keys_of(phone.browser):
            claims = None
        others = (s.name for s in seated if s.key != known.key and s.state != "organiser")
        # The name of one who is seated already has been accepted.
        like = None if own and own.state != "organiser" else _look_alike(name, others)
        return NameAsked(name, "phone", claims, known.key if claims else None, like)

    def _need_a_yes(self, phone: Phone, asked: NameAsked) -> None:
        if not self.can_be_answered:
            raise InputError("name_taken", _UNATTENDED)
        standing = self.questions.ask(phone.browser, asked, monotonic(), insists=phone.insists)
        self._keep_lapsing()
        if standing == "denied":
            raise InputError("name_denied", _DENIED)
        if standing == "behind":
            raise InputError("name_taken", _BEHIND, name=asked.player)
        if standing == "open" and asked.claims:
            raise InputError("name_asked", _CLAIMED, name=asked.player)
        if standing == "open" and asked.like:
            raise InputError("name_asked", _ALIKE, like=asked.like)
        if standing == "open":
            raise InputError("name_asked", _AT_THE_DOOR, name=asked.player)

    def _keep_lapsing(self) -> None:
        def lapse() -> None:
            self._timer = None
            self.questions.lapse(monotonic())
            self._keep_lapsing()

        if not (self._timer or self.questions.is_empty):
            self._timer = asyncio.get_running_loop().call_later(LAPSE_EVERY, lapse)


def key_lost(name: str) -> InputError:
    said = N_(
        "The key of {name} is damaged or missing on the computer, so {name} cannot play. That "
        "blames nobody. Come in under another name, or have players/ put back from a backup."
    )
    return InputError("key_missing", said, name=name)


def _look_alike(name: str, in_use: Iterable[str]) -> str | None:
    return next((names.shown(each) for each in in_use if names.alike(each, name)), None)


class PhoneOpponent:
    """The first phone's name chooses the player. After that, only that player has the seat."""

    def __init__(self, side: Side, us: Player, newcomers: Newcomers, players: LocalPlayers) -> None:
        self._side, self._us, self.newcomers, self._players = side, us, newcomers, players
        self.is_known = asyncio.Event()
        if not side.config.is_vacant:
            self.is_known.set()

    def admit(self, phone: Phone, *, is_seat_connected: bool) -> None:
        """An `InputError` says what the phone must do first."""
        side = self._side
        seated = [Seated(self._us.key, self._us.name, "connected", is_for_phones=False)]
        if self.is_known.is_set():
            if side.key.public in self.newcomers.keys_of(phone.browser):
                return
            name = names.shown(side.config.name)
            seated.append(
                Seated(side.key.public, name, "connected" if is_seat_connected else "absent")
            )
        if not (player := self.newcomers.admit_phone(phone, seated, self._check)):
            raise InputError("name_needed", N_("What is your name?"))
        if not self.is_known.is_set():
            side.hand_to(player.name, self._players.key_for(player.key))
            self.is_known.set()

    def _check(self, key: str | None) -> None:
        if self.is_known.is_set() and key != self._side.key.public:
            said = N_("This seat is for {name}. If that is you, type that name.")
            raise InputError("other_player", said, name=self._side.config.name)
        if key == self._us.key:
            raise both_sides(self._us.name)


def both_sides(name: str) -> InputError:
    said = N_("{name} cannot play both sides. Choose another player.")
    return InputError("same_player", said, name=name)

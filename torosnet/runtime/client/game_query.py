"""Which of the games on the network is the one that a player asked for."""

from typing import Literal

from msgspec import Struct

from torosnet.core import names, wordlist
from torosnet.endpoint import Endpoint, is_ip, read_endpoint
from torosnet.engine.refusals import refusal
from torosnet.errors import N_, NoGameError
from torosnet.net import addresses
from torosnet.net.game_browser import Game
from torosnet.runtime.options import Options

ClientRole = Literal["opponent", "teammate", "spectator", "entrant"]


class SeveralGames(NoGameError):
    """More than one game fits. An interface that can ask offers the `games`."""

    def __init__(self, games: list[Game]) -> None:
        super().__init__(
            "several_games",
            N_("There are several games: {games}. Give the name or the address of one."),
            games=", ".join(f"{names.shown(game.name)} ({game.endpoint})" for game in games),
        )
        self.games = games


class GameQuery(Struct, frozen=True):
    """What to look for. `target` is a host's name or an address; None takes the only game."""

    role: ClientRole
    name: str
    target: str | None = None
    code: str | None = None
    bind: str | None = None
    wait: float | None = None

    @classmethod
    def of(
        cls,
        options: Options,
        role: ClientRole,
        target: str | None,
        code: str | None,
        wait: float | None,
    ) -> "GameQuery":
        addresses.check_bind(options.bind)
        code = None if code is None else wordlist.read_code(code)
        return cls(role, options.player_name(), target, code, options.bind, wait)

    @property
    def address(self) -> Endpoint | None:
        return read_endpoint(self.target) if self.target else None

    @property
    def is_by_address(self) -> bool:
        """Whether the target cannot be a name, so that mDNS has nothing to add."""
        return self.address is not None and is_ip(self.address.host)

    def meant(self, games: list[Game]) -> list[Game]:
        """The games that the player may mean, whether or not they have a seat free."""
        games = list(filter(self.is_of_our_kind, games))
        if self.role == "teammate":
            return [game for game in games if game.is_advertised or self.address]
        games = [g for g in games if (g.is_hosted or g.is_party) and self._fits_target(g)]
        with_our_code = [g for g in games if self.code and g.channel == wordlist.channel(self.code)]
        return with_our_code or games

    def is_of_our_kind(self, game: Game) -> bool:
        return game.is_party == (self.role == "entrant")

    def mistake(self, games: list[Game]) -> NoGameError | None:
        """What to say if a party was found in place of a game, or a game in place of a party."""
        others = [g for g in games if not self.is_of_our_kind(g) and self._fits_target(g)]
        if not others or self.role == "teammate" or self.meant(games):
            return None
        return refusal("party" if others[0].is_party else "no_party")

    def open(self, games: list[Game]) -> list[Game]:
        return [g for g in self.meant(games) if self.role != "opponent" or g.state == "waiting"]

    def fits_name(self, name: str) -> bool:
        return not self.target or names.same(name, self.target)

    def _fits_target(self, game: Game) -> bool:
        return game.endpoint == self.address or self.fits_name(game.name)

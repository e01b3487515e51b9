"""What a player chooses before a match. The menu needs this, so it loads no network."""

from math import inf
from time import time

from msgspec import Struct
from msgspec.structs import replace

from torosnet.bots.runner.bot import Bot
from torosnet.clock import utc_time
from torosnet.core.crypto import SigningKey
from torosnet.core.names import read_name
from torosnet.core.rules import Rules, SideName, score
from torosnet.engine.config import Scorer, SideConfig
from torosnet.store.data_dir import DataDir
from torosnet.store.local_players import usual_name

# Seconds that the other side may overrun a move: its clock starts a little after ours.
GRACE = 5.0
# Seconds that a bot waits for someone who has gone, unless it is told how long.
BOT_TIMEOUT = 300.0


class Options(Struct, frozen=True, kw_only=True):
    """What every way to play has in common. Most fields are the flags of the same name."""

    name: str | None = None
    # Who plays: the name of one of this computer's players, or else a key. By default, the first.
    player: str | None = None
    key: SigningKey | None = None
    record: str | None = None
    bind: str | None = None
    secret: str | None = None
    bot: Bot | None = None
    seed: int | None = None
    move_time: float | None = None
    timeout: float | None = None
    clock: int | None = None
    team_size: int = 1
    web: bool = False
    # A person is offered a rematch; a program ends with its match.
    rematch: bool = False
    scorer: Scorer = score

    @property
    def patience(self) -> float | None:
        """Seconds to wait for an opponent, a host or a party that has gone. None is for ever."""
        seconds = self.timeout or (BOT_TIMEOUT if self.bot else inf)
        return None if seconds == inf else seconds

    def config(self, side: SideName, rules: Rules | None) -> SideConfig:
        """These options as the engine takes them. A guest may not know the `rules` yet."""
        secret = rules.read(self.secret) if rules and self.secret is not None else self.secret
        return SideConfig(
            side,
            # A stored match or a party may give a name that would be refused if it were typed.
            usual_name() if self.name is None else self.name,
            rules if side == "host" else None,
            clock=self.clock,
            team_size=self.team_size,
            first_secret=secret,
            # A bot's time is kept by whoever runs it.
            our_time=None if self.bot else self.move_time,
            their_time=self.move_time + GRACE if self.move_time else None,
            move_time=self.move_time,
            absence=self.patience,
            offers_rematch=self.rematch and not self.bot,
            is_bot=self.bot is not None,
            utc_time=utc_time,
            unix_time=time,
            scorer=self.scorer,
        )

    def identity(self, data_dir: DataDir) -> tuple[SigningKey, "Options"]:
        """The player's key, and these options with their name, unless one was given."""
        typed = None if self.name is None else read_name(self.name)
        if self.key or self.player is None:
            return self.key or data_dir.key, replace(self, name=typed)
        player = data_dir.local_players.named(self.player)
        return data_dir.local_players.key_of(player), replace(self, name=typed or player.name)

    def player_name(self) -> str:
        return read_name(usual_name() if self.name is None else self.name)

"""A player's choices for a sitting. The front door needs them, so this loads no network."""

from msgspec import Struct

from torosnet.bots import runner
from torosnet.core.rules import Rules, SideName, score
from torosnet.side.setup import Scorer, Setup, read_name
from torosnet.store.home import Home

# The other side's clock starts a little after ours does.
GRACE = 5.0


class Choices(Struct, frozen=True, kw_only=True):
    """What every way to play has in common."""

    name: str | None = None
    record: str | None = None
    bind: str | None = None
    secret: str | None = None
    bot: runner.Bot | None = None
    seed: int | None = None
    move_time: float | None = None
    team_size: int = 1
    # A person is offered a rematch; a program ends with its match.
    rematch: bool = False
    scorer: Scorer = score

    def setup(self, home: Home, side: SideName, rules: Rules | None) -> Setup:
        return Setup(
            side,
            self.name_in(home),
            rules,
            team_size=self.team_size,
            first_secret=rules.read(self.secret)
            if rules and self.secret is not None
            else self.secret,
            # A bot's time is kept by whoever runs it.
            our_time=None if self.bot else self.move_time,
            their_time=self.move_time + GRACE if self.move_time else None,
            offers_rematch=self.rematch and not self.bot,
            scorer=self.scorer,
        )

    def name_in(self, home: Home) -> str:
        return read_name(home.name if self.name is None else self.name)

"""Two bots play a match in this process, through the same Side and referee as on a network."""

from collections import deque
from collections.abc import Callable

from msgspec import Struct, field

from torosnet import actions, clock, events
from torosnet.bots.runner.bot import Bot
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.verdict import Player
from torosnet.engine.config import SideConfig
from torosnet.engine.effects import Notify, Send
from torosnet.engine.side import Side
from torosnet.engine.views import Update
from torosnet.errors import BotError
from torosnet.runtime import bot_player


class Contender(Struct, frozen=True):
    """A bot as one side. `secret` gives its secret for a round, or None to draw one."""

    name: str
    bot: Bot
    secret: Callable[[int], str | None] = lambda round: None
    key: SigningKey = field(default_factory=SigningKey)


def play_out(
    host: Contender,
    guest: Contender,
    rules: Rules,
    move_time: float | None = None,
    on_fault: Callable[[SideName, events.YourTurn, BotError], None] = lambda *_: None,
) -> Referee:
    """Play a whole match. The referee holds its entries and its verdict."""
    contenders: dict[SideName, Contender] = {"host": host, "guest": guest}
    keys = {side: contenders[side].key for side in SIDES}
    sides = {
        side: Side(
            SideConfig(
                side,
                contenders[side].name,
                rules if side == "host" else None,
                utc_time=clock.utc_time,
            ),
            keys[side],
        )
        for side in SIDES
    }
    seats = {side: sides[side].add_seat() for side in SIDES}
    # The effects that are still to be carried out. No clock runs, so the time is always zero.
    pending: deque[tuple[SideName, object]] = deque()

    def queue_effects(side: SideName) -> None:
        pending.extend((side, effect) for effect in sides[side].effects(0))

    def respond(side: SideName, update: Update) -> actions.Action | None:
        if isinstance(update.event, events.NeedSecret):
            return actions.Secret(contenders[side].secret(update.event.round))
        action, fault = bot_player.respond(contenders[side].bot, update, move_time)
        if fault and isinstance(update.event, events.YourTurn):
            on_fault(side, update.event, fault)
        return action

    for side in SIDES:
        sides[side].connected(Player(contenders[OTHER[side]].name, keys[OTHER[side]].public))
        queue_effects(side)
    while pending:
        side, effect = pending.popleft()
        if isinstance(effect, Send):
            sides[OTHER[side]].receive(effect.message, 0)
            queue_effects(OTHER[side])
        elif isinstance(effect, Notify) and (action := respond(side, effect.update)):
            sides[side].act(seats[side], action, 0)
            queue_effects(side)
    return sides["host"].referee

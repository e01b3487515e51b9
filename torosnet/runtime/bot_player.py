"""A bot at a seat: it turns the questions that a side asks into actions."""

import asyncio
from collections.abc import Callable
from functools import partial

from torosnet import actions, events
from torosnet.bots.runner.bot import Bot
from torosnet.engine.machine import SeatedMachine
from torosnet.engine.views import Update, View
from torosnet.errors import BotError
from torosnet.runtime.driver import Driver
from torosnet.threads import in_thread


def respond(
    bot: Bot, update: Update, move_time: float | None
) -> tuple[actions.Action | None, BotError | None]:
    """What the bot does about an update, and its fault if any. On its turn, this blocks."""
    event, view = update.event, update.view
    bot.hear(event)
    if isinstance(event, events.NeedSecret):
        return actions.Secret(), None
    if not isinstance(event, events.YourTurn):
        return actions.Rematch() if "rematch" in view.actions and view.rematch else None, None
    try:
        guess, fault = bot.move(view.board, move_time), None
    except BotError as error:
        guess, fault = None, error
    if view.role == "teammate":
        # It cannot give up, and its team must not wait for its proposal.
        return actions.Propose(guess, event.attempt) if guess else actions.Quit(), fault
    return actions.Guess(guess, event.attempt) if guess else actions.GiveUp(), fault


async def play(
    driver: Driver[SeatedMachine],
    bot: Bot,
    move_time: float | None,
    show: Callable[[events.Error], None],
) -> None:
    """Make a side's moves until play stops. The bot's faults go to `show`."""
    seat = driver.attach_seat(driver.machine.add_seat())
    try:
        async for update in seat.updates():
            responding = partial(respond, bot, update, move_time)
            if isinstance(update.event, events.YourTurn):
                action, fault = await asyncio.wrap_future(in_thread(responding))
            else:
                action, fault = responding()
            if fault:
                show(events.Error.of(fault))
            if action and _is_still_due(action, update, seat.view):
                await seat.act(action)
    finally:
        await asyncio.to_thread(bot.close)


def _is_still_due(action: actions.Action, asked: Update, now: View) -> bool:
    """The match may have moved on while the bot was thinking."""
    rounds = {view.round and view.round.round for view in (asked.view, now)}
    return isinstance(action, actions.Quit) or (action.name in now.actions and len(rounds) == 1)

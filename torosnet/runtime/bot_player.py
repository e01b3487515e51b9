"""A bot, as one more seat at a table."""

import asyncio
from functools import partial

from torosnet import actions, events
from torosnet.bots.runner.bot import Bot
from torosnet.engine.machine import StateMachine
from torosnet.engine.views import Update
from torosnet.errors import BotError
from torosnet.runtime.driver import Driver
from torosnet.runtime.seat import Seat
from torosnet.threads import in_thread


def seat_bot(
    driver: Driver[StateMachine],
    bot: Bot,
    move_time: float | None,
    audience: Driver[StateMachine] | None = None,
) -> None:
    """Let the bot make the table's moves. Its faults are shown at the `audience`'s table."""
    driver.has_bot = True
    driver.tasks.append(partial(play_with, driver, bot, move_time, audience))


async def play_with(
    driver: Driver[StateMachine],
    bot: Bot,
    move_time: float | None,
    audience: Driver[StateMachine] | None = None,
) -> None:
    seat = driver.attach_seat(driver.machine.add_seat())
    try:
        async for update in seat.updates():
            bot.hear(update.event)
            await _respond(seat, update, bot, move_time, audience or driver)
    finally:
        await asyncio.to_thread(bot.close)


async def _respond(
    seat: Seat, update: Update, bot: Bot, move_time: float | None, audience: Driver[StateMachine]
) -> None:
    event = update.event
    if isinstance(event, events.NeedSecret):
        await seat.act(actions.Secret())
    elif "rematch" in seat.view.actions and seat.view.rematch:
        await seat.act(actions.Rematch())
    elif isinstance(event, events.YourTurn):
        try:
            thinking = in_thread(partial(bot.move, update.view.board, move_time))
            guess = await asyncio.wrap_future(thinking)
        except BotError as fault:
            audience.announce(events.Error.of(fault))
            guess = None
        view = seat.view
        if guess and "propose" in view.actions and view.round and view.round.round == event.round:
            play = actions.Guess if "guess" in view.actions else actions.Propose
            await seat.act(play(guess, event.attempt))
        elif not guess and "give_up" in view.actions:
            await seat.act(actions.GiveUp())
        elif not guess and view.role == "teammate":
            # It cannot give up, and its team must not wait for its proposal.
            await seat.act(actions.Quit())

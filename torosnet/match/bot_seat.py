"""A bot, as one more seat at a table."""

import asyncio
from functools import partial

from torosnet.bots.runner import Bot
from torosnet.errors import BotError
from torosnet.match.seat import Seat
from torosnet.match.table import Table
from torosnet.side import actions, events
from torosnet.side.machine import Machine
from torosnet.side.views import Update
from torosnet.threads import in_thread


def seat_bot(
    table: Table[Machine], bot: Bot, move_time: float | None, audience: Table[Machine] | None = None
) -> None:
    """Let the bot make the table's moves. Its faults are shown at the `audience`'s table."""
    table.has_bot = True
    table.errands.append(partial(play_with, table, bot, move_time, audience))


async def play_with(
    table: Table[Machine], bot: Bot, move_time: float | None, audience: Table[Machine] | None = None
) -> None:
    seat = table.seat_at(table.machine.sit())
    try:
        async for update in seat.updates():
            bot.hear(update.event)
            await _respond(seat, update, bot, move_time, audience or table)
    finally:
        await asyncio.to_thread(bot.close)


async def _respond(
    seat: Seat, update: Update, bot: Bot, move_time: float | None, audience: Table[Machine]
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

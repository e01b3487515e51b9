"""A seat for a person, in plain lines. It suits a pipe, a small terminal and a screen reader."""

import asyncio
from collections.abc import Iterator

from torosnet import actions, events
from torosnet.core.rules import SideName
from torosnet.engine.machine import StateMachine
from torosnet.engine.views import Update, View
from torosnet.runtime.driver import Driver
from torosnet.runtime.seat import Seat
from torosnet.ui.lines import commands
from torosnet.ui.lines.command_queue import Command, CommandQueue
from torosnet.ui.lines.stdin import Lines, set_echo
from torosnet.ui.output import say, write
from torosnet.ui.present import messages, situation, verdicts
from torosnet.ui.present.i18n import _


def show(update: Update) -> None:
    """Say what happened, and ask nothing."""
    say(*_lines_for(update))


class Plain:
    def __init__(self, driver: Driver[StateMachine], seat: Seat, lines: Lines | None) -> None:
        self._driver, self._seat, self._lines = driver, seat, lines
        self._queue = CommandQueue(driver, seat, lines or Lines())
        self._is_terminal = lines is not None and lines.is_terminal
        self._prompt: str | None = None
        self._is_masked = False
        self._could_trust = False
        self._status: str | None = None

    async def attend(self) -> None:
        reading = asyncio.create_task(self._read()) if self._lines else None
        try:
            async for update in self._seat.updates():
                self._show(update)
                if self._is_terminal and isinstance(update.event, events.RoundOver):
                    self._queue.forget_moves()
                await self._queue.release()
                self._ask_if_idle()
            if self._seat.view.side in self._seat.view.rematch:
                say(_("{name} has gone.", name=situation.opponent(self._seat.view)))
        finally:
            self._end_prompt()
            self._unmask(discard=True)
            if reading:
                reading.cancel()

    async def _read(self) -> None:
        if not self._is_terminal:
            # Until we sit down, a piped line may be the answer to "which game?".
            seat = self._seat
            await self._driver.until(lambda: seat.view.match or seat.view.team_size > 1)
        await self._queue.read(self._command)

    def _show(self, update: Update) -> None:
        event, view = update.event, update.view
        lines = list(_lines_for(update))
        if isinstance(event, events.MatchStarted) and self._is_terminal and view.side:
            lines.append(_("Type /help at any time."))
        if isinstance(event, events.KeyChanged) and "trust" in view.actions:
            lines.append(_("If it does, /trust accepts the new key. You can play on either way."))
        if self._could_trust and view.match and not view.key_changed:
            lines.append(_("The new key of {name} is accepted.", name=situation.opponent(view)))
        self._could_trust = "trust" in view.actions
        if isinstance(event, events.YourTurn):
            if event.history and view.side:
                lines += _column(view, view.side)
            if view.last_chance:
                lines.append(_("Last attempt to draw."))
            elif view.round_lost:
                lines.append(
                    _("You can no longer win this round. Play on for fun, or type /giveup.")
                )
        if lines:
            self._end_prompt()
            say(*lines)

    def _ask(self) -> None:
        view = self._seat.view
        prompt, status = _prompt_for(view), _status_of(view)
        if prompt != self._prompt:
            self._end_prompt()
        if status and status != self._status and not self._driver.has_bot:
            say(status)
        self._status = status
        if prompt and prompt != self._prompt:
            self._prompt = prompt
            if self._is_terminal and "secret" in view.actions:
                self._is_masked = True
                set_echo(False)
            write(prompt + (" " if self._is_terminal else "\n"))

    def _end_prompt(self, *, was_answered: bool = False) -> None:
        if self._prompt and self._is_terminal and (self._is_masked or not was_answered):
            write("\n")
        self._prompt = None
        # News interrupts the prompt, but the secret stays hidden for as long as it is asked for.
        if was_answered or "secret" not in self._seat.view.actions:
            self._unmask(discard=not was_answered)

    def _unmask(self, *, discard: bool) -> None:
        """A secret that was never entered is discarded, or it would be read as a guess."""
        if self._is_masked:
            self._is_masked = False
            set_echo(True, discard=discard)

    def _command(self, line: str) -> Command | None:
        view, word = self._seat.view, line.strip().casefold()
        self._end_prompt(was_answered=True)
        asyncio.get_running_loop().call_soon(self._ask_if_idle)
        if word in commands.HELP:
            say(*commands.help_lines(has_team=situation.has_team(view)))
        elif word in commands.BOARD:
            say(*_boards(view), *_notes(view))
        elif word in commands.KEY and view.match and view.side:
            say(messages.own_key(view))
        elif word in commands.REVIEW and view.verdict:
            from torosnet.ui.reports import review

            say(*review.lines(view.verdict))
        elif word.startswith("/"):
            return commands.action(line)
        elif "rematch" in view.actions:
            return actions.Rematch() if word in commands.YES else actions.Quit()
        elif word and not any(map(str.isdigit, word)):
            raise commands.not_a_number(has_team=situation.has_team(view))
        elif word or "secret" in view.actions or not self._is_terminal:
            return line
        return None

    def _ask_if_idle(self) -> None:
        if not self._driver.has_more_for(self._seat) and not self._driver.is_finished:
            self._ask()


def _lines_for(update: Update) -> Iterator[str]:
    event, view = update.event, update.view
    if isinstance(event, events.MatchStarted | events.RoundOver | events.MatchOver):
        yield ""
    yield from messages.news(event, view)
    if isinstance(event, events.MatchStarted) and view.role != "spectator":
        yield from _boards(view)
    if isinstance(event, events.WebOpen):
        from torosnet.ui.web import invitation

        yield from invitation.lines(event)
    if isinstance(event, events.MatchOver):
        if sum(view.tally.values()) > 1:
            yield messages.tally(view)
        if event.record:
            yield _("The record is in {path}", path=event.record)


def _boards(view: View) -> Iterator[str]:
    for side in situation.sides(view):
        yield from _column(view, side)


def _column(view: View, side: SideName) -> Iterator[str]:
    if view.round and (attempts := view.round.hand(side).attempts):
        name = verdicts.names(view.players)[side]
        yield _("Your attempts:") if side == view.side else _("Attempts of {name}:", name=name)
        yield from (f"{n:>4}   {each.guess}   {each.answer}" for n, each in enumerate(attempts, 1))


def _notes(view: View) -> Iterator[str]:
    marks = {(note.digit, note.place): commands.MARK_SIGNS[note.mark] for note in view.notes}
    if marks and view.rules:
        yield _("Notes:")
        for digit in sorted({digit for digit, _place in marks}):
            row = (marks.get((digit, place + 1), ".") for place in range(view.rules.digits))
            yield f"{digit:>4}   {' '.join(row)}"


def _prompt_for(view: View) -> str | None:
    if "rematch" in view.actions:
        return _("Play again? (y/n, or /review)")
    if not (view.rules and view.round and view.turn):
        return None
    if "secret" in view.actions:
        return _(
            "Round {round}. Your secret, {digits} different digits, unseen (Enter draws one):",
            round=view.round.round,
            digits=view.rules.digits,
        )
    if situation.is_our_guess(view) and situation.is_conferring(view) and "propose" in view.actions:
        return _("Your team's turn. Propose attempt {attempt}:", attempt=view.turn.attempt)
    if "guess" in view.actions:
        return _("Your turn. Attempt {attempt}:", attempt=view.turn.attempt)
    return None


def _status_of(view: View) -> str | None:
    if view.phase == "gathering":
        return _("Waiting for your team. Type /start to go ahead without them.")
    if view.phase == "waiting" and view.side != "host" and not view.team[1:]:
        return _("Looking for the game…")
    if view.side in view.rematch:
        return messages.rematch(view)
    turn = view.turn
    if view.phase != "playing" or not turn or turn.side == view.side or "secret" in view.actions:
        return None
    is_worth_saying = turn.due == "commit" or (turn.due == "guess" and view.side)
    return situation.whose_move(view, verdicts.names(view.players)) if is_worth_saying else None

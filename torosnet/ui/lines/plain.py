"""A seat for a person, in plain lines. It suits a pipe, a small terminal and a screen reader."""

import asyncio
import sys
from collections.abc import Iterable

from torosnet import actions, events
from torosnet.engine.views import Update, View
from torosnet.errors import N_, InputError
from torosnet.runtime.seat import InterfaceSeat
from torosnet.ui import terminal
from torosnet.ui.lines import commands, transcript
from torosnet.ui.lines.command_queue import Command, CommandQueue
from torosnet.ui.lines.stdin import Lines, set_echo
from torosnet.ui.output import say, write
from torosnet.ui.present import paper, rule_words, situation
from torosnet.ui.present.i18n import _
from torosnet.ui.present.presenter import Presenter

# The screen, and the lines that have scrolled off it.
_ERASE_ALL = "\x1b[H\x1b[2J\x1b[3J"


def show(update: Update) -> None:
    """Say what happened, and ask nothing."""
    say(*transcript.news(update))


async def follow(seat: InterfaceSeat, lines: Lines | None) -> None:
    """Play until the seat closes. With no `lines`, nothing is read."""
    await _Dialogue(seat, lines).run()


class _Dialogue:
    """Prints the news, asks what the match needs, and reads the replies."""

    def __init__(self, seat: InterfaceSeat, lines: Lines | None) -> None:
        self._seat, self._lines = seat, lines
        self._presenter = Presenter(seat.view)
        self._queue = CommandQueue(seat, lines or Lines())
        self._is_terminal = lines is not None and lines.is_terminal
        self._prompt: str | None = None
        self._is_masked = False
        self._could_trust = self._is_copying = False
        self._is_name_asked = False
        self._has_shown_private = False
        self._status: str | None = None

    async def run(self) -> None:
        reading = asyncio.create_task(self._read()) if self._lines else None
        try:
            async for update in self._seat.updates():
                self._presenter.hear(update)
                self._show(update)
                if self._is_terminal and isinstance(update.event, events.RoundOver):
                    self._queue.forget_moves()
                await self._queue.release()
                self._ask_if_idle()
            if self._seat.view.side in self._seat.view.rematch and not self._seat.view.has_quit:
                self._presenter.close()
                say(self._presenter.status.text)
        finally:
            self._end_prompt()
            self._unmask(discard=True)
            if reading:
                reading.cancel()

    async def _read(self) -> None:
        if not self._is_terminal:
            # Until a game is joined, a piped line may be the answer to "which game?".
            seat = self._seat
            await self._queue.changes.until(
                lambda: seat.view.match or seat.view.team_size > 1 or self._is_name_asked
            )
        await self._queue.read(self._command)

    def _show(self, update: Update) -> None:
        event, view = update.event, update.view
        lines = list(transcript.news(update))
        if isinstance(event, events.HandOver) and self._has_shown_private:
            self._has_shown_private = False
            if sys.stdout.isatty():
                # A terminal that cannot be erased is scrolled.
                write("\n" * 200 if terminal.is_dumb() else _ERASE_ALL)
        self._has_shown_private |= isinstance(event, events.SecretShown | events.Notes)
        self._is_name_asked |= isinstance(event, events.NameAsked)
        is_start = isinstance(event, events.MatchStarted | events.PuzzleStarted)
        if is_start and self._is_terminal and view.side:
            lines.append(_("Type /help at any time."))
        if isinstance(event, events.KeyChanged) and "trust" in view.actions:
            lines.append(_("If it does, /trust accepts the new key. You can play on either way."))
        if self._could_trust and view.match and not view.key_changed:
            lines.append(_("The new key of {name} is accepted.", name=situation.opponent(view)))
        self._could_trust = "trust" in view.actions
        if isinstance(event, events.Hint) and event.attempts and view.hint == event:
            lines[:0] = transcript.marked_rows(self._presenter.boards[0], view)
        if isinstance(event, events.Notes) and self._is_copying:
            self._is_copying = False
            lines += transcript.notes(view)
        if isinstance(event, events.NeedSecret) and paper.is_thinking(view):
            lines += transcript.board(self._presenter.boards[0], view)
            lines += paper.question(view), paper.advice(view)
        if isinstance(event, events.YourTurn) and not paper.is_paper(view):
            lines += transcript.board(self._presenter.boards[0], view)
            if (status := self._presenter.status).is_warning:
                lines.append(status.text)
            if view.round_lost and "hint" in view.actions:
                lines.append(_("You can still find the secret: type /hint for help, or /giveup."))
            elif view.round_lost and "give_up" in view.actions:
                lines.append(_("Play on for fun, or type /giveup."))
        if lines:
            self._end_prompt()
            say(*lines)

    def _ask(self) -> None:
        view = self._seat.view
        prompt, status = _prompt_for(view), self._presenter.status
        if prompt != self._prompt:
            self._end_prompt()
        # Any other status has been said as news, or is about to be asked as the prompt.
        waiting = status.text if status.tone == "waiting" else None
        if waiting and waiting != self._status and self._seat.plays:
            say(waiting)
            if "start" in view.actions:
                say(_("Type /start to go ahead without them."))
        self._status = waiting
        if prompt and prompt != self._prompt:
            self._prompt = prompt
            if self._is_terminal and "secret" in view.actions:
                self._is_masked = True
                set_echo(False)
            if clock := self._presenter.clock:
                prompt = f"[{clock}] {prompt}"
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
        if word.startswith("/") or word == "?":
            meaning = commands.read(line, commands.AT_A_MATCH)
            self._is_copying |= isinstance(meaning, actions.CopyHint)
            if not isinstance(meaning, str):
                return meaning
            say(*self._lines_for(meaning, view))
        elif "rematch" in view.actions:
            return actions.Rematch() if word in commands.YES else actions.Quit()
        elif paper.attempt_to_answer(view):
            return commands.answer(line) if word else None
        elif word and not any(map(str.isdigit, word)):
            raise commands.not_a_number(view)
        elif word or "secret" in view.actions or not self._is_terminal:
            return line
        return None

    def _lines_for(self, shown: commands.Show, view: View) -> Iterable[str]:
        if shown == "help":
            return commands.help_lines(commands.AT_A_MATCH, view)
        if shown == "board":
            self._has_shown_private |= bool(view.notes)
            return [*transcript.both_boards(view), *transcript.notes(view)]
        if shown == "key" and situation.has_key(view):
            return [situation.own_key(view)]
        if shown == "review" and view.phase == "over" and not paper.is_thinking(view):
            from torosnet.ui.reports import review

            return review.lines(view)
        raise InputError("not_now", N_("There is nothing of that to show now."))

    def _ask_if_idle(self) -> None:
        if not (self._seat.has_unread or self._seat.is_closed):
            self._ask()


def _prompt_for(view: View) -> str | None:
    if "rematch" in view.actions and paper.is_thinking(view):
        return _("Play again? (y/n)")
    if "rematch" in view.actions:
        return _("Play again? (y/n, or /review)")
    if not (view.rules and view.round and view.turn):
        return None
    if paper.attempt_to_answer(view):
        return f"{paper.question(view)} (1T2V):"
    if paper.is_thinking(view):
        return _("Your secret, unseen, or /correct:")
    if paper.is_paper(view) and "secret" in view.actions:
        return _("The secret, {form}, unseen (Enter draws one):", form=rule_words.form(view.rules))
    if "secret" in view.actions:
        return _(
            "Round {round}. Your secret, {form}, unseen (Enter draws one):",
            round=view.round.round,
            form=rule_words.form(view.rules),
        )
    if situation.is_our_guess(view) and situation.is_conferring(view) and "propose" in view.actions:
        return _("Your team's turn. Propose attempt {attempt}:", attempt=view.turn.attempt)
    if view.puzzle and "copy_hint" in view.actions:
        return _("Attempt {attempt}, /hint to go on, or /copy:", attempt=view.turn.attempt)
    if view.puzzle and view.hint and not view.hint.guess:
        return _("Attempt {attempt}, or /hint to go on:", attempt=view.turn.attempt)
    if view.puzzle:
        return _("Attempt {attempt}, or /hint:", attempt=view.turn.attempt)
    if "guess" in view.actions:
        return _("Your turn. Attempt {attempt}:", attempt=view.turn.attempt)
    return None

"""What the presenter gives, written out as lines of text."""

from collections.abc import Iterator

from torosnet import events
from torosnet.engine.views import Update, View
from torosnet.ui.lines import commands
from torosnet.ui.present import boards, ending, messages, name_questions, pegs, puzzles, situation
from torosnet.ui.present.i18n import _
from torosnet.ui.present.notes import NoteGrid

_ENDINGS = events.MatchOver | events.PuzzleOver


def news(update: Update) -> Iterator[str]:
    """What there is to say about one update."""
    event, view = update.event, update.view
    if isinstance(event, events.MatchStarted | events.RoundOver | _ENDINGS):
        yield ""
    if isinstance(event, events.Answer) and situation.is_lesson(view):
        yield puzzles.explanation(view)
    else:
        yield from messages.news(event, view)
    if isinstance(event, events.MatchStarted | events.PuzzleStarted):
        yield from pegs.legend(event.rules)
    if isinstance(event, events.MatchStarted) and view.role != "spectator":
        yield from both_boards(view)
    elif isinstance(event, events.Paused) and situation.is_stopped(view) and not view.in_party:
        yield _("Play goes on when they run: torosnet resume")
    elif isinstance(event, events.RoundOver) and event.decided and "resign" in view.actions:
        yield messages.playing_on(view)
    elif isinstance(event, events.CanClaim):
        yield _("To claim it, type /leave. Or go on waiting.")
    elif isinstance(event, events.WebOpen):
        from torosnet.ui.web import invitation

        yield from invitation.lines(event)
    elif isinstance(event, events.WebJoined):
        from torosnet.ui.web import invitation

        yield invitation.joined(event)
    elif isinstance(event, events.NameAsked | events.NameSettled):
        yield from name_questions.in_lines(event)
    elif isinstance(event, _ENDINGS):
        if view.verdict and (view.verdict.cheater or "answer" in view.verdict.owes.values()):
            yield from both_boards(view)
        yield from farewell(update)


def farewell(update: Update) -> Iterator[str]:
    """At the end: the result, the command that carries on, and where the record is."""
    event, view = update.event, update.view
    if isinstance(event, events.PuzzleOver) and view.puzzle:
        yield puzzles.headline(event, view)
        yield from puzzles.details(event, view)
        return
    assert isinstance(event, events.MatchOver)
    if view.rules and view.rules.rounds > 1 and view.round:
        yield messages.score_of(view)
    if shown := ending.ending(view, event):
        yield from (shown.headline, *shown.details, *shown.remarks)
    match = (event.match or "")[:8]
    if view.in_party:
        if event.resumable and event.reason == "quit":
            yield _("Carry on within a few minutes with: torosnet enter")
    elif view.role == "captain" and event.resumable:
        yield _("Carry on with: torosnet resume {match}", match=match)
    elif view.role == "captain" and {"close", "reveal"} & set(event.owes.values()):
        yield _(
            "If {name} comes back, finish the record with: torosnet resume {match}",
            name=situation.opponent(view),
            match=match,
        )
    if event.record:
        yield _("The record is in {path}", path=event.record)
        if view.role == "captain" and not event.resumable:
            yield _("For a proof to send: torosnet export {match} -o receipt.html", match=match)


def both_boards(view: View) -> Iterator[str]:
    for each in boards.boards(view):
        yield from board(each, view)


def board(shown: boards.BoardView, view: View) -> Iterator[str]:
    def written(guess: str) -> str:
        """Pegs stand beside the digits that are typed for them."""
        has_pegs = view.rules and view.rules.colours
        return f"{guess} {pegs.written(guess, view.rules)}" if has_pegs else guess

    if shown.rows or shown.pending:
        yield f"{shown.title} ({shown.count}):" if shown.count else f"{shown.title}:"
    for row in shown.rows:
        yield f"{row.number:>4}   {written(row.guess)}   {row.answer}   {row.lie or ''}".rstrip()
    if shown.pending:
        yield f"{len(shown.rows) + 1:>4}   {written(shown.pending)}   {shown.result or '…'}"


def marked_rows(shown: boards.BoardView, view: View) -> Iterator[str]:
    """The attempts of which a hint speaks, with brackets round the digits that it is about."""
    for row in (row for row in shown.rows if row.marks):
        symbols = zip(pegs.written(row.guess, view.rules), row.marks, strict=True)
        marked = "".join(f"[{each}]" if mark == "n" else f" {each} " for each, mark in symbols)
        yield f"{row.number:>4}  {marked}  {row.answer}"


def notes(view: View) -> Iterator[str]:
    if view.notes:
        grid = NoteGrid(view)
        yield _("Notes:")
        for digit in sorted({note.digit for note in view.notes}):
            signs = (commands.MARK_SIGNS[grid.mark(digit, place)] for place in grid.places)
            yield f"{digit:>4}   {' '.join(signs)}"

"""What a side keeps beside the record: its pencil notes, the latest chat, and its hints."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from torosnet.actions import Note
from torosnet.core.rules import Rules
from torosnet.errors import N_, InputError
from torosnet.events import Chat


class SideNotes(Struct, frozen=True):
    """The `notes` last for one `round`. The `chat` and the count of `hints` last for the match."""

    round: int = 1
    notes: tuple[Note, ...] = ()
    chat: tuple[Chat, ...] = ()
    hints: int = 0
    # The Unix time since which the opponent has been gone, if they are.
    gone_since: float | None = None

    def notes_in(self, round: int) -> tuple[Note, ...]:
        return self.notes if self.round == round else ()

    def with_notes(self, new: Iterable[Note], rules: Rules, round: int) -> "SideNotes":
        notes = self.notes_in(round)
        for note in new:
            if note.digit not in range(rules.symbols) or not 1 <= note.place <= rules.digits:
                raise InputError(
                    "bad_note",
                    N_("Mark a digit from 0 to {last}, at a place from 1 to {digits}."),
                    last=rules.alphabet[-1],
                    digits=rules.digits,
                )
            kept = [n for n in notes if (n.digit, n.place) != (note.digit, note.place)]
            notes = tuple(kept if note.mark == "none" else [*kept, note])
        return replace(self, round=round, notes=notes)

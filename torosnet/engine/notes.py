"""What a side keeps beside the record: its pencil notes, and the latest chat."""

from msgspec import Struct

from torosnet.actions import Note
from torosnet.core.position import Position
from torosnet.errors import N_, InputError
from torosnet.events import Chat


class SideNotes(Struct, frozen=True):
    """The `notes` last for one `round`. The `chat` lasts for the match."""

    round: int = 1
    notes: tuple[Note, ...] = ()
    chat: tuple[Chat, ...] = ()

    def notes_in(self, round: int) -> tuple[Note, ...]:
        return self.notes if self.round == round else ()

    def with_note(self, note: Note, position: Position) -> "SideNotes":
        round, digits = position.round.round, position.rules.digits
        if note.digit not in range(10) or not 1 <= note.place <= digits:
            raise InputError(
                "bad_note",
                N_("Mark a digit from 0 to 9, at a place from 1 to {digits}."),
                digits=digits,
            )
        kept = [n for n in self.notes_in(round) if (n.digit, n.place) != (note.digit, note.place)]
        return SideNotes(round, tuple(kept if note.mark == "none" else [*kept, note]), self.chat)

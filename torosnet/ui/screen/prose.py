"""Telling a sentence, typed with the chat closed, from keys that are meant."""

from time import monotonic

from textual.events import Key

# Seconds of silence that end a sentence.
PAUSE = 1.5


class Prose:
    """It begins with a letter that is no key, and lasts while the typing does."""

    def __init__(self) -> None:
        self._last_time = float("-inf")

    @property
    def is_flowing(self) -> bool:
        return monotonic() - self._last_time < PAUSE

    def go_on(self) -> None:
        self._last_time = monotonic()

    def takes(self, event: Key, *, has_digits: bool) -> bool:
        """Numbers can still be played, and `c` still opens the chat."""
        if not self.is_flowing or event.key.lower() == "c":
            return False
        if event.key == "enter":
            return not has_digits
        return event.is_printable and not (event.character or "").isdecimal()

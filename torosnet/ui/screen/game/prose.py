"""Telling a sentence, typed with the chat closed, from keys that are meant."""

from collections.abc import Callable
from time import monotonic

from textual.events import Key

# Seconds of silence that end a sentence.
PAUSE = 1.5


class Prose:
    """It shows itself by a letter that is no key, and lasts while the typing does."""

    def __init__(self) -> None:
        self._last_time = self._doubt_time = float("-inf")
        self._take_back: Callable[[], None] | None = None

    @property
    def is_flowing(self) -> bool:
        return monotonic() - self._last_time < PAUSE

    def may_have_begun(self, take_back: Callable[[], None]) -> None:
        """A letter is about to act as a key. If a sentence follows, that is taken back."""
        self._take_back, self._doubt_time = take_back, monotonic()

    def begin(self) -> None:
        self._last_time = monotonic()
        if self._take_back and self._last_time - self._doubt_time < PAUSE:
            self._take_back()
        self._take_back = None

    def takes(self, event: Key, *, has_digits: bool) -> bool:
        """Numbers can still be played."""
        character = event.character or ""
        if not character.isalpha():
            self._take_back = None
        if event.key == "enter":
            is_prose = not has_digits
        else:
            is_prose = event.is_printable and not character.isdecimal()
        is_taken = is_prose and self.is_flowing
        # Whoever has read the hint and keeps pressing c must get the chat in the end.
        if is_taken and character.lower() != "c":
            self._last_time = monotonic()
        return is_taken

"""Finds what a receipt shows its reader that its own records do not bear out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path

from torosnet.core.rules import DIGITS
from torosnet.errors import InputError
from torosnet.store import records
from torosnet.ui.present import i18n, pegs
from torosnet.ui.present.i18n import _
from torosnet.ui.receipt import page
from torosnet.ui.receipt.sentences import WORDS
from torosnet.verifier import files, receipts

# The elements that state results. Each release may word the paragraphs around them differently.
_STATEMENTS = ("h1", "h2", "summary", "caption", "tr")
_LONGEST_QUOTE = 200


def told(receipt: Path) -> Iterator[str]:
    """A warning that quotes the first such line, if there is one."""
    with suppress(InputError):
        theirs = _Lines(receipts.page_in(records.text_of(receipt)))
        with i18n.speaking(theirs.language or i18n.current()):
            ours = map(_core, _Lines(page.of(str(receipt)).decode()).lines)
        # Each search goes on from the last, so the lines must also be in their order.
        if edit := next((line for line in theirs.lines if _core(line) not in ours), None):
            said = _(
                "Warning: {file} shows something that its records do not say.",
                file=files.name_of(receipt),
            )
            yield f"{said} {_(WORDS['page_said'], line=' '.join(edit.split())[:_LONGEST_QUOTE])}"


def _core(line: str) -> str:
    """The part of a line that any release would write alike."""
    plain = re.sub(r"\([^()]*\)", "", line).translate(str.maketrans(pegs.SHAPES, DIGITS))
    return re.sub(r"[\W_]", "", plain)


class _Lines(HTMLParser):
    """A page's language, and the text of each of its statements."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.language: str | None = None
        self.lines: list[str] = []
        self._is_within = False
        self.feed(text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "html" and (language := dict(attrs).get("lang")) in i18n.LANGUAGES:
            self.language = language
        if tag in _STATEMENTS:
            self.lines.append("")
            self._is_within = True
        self.handle_data(" " * (tag in ("td", "th")))

    def handle_endtag(self, tag: str) -> None:
        self._is_within &= tag not in _STATEMENTS

    def handle_data(self, data: str) -> None:
        if self._is_within:
            self.lines[-1] += data

"""The receipts that pages may ask for. Each goes over the page's own link, part by part."""

import asyncio
import html
import re
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from torosnet.errors import TorosnetError
from torosnet.ui.present import i18n
from torosnet.ui.present.i18n import _
from torosnet.waiting import Changes

# All receipts end with the same script. A page asks for that once, by this id.
ENDING = "ending"
# A page may fetch a receipt unasked if its records have at most this many bytes.
SMALL_BYTES = 256 * 1024
# Each part arrives within the page's patience, even on a crowded Wi-Fi.
PART_CHARACTERS = 16 * 1024
_MOST_KEPT = 8


class Wanted(Struct, frozen=True):
    """From the page, which already has `held` characters."""

    id: str
    held: int = 0


class Part(Struct, frozen=True):
    """It takes a page from `start` to `held` characters, unless it tells of a `failure`."""

    download: str
    title: str = ""
    file_name: str = ""
    text: str = ""
    start: int = 0
    held: int = 0
    size: int = 0
    failure: str = ""


class Downloads:
    """A receipt is made when it is first asked for, in the language of whoever asks."""

    def __init__(self) -> None:
        self._sources: dict[str, Path | None] = {ENDING: None}
        self._made: dict[tuple[str, str], asyncio.Task[Part]] = {}
        self._under_way, self._changes, self._is_closed = 0, Changes(), False

    def __contains__(self, id: str) -> bool:
        return id in self._sources and not self._is_closed

    def add(self, id: str, source: Path) -> None:
        self._sources[id] = source

    async def parts(self, wanted: Wanted, language: str) -> AsyncGenerator[Part, None]:
        self._under_way += 1
        try:
            whole = await asyncio.shield(self._making(wanted.id, language))
            if whole.failure:
                self._made.pop((wanted.id, language), None)
                yield whole
            for start in range(max(0, wanted.held), whole.size, PART_CHARACTERS):
                text = whole.text[start : start + PART_CHARACTERS]
                end = start + len(text)
                yield replace(whole, text=text, start=start, held=end)
        finally:
            self._under_way -= 1
            self._changes.notify()

    async def close(self) -> None:
        """Begin no more, and wait for those under way."""
        self._is_closed = True
        await self.finished()

    async def finished(self) -> None:
        """Wait for those under way. One that stops moving ends with its connection."""
        await self._changes.until(lambda: not self._under_way)

    def _making(self, id: str, language: str) -> asyncio.Task[Part]:
        making = self._made.pop((id, language), None)
        if not making:
            making = asyncio.create_task(asyncio.to_thread(_whole, id, self._sources[id], language))
        self._made = dict(list(self._made.items())[-_MOST_KEPT:]) | {(id, language): making}
        return making


def is_small(source: Path) -> bool:
    """For a record, or a party's folder."""
    with suppress(OSError):
        files = source.iterdir() if source.is_dir() else [source]
        return sum(each.stat().st_size for each in files) <= SMALL_BYTES
    return True


def _whole(id: str, source: Path | None, language: str) -> Part:
    from torosnet.ui.receipt import page

    if source is None:
        return Part(id, text=page.ending(), size=len(page.ending()))
    with i18n.speaking(language):
        try:
            ended = time.localtime(source.stat().st_mtime)
            text = page.of(str(source)).decode().removesuffix(page.ending())
        except (OSError, TorosnetError):
            return Part(id, failure=_("The computer cannot read the record, so there is no proof."))
    title = html.unescape(text.partition("<title>")[2].partition("</title>")[0])
    words = "-".join(re.findall(r"\w+", title))[:60]
    return Part(id, title, f"{words}-{time.strftime('%Y-%m-%d-%H%M', ended)}", text, size=len(text))

"""The files that are served: the page, and the receipts, which are made when first asked for."""

import asyncio
import gettext
import json
import re
from pathlib import Path

from torosnet.errors import TorosnetError
from torosnet.net.http import File
from torosnet.ui.present import i18n

FOLDER = Path(__file__).parent / "static"
# Served as one script, in this order, so that the page costs few connections. They share a scope.
SCRIPTS = (
    "dom.js",
    "words.js",
    "drafts_and_settings.js",
    "link.js",
    "outbox.js",
    "effects.js",
    "pegs.js",
    "boards.js",
    "fitting.js",
    "notes.js",
    "chat.js",
    "proof.js",
    "review.js",
    "controls.js",
    "draw.js",
    "party.js",
    "entering.js",
    "taps.js",
    "main.js",
)
STYLES = ("style.css", "party.css")


def load() -> dict[str, File]:
    return {
        "/": File("text/html", (FOLDER / "index.html").read_bytes()),
        "/style.css": File("text/css", b"".join((FOLDER / name).read_bytes() for name in STYLES)),
        "/icon.svg": File("image/svg+xml", (FOLDER / "icon.svg").read_bytes()),
        "/page.js": File("text/javascript", _script().encode()),
    }


def _script() -> str:
    # The computer's language comes first, and is the page's last resort.
    languages = dict.fromkeys((i18n.current(), *i18n.LANGUAGES))
    parts = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    catalogues = json.dumps({language: _sentences(language, parts) for language in languages})
    return f'(() => {{\n"use strict";\nconst CATALOGUES = {catalogues};\n{parts}}})();\n'


def _sentences(language: str, script: str) -> dict[str, str]:
    """Those that the script uses. The computer says the others."""
    translate = gettext.translation("web", i18n.CATALOGUES, [language], fallback=True).gettext
    used = re.findall(r'"((?:[^"\\\n]|\\.)*)"', script)
    return {
        english: translate(english) for english in used if english and translate(english) != english
    }


_KEPT = 8


class Receipts:
    """A receipt is made when it is first asked for, in the language of whoever asks."""

    def __init__(self) -> None:
        self._sources: dict[str, str] = {}
        self._made: dict[tuple[str, str], asyncio.Task[File | None]] = {}

    def add(self, path: str, source: str) -> None:
        self._sources[path] = source

    async def make(self, path: str, accepted: str) -> File | None:
        if not (source := self._sources.get(path)):
            return None
        tags = re.findall(r"(?:^|,)\s*([a-z]+)", accepted.lower())
        language = next((tag for tag in tags if tag in i18n.LANGUAGES), i18n.current())
        if (path, language) not in self._made:
            self._made = dict(list(self._made.items())[-_KEPT:])
            making = asyncio.to_thread(_receipt, source, language)
            self._made[path, language] = asyncio.create_task(making)
        return await asyncio.shield(self._made[path, language])


def _receipt(source: str, language: str) -> File | None:
    from torosnet.ui.receipt import page, script

    try:
        with i18n.speaking(language):
            return File("text/html", page.of(source), f"{script.policy()}; frame-ancestors 'self'")
    except TorosnetError:
        return None

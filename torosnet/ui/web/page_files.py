"""The page's files, as they are served."""

import gettext
import json
import re
from pathlib import Path

from torosnet.net.http import File, Site
from torosnet.net.noise import ServerKey
from torosnet.ui.present import i18n
from torosnet.ui.receipt import script as receipt

FOLDER = Path(__file__).parent / "static"
# Served as one script, in this order, so that the page costs few connections. They share a scope.
SCRIPTS = (
    "dom.js",
    "words.js",
    "drafts_and_settings.js",
    "ciphers.js",
    "noise.js",
    "link.js",
    "outbox.js",
    "effects.js",
    "screen_on.js",
    "pegs.js",
    "boards.js",
    "fitting.js",
    "notes.js",
    "chat.js",
    "downloads.js",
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


def site(key: ServerKey, name: str | None) -> Site:
    """`name` is the computer's `.local` one, if it has any."""
    computer = {"key": key.public.hex(), "name": name}
    files = {
        "/": File("text/html", (FOLDER / "index.html").read_bytes()),
        "/style.css": File("text/css", b"".join((FOLDER / name).read_bytes() for name in STYLES)),
        "/icon.svg": File("image/svg+xml", (FOLDER / "icon.svg").read_bytes()),
        "/page.js": File("text/javascript", _script(computer).encode()),
    }
    # The page shows a receipt in a frame, which inherits this policy.
    script, style = map(receipt.source_for, (receipt.text(), receipt.style()))
    policy = (
        f"default-src 'none'; script-src 'self' {script}; style-src 'self' {style}; "
        "img-src 'self' data:; frame-src blob:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'self'; require-trusted-types-for 'script'"
    )
    return Site(files, policy, key, name)


def _script(computer: object) -> str:
    # The computer's language comes first, and is the page's last resort.
    languages = dict.fromkeys((i18n.current(), *i18n.LANGUAGES))
    ours = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in SCRIPTS)
    catalogues = {language: _sentences(language, ours) for language in languages}
    parts = (
        f"const CATALOGUES = {json.dumps(catalogues)};",
        f"const COMPUTER = {json.dumps(computer)};",
        receipt.module("sha2"),
        ours,
    )
    return '(() => {\n"use strict";\n' + "\n".join(parts) + "})();\n"


def _sentences(language: str, script: str) -> dict[str, str]:
    """Those that the script uses. The computer says the others."""
    translate = gettext.translation("web", i18n.CATALOGUES, [language], fallback=True).gettext
    used = re.findall(r'"((?:[^"\\\n]|\\.)*)"', script)
    return {
        english: translate(english) for english in used if english and translate(english) != english
    }

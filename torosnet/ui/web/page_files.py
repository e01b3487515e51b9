"""Joins the page's files into one, so that a phone needs only one request."""

import gettext
import json
import re
from collections.abc import Iterable
from pathlib import Path
from string import Template
from urllib.parse import quote

from torosnet.net.http import Site
from torosnet.net.noise import ServerKey
from torosnet.ui.present import i18n
from torosnet.ui.receipt import script as receipt

FOLDER = Path(__file__).parent / "static"
# In this order. They share a scope.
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
    "cast.js",
    "street.js",
    "party.js",
    "television.js",
    "remote.js",
    "entering.js",
    "taps.js",
    "main.js",
)
STYLES = ("style.css", "party.css", "television.css")


def site(key: ServerKey, name: str | None) -> Site:
    """`name` is the computer's `.local` one, if it has any."""
    script, style = _script({"key": key.public.hex(), "name": name}), _joined(STYLES)
    icon = f"data:image/svg+xml,{quote(_joined(['icon.svg']))}"
    page = Template(_joined(["index.html"])).substitute(script=script, style=style, icon=icon)
    # The page shows a receipt in a frame, which inherits this policy.
    scripts, styles = (
        " ".join(map(receipt.source_for, inline))
        for inline in ((script, receipt.text()), (style, receipt.style()))
    )
    policy = (
        f"default-src 'none'; script-src {scripts}; style-src {styles}; img-src data:; "
        "frame-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'; "
        "require-trusted-types-for 'script'"
    )
    return Site(page.encode(), policy, key, name)


def _joined(names: Iterable[str]) -> str:
    return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)


def _script(computer: object) -> str:
    # The computer's language comes first, and is the page's last resort.
    languages = dict.fromkeys((i18n.current(), *i18n.LANGUAGES))
    ours = _joined(SCRIPTS)
    catalogues = {language: _sentences(language, ours) for language in languages}
    parts = (
        f"const CATALOGUES = {json.dumps(catalogues)};",
        f"const COMPUTER = {json.dumps(computer)};",
        receipt.module("sha2"),
        ours,
    )
    return receipt.joined(parts)


def _sentences(language: str, script: str) -> dict[str, str]:
    """Those that the script uses. The computer says the others."""
    translate = gettext.translation("web", i18n.CATALOGUES, [language], fallback=True).gettext
    used = re.findall(r'"((?:[^"\\\n]|\\.)*)"', script)
    return {
        english: translate(english) for english in used if english and translate(english) != english
    }

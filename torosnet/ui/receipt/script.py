"""A receipt's one script: the verifier's modules and the page's own code, joined."""

import base64
import hashlib
import json
import re
from functools import cache
from pathlib import Path

from torosnet.core import wordlist
from torosnet.ui.present import i18n, pegs
from torosnet.ui.receipt import sentences

FOLDER = Path(__file__).parent
_VERIFIER = FOLDER.parents[1] / "verifier" / "js"
# Each comes after those that it imports.
_MODULES = (
    *("sha2", "ed25519", "entries", "game", "tree", "reading", "rounds", "closes"),
    *("verdict", "verifier", "standings", "party"),
)


@cache
def text() -> str:
    in_each_language = json.dumps(
        sentences.for_the_script(), ensure_ascii=False, separators=(",", ":")
    )
    parts = [
        f"const LANGUAGES = {json.dumps(list(i18n.LANGUAGES))};",
        f"const SENTENCES = {in_each_language};",
        f'const KEY_WORDS = "{" ".join(wordlist.WORDS)}".split(" ");',
        f'const PEGS = "{pegs.SHAPES}";',
        *(_enclosed((_VERIFIER / f"{name}.mjs").read_text(encoding="utf-8")) for name in _MODULES),
        *((FOLDER / name).read_text(encoding="utf-8") for name in ("telling.js", "main.js")),
    ]
    lines = filter(None, map(_squeezed, "\n".join(parts).split("\n")))
    return '(() => {\n"use strict";\n' + "\n".join(lines) + "\n})();\n"


def policy() -> str:
    """It lets only this script run, and the page make no request."""
    digest = base64.b64encode(hashlib.sha256(text().encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _enclosed(module: str) -> str:
    """A module as a function that gives its exports to the scope around it."""
    names = ", ".join(
        re.findall(r"^export (?:async )?(?:const|class|function\*?) (\w+)", module, re.M)
    )
    body = re.sub(r"^(import .*\n|export )", "", module, flags=re.M)
    return f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();"


def _squeezed(line: str) -> str:
    """Every receipt carries the script, so it leaves out comments and the spaces that it can."""
    if (line := line.strip()).startswith(("//", "/**")):
        return ""
    # A space may matter once a string or a regular expression has begun.
    code, *rest = re.split(r"([\"'`/].*)", line)
    return re.sub(r" ?([=,{}()?:;<>&|]) ?", r"\1", code) + "".join(rest)

"""A receipt's one script: the verifier's modules and the page's own code, joined."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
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
    *("verdict", "verifier", "standings", "race", "party"),
)
# A space may matter in a string or a plain template, and anywhere after a nested template or a
# regular expression has begun.
_SPACED = re.compile(
    r"""[ ]//[ ].*
    | (?P<kept> "(?:[^"\\]|\\.)*" | `(?:[^`$\\]|\$\{[^`{}]*\})*` | ['`/].* )
    | [ ]? (?P<sign> [=,{}()[\]?:;<>&|!*%^] | (?<=[ ])[+/-](?=[ ][\w"(]) ) (?:[ ](?!//))?""",
    re.VERBOSE,
)
# A line end that cannot matter, with any comma or semicolon before a closing bracket.
_LINE_END = re.compile(r"[,;]?\n(?=[})\]])|(?<=[{}(\[,;])\n")
# The brackets round an arrow function's only parameter.
_LONE_PARAMETER = re.compile(r"(?<!\w)\((\w+)\)=>")


@cache
def text() -> str:
    in_each_language = json.dumps(
        sentences.for_the_script(), ensure_ascii=False, separators=(",", ":")
    )
    in_each_language = re.sub(r'(?<=[{,])"(\w+)":', r"\1:", in_each_language)
    parts = [
        f"const LANGUAGES = {json.dumps(list(i18n.LANGUAGES))};",
        f"const SENTENCES = {in_each_language};",
        f'const KEY_WORDS = "{" ".join(wordlist.WORDS)}".split(" ");',
        f'const PEGS = "{pegs.SHAPES}";',
        *map(module, _MODULES),
        *((FOLDER / name).read_text(encoding="utf-8") for name in ("telling.js", "main.js")),
    ]
    return joined(parts)


def joined(parts: Iterable[str]) -> str:
    """Scripts that share a scope, as one that is as small as it can simply be made."""
    lines = filter(None, map(_squeezed, "\n".join(parts).split("\n")))
    script = _LONE_PARAMETER.sub(r"\1=>", _LINE_END.sub("", "\n".join(lines)))
    return '(() => {\n"use strict";\n' + script + "\n})();\n"


@cache
def style() -> str:
    source = (FOLDER / "style.css").read_text(encoding="utf-8")
    return re.sub(r";\s*(?=})|\n *|(?<=[:;,{]) | (?=[{}])", "", source)


def policy() -> str:
    """It lets only this script run, and the page make no request."""
    return (
        f"default-src 'none'; script-src {source_for(text())}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def source_for(inline: str) -> str:
    """How a content security policy allows this inline script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"


def module(name: str) -> str:
    """A module of the verifier, as a function that gives its exports to the scope around it."""
    source = (_VERIFIER / f"{name}.mjs").read_text(encoding="utf-8")
    names = ", ".join(
        re.findall(r"^export (?:async )?(?:const|class|function\*?) (\w+)", source, re.M)
    )
    body = re.sub(r"^(import .*\n|export )", "", source, flags=re.M)
    return f"const {{ {names} }} = (() => {{\n{body}return {{ {names} }};\n}})();"


def _squeezed(line: str) -> str:
    """Without any comment or the spaces that cannot matter, and with `let` for `const`."""
    if (line := line.strip()).startswith(("//", "/**")):
        return ""
    line = re.sub(r"^(for \()?const ", r"\1let ", line)
    return _SPACED.sub(lambda found: found["kept"] or found["sign"] or "", line)

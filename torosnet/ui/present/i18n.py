"""The language in which people are spoken to.

Sentences are written in English, whole, with `{slots}`, and translated by the gettext catalogues
in `torosnet/locale`.
"""

import gettext
import locale
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache

from torosnet.errors import fill

LANGUAGES = ("es", "en")
CATALOGUES = os.path.normpath(os.path.join(__file__, "..", "..", "..", "locale"))
DOMAINS = ("torosnet", "coach", "screen", "web")

# This lists what is unsafe. A list of what is safe would lack characters newer than our Python.
_UNSAFE = (
    # Tag characters are invisible, and belong only in a flag such as Scotland's.
    "(?P<flag>\U0001f3f4[\U000e0030-\U000e007a]{3,7}\U000e007f)|[\U000e0000-\U000e007f]"
    # Direction marks, which some keyboards add unasked.
    "|(?P<mark>[\u061c\u200e\u200f])"
    # Controls, line breaks, direction overrides and isolates, surrogates, and annotations.
    "|[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufff9-\ufffb]"
)

# The language of this process's own player, and another in which one task speaks to a phone.
_own_language = "en"
_other_language: ContextVar[str | None] = ContextVar("language", default=None)


def use(language: str) -> None:
    global _own_language
    _own_language = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use another language inside this block. Other tasks and threads are not affected."""
    token = _other_language.set(language)
    try:
        yield
    finally:
        _other_language.reset(token)


def current() -> str:
    return _other_language.get() or _own_language


def of_locale() -> str:
    """Spanish if the system's locale is; otherwise English."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale "Spanish_Spain" or "es-ES".
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "es" if re.match("(es|spanish)(?![a-z])", name.lower()) else "en"


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    chain = gettext.NullTranslations()
    for domain in DOMAINS:
        chain.add_fallback(gettext.translation(domain, CATALOGUES, [language], fallback=True))
    return chain


def _(template: str, /, **details: object) -> str:
    """A sentence in the player's language. Text from a user or a peer is made harmless."""
    translated = _translated(current(), template)
    return _filled(translated, details) if details else translated


@lru_cache(maxsize=2048)
def _translated(language: str, template: str) -> str:
    return catalogue(language).gettext(template)


def ngettext(one: str, many: str, count: int, /, **details: object) -> str:
    """Like `_`, for a sentence whose form depends on its `{count}`."""
    return _filled(_plural(current(), one, many, count), {"count": count, **details})


@lru_cache(maxsize=2048)
def _plural(language: str, one: str, many: str, count: int) -> str:
    return catalogue(language).ngettext(one, many, count)


def as_text(text: str) -> str:
    """Text from a user or a peer, with nothing left in it that a terminal would obey."""
    return text if text.isprintable() else re.sub(_UNSAFE, _replacement, text)


@lru_cache(maxsize=1024)
def as_name(name: str) -> str:
    """Like `as_text`, but a name that cannot be seen becomes something that can."""
    if not name or (name.isascii() and not name.isspace()):
        return as_text(name)
    from torosnet.core import names  # Slow to load, and `--help` has no need of it.

    return as_text(names.shown(name))


def _replacement(found: re.Match[str]) -> str:
    if found["mark"]:
        return ""
    return found["flag"] or (" " if found[0].isspace() else "\ufffd")


def _filled(template: str, details: dict[str, object]) -> str:
    return _with_texts(template, tuple(details), *map(str, details.values()))


@lru_cache(maxsize=4096)
def _with_texts(template: str, slots: tuple[str, ...], *values: str) -> str:
    texts = dict(zip(slots, map(as_name, values), strict=True))
    for name, text in texts.items():
        # Spanish says "Eva e Inés", but "Eva y Hiedra".
        if f" y {{{name}}}" in template and re.match("h?[ií](?![aeou])", text.lower()):
            template = template.replace(f" y {{{name}}}", f" e {{{name}}}")
    return fill(template, texts)

"""How records are embedded in a receipt's HTML, as section 5.5 of protocol.md specifies."""

import re
from collections.abc import Iterable

from torosnet.core import record

MARK = "torosnet-receipt"
_OPENING = '<script type="text/x-torosnet-record">'
_START = re.compile(rf"\s*<.{{0,1000}}{MARK}", re.DOTALL)
_LOG_OPENING = '<script type="text/x-torosnet-party">'
_LOG = re.compile(rf"{_LOG_OPENING}\n?([^<]*)")
_RECORD = re.compile(rf"{_OPENING}\n?([^<]*)")
# `<` is escaped so that nothing in a record can end its script element. NUL is replaced by U+FFFD
# because a browser would read it as that anyway.
_ESCAPES = str.maketrans({"<": r"\u003c", ">": r"\u003e", "&": r"\u0026", "\0": "\ufffd"})


def element_for(text: str) -> str:
    return f"{_OPENING}\n{text.translate(_ESCAPES)}</script>"


def element_for_log(log: str) -> str:
    return f"{_LOG_OPENING}\n{log.translate(_ESCAPES)}</script>"


def is_receipt(start: str) -> bool:
    return bool(_START.match(start))


def page_in(chunks: Iterable[str]) -> str:
    """The whole text of a receipt. For any other file it is empty, and little is read."""
    kept: list[str] = []
    size = 0
    for chunk in chunks:
        if not kept and not is_receipt(chunk):
            break
        kept.append(chunk)
        if (size := size + len(chunk)) > record.MAX_RECORD_BYTES:
            break
    return "".join(kept)


def records_in(page: str) -> list[str]:
    return _RECORD.findall(page)


def log_in(page: str) -> str | None:
    """The party's log, if the page is an evening's receipt."""
    found = _LOG.search(page)
    return found[1] if found else None

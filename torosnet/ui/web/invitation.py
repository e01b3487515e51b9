"""How a terminal invites a phone: a QR code, and the words that go with it."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from msgspec import Struct
from msgspec.structs import replace

from torosnet.events import WebJoined, WebOpen
from torosnet.party.events import PartyOpen
from torosnet.ui import terminal
from torosnet.ui.present.i18n import _

QUIET_ZONE = 2
# By whether the upper and the lower half are filled, as two bits.
_HALVES = " ▄▀█"
_NEGATIVE = str.maketrans(_HALVES, _HALVES[::-1])
# Themes change the first sixteen colours, but leave these alone.
_BLACK_ON_WHITE = "\x1b[38;5;16;48;5;231m{}\x1b[0m"


class QrCode(Struct, frozen=True):
    """Its width in modules, with its quiet zone, and an SVG path through its dark ones."""

    size: int
    outline: str


class ReceiptCode(QrCode, frozen=True):
    """The QR code of a receipt's address, and what a page needs in order to ask for it."""

    id: str
    is_small: bool


def qr(url: str) -> list[str]:
    """The code in rows of half blocks, with its quiet zone. A filled half is a dark module."""
    rows = list(segno.make_qr(url, error="L").matrix_iter(border=QUIET_ZONE))
    # A code has an odd number of rows.
    rows.append(rows[-1])
    return [
        "".join(_HALVES[2 * upper + lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]


@lru_cache(maxsize=256)
def outline(url: str) -> QrCode:
    code = segno.make_qr(url, error="L")
    rows = ["".join(map(str, row)) for row in code.matrix_iter(border=QUIET_ZONE)]
    lines = (
        f"M{dark.start()} {y}.5h{len(dark[0])}"
        for y, row in enumerate(rows)
        for dark in re.finditer("1+", row)
    )
    return QrCode(len(rows), "".join(lines))


def for_the_remote(event: PartyOpen) -> PartyOpen:
    return replace(event, url=event.remote_url, others=())


def sentences(event: WebOpen | PartyOpen) -> list[str]:
    """The words beside the code."""
    return [_purpose(event), _("Scan the code, or open this address:"), *_addresses(event)]


def lines(event: WebOpen | PartyOpen) -> list[str]:
    """The invitation for standard output, with no code if it cannot be drawn there."""
    if code := _drawn(qr(event.url)):
        return ["", *sentences(event), *code]
    return ["", _purpose(event), _("Open this address in its browser:"), *_addresses(event)]


def joined(event: WebJoined) -> str:
    return {
        "captain": _("Your phone has joined."),
        "teammate": _("A teammate's phone has joined."),
        "spectator": _("The television or phone has joined."),
        "opponent": _("Your opponent's phone has joined."),
    }[event.seat]


def _purpose(event: WebOpen | PartyOpen) -> str:
    if isinstance(event, PartyOpen) and event.url == event.remote_url:
        return _("This code is private. The phone that scans it can run the party, and still play.")
    if isinstance(event, PartyOpen):
        return _("Every phone comes in with this one code.")
    return {
        "captain": _("A phone can take your seat."),
        "teammate": _("A teammate can play from a phone."),
        "spectator": _("A television or a phone can show the match."),
        "opponent": _("Your opponent plays from a phone."),
    }[event.seat]


def _addresses(event: WebOpen | PartyOpen) -> Iterator[str]:
    yield event.url
    if event.others:
        yield _("If that does not open, try:")
        yield from event.others
    if ip_address(urlsplit(event.url).hostname or "").is_loopback:
        yield _("Only this computer can open it. Connect to a network, and give --bind 0.0.0.0.")


def _drawn(code: list[str]) -> list[str]:
    try:
        _HALVES.encode(sys.stdout.encoding or "ascii")
    except UnicodeError:
        return []
    # Without colour the background is unknown. Most are dark, where ink makes the light modules.
    negative = [row.translate(_NEGATIVE) for row in code]
    if not sys.stdout.isatty():
        return negative
    coloured = [_BLACK_ON_WHITE.format(row) for row in code]
    # A line is folded if it is too long, escape codes and all.
    width = shutil.get_terminal_size().columns
    choices = [coloured, negative] if _has_colour() else [negative]
    return next((rows for rows in choices if len(rows[0]) < width), [])


def _has_colour() -> bool:
    is_old_console = sys.platform == "win32" and "WT_SESSION" not in os.environ
    return not (os.environ.get("NO_COLOR") or terminal.is_dumb() or is_old_console)

"""A date as people write it, in Spanish or English."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from torosnet import clock
from torosnet.core import wordlist
from torosnet.errors import N_, InputError

_MONTHS = (
    "january enero", "february febrero", "march marzo", "april abril", "may mayo", "june junio",
    "july julio", "august agosto", "september septiembre setiembre", "october octubre",
    "november noviembre", "december diciembre",
)  # fmt: skip
# Words that stand in a date and add nothing to it.
_FILLER = re.compile(
    "del?|el|of|the|st|nd|rd|th|o|ro|er|(mon|tues|wednes|thurs|fri|satur|sun)day"
    "|lunes|martes|miercoles|jueves|viernes|sabado|domingo"
)


def start_of(day: date) -> str:
    """The midnight at which a day begins here, as a time in UTC. A `datetime` is taken as it is."""
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    # Not every system can convert a time that is long past or far ahead.
    return clock.utc_time(moment.timestamp()) if 1970 < moment.year < 3000 else f"{moment.year:04}"


def read_date(typed: str, today: date | None = None) -> date:
    """The day meant. A month or a year alone means its first day; with no year, the latest one.

    A date and time in ISO 8601, as a record has, gives a `datetime`.
    """
    today = today or date.today()
    if ":" in typed:
        with suppress(ValueError):
            return datetime.fromisoformat(typed.strip())
    text = wordlist.read_code(typed)
    if day := _named_day(text, today):
        return day
    parts = [part for part in re.findall(r"[0-9]+|[^\W\d]+", text) if not _FILLER.fullmatch(part)]
    possible = _readings(parts)
    # With hyphens, a short year may also come first, as in ISO 8601.
    if short := re.fullmatch(r"(\d\d)-(\d\d)-(\d\d)", typed.strip()):
        possible.append((short[1], short[2], short[3]))
    readings = sorted({day for fields in possible if (day := _day(*fields, today))})
    if len(readings) > 1:
        raise InputError(
            "ambiguous_date",
            N_("{date} could be {one} or {other}. Write the one that you mean in that way."),
            date=typed,
            one=readings[0],
            other=readings[1],
        )
    if not readings:
        raise InputError(
            "bad_date",
            N_("{date} is no date. Write it as 2026-12-25, 25/12/2026 or today."),
            date=typed,
        )
    return readings[0]


def _named_day(text: str, today: date) -> date | None:
    named = {
        ("today", "hoy"): today,
        ("yesterday", "ayer"): today - timedelta(1),
        ("this-month", "este-mes"): today.replace(day=1),
        ("this-year", "este-ano"): today.replace(month=1, day=1),
    }
    return next((day for names, day in named.items() if text in names), None)


def _readings(parts: list[str]) -> list[tuple[str, str, str]]:
    """Each way to take the parts as a year, a month and a day. A missing year is empty."""
    if len(parts) == 1 and len(parts[0]) == 8 and parts[0].isdigit():
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    shape = "".join("w" if not p.isdigit() else "y" if len(p) == 4 else "n" for p in parts)
    # The position of the year, the month and the day among the parts, for each possible order.
    orders = {
        "y": ["0--"], "w": ["-0-"], "yn": ["01-"], "ny": ["10-"], "wy": ["10-"],
        "ynn": ["012"], "ywn": ["012"], "nw": ["-10"], "wn": ["-01"], "nn": ["-10", "-01"],
        "nwy": ["210"], "nwn": ["210"], "wny": ["201"], "wnn": ["201"],
        "nny": ["210", "201"], "nnn": ["210", "201"],
    }  # fmt: skip
    found = []
    for order in orders.get(shape, []):
        year, month, day = ("" if at == "-" else parts[int(at)] for at in order)
        found.append((year, month or "1", day or "1"))
    return found


def _day(year: str, month: str, day: str, today: date) -> date | None:
    names = (n for n, both in enumerate(_MONTHS, 1) if re.search(rf"\b{month}", both))
    if len(year) not in (0, 2, 4):
        return None
    with suppress(ValueError, OverflowError):
        number = int(month) if month.isdigit() else next(names, 0) if len(month) > 2 else 0
        if year:
            return date(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
        return date(today.year - ((number, int(day)) > (today.month, today.day)), number, int(day))
    return None

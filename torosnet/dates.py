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
_TIME_OF_DAY = re.compile(
    r"(?:\b(?:at|a las?|las) )?\b(?P<hour>\d+)[:h](?P<minute>\d+)(?::(?P<second>\d+))?"
    r"(?: ?(?:(?P<half>[ap])\.? ?m\b\.?|h\b))?",
    re.IGNORECASE,
)
# For the kinds of a date's parts, the orders in which they may be its year, month and day.
_ORDERS = {
    "year": ["y"],
    "word": ["m"],
    "year number": ["ym"],
    "number year": ["my"],
    "word year": ["my"],
    "number word": ["dm"],
    "word number": ["md"],
    "number number": ["dm", "md"],
    "year number number": ["ymd"],
    "year word number": ["ymd"],
    "number word year": ["dmy"],
    "number word number": ["dmy"],
    "word number year": ["mdy"],
    "word number number": ["mdy"],
    "number number year": ["dmy", "mdy"],
    "number number number": ["dmy", "mdy"],
}


def start_of(day: date) -> str:
    """The midnight at which a day begins here, as a time in UTC. A `datetime` is taken as it is."""
    moment = day if isinstance(day, datetime) else datetime.combine(day, time())
    # Not every system can convert a time that is long past or far ahead.
    return clock.utc_time(moment.timestamp()) if 1970 < moment.year < 3000 else f"{moment.year:04}"


def read_date(typed: str, today: date | None = None, now: time | None = None) -> date:
    """The day meant. A month or a year alone means its first day; with no year, the latest one.

    With a time of day it gives a `datetime`. A time alone is the latest one that has passed.
    """
    today = today or date.today()
    if ":" in typed:
        with suppress(ValueError):
            return datetime.fromisoformat(typed.strip())
    if found := _TIME_OF_DAY.search(typed):
        return _with_time(typed, found, today, now or datetime.now().time())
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
        raise _no_date(typed)
    return readings[0]


def _with_time(typed: str, found: re.Match[str], today: date, now: time) -> datetime:
    hour, half = int(found["hour"]), (found["half"] or "").lower()
    if half and 1 <= hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    try:
        at = time(hour, int(found["minute"]), int(found["second"] or 0))
    except ValueError:
        raise _no_date(typed) from None
    if not (day := f"{typed[: found.start()]} {typed[found.end() :]}".strip(" ,")):
        return datetime.combine(today - timedelta(at > now), at)
    return datetime.combine(read_date(day, today), at)


def _no_date(typed: str) -> InputError:
    said = N_("{date} is no date. Write it as 2026-12-25, 25/12/2026 or today.")
    return InputError("bad_date", said, date=typed)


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
    found = []
    for order in _ORDERS.get(" ".join(map(_kind_of, parts)), ()):
        fields = dict(zip(order, parts, strict=True))
        found.append((fields.get("y", ""), fields.get("m", "1"), fields.get("d", "1")))
    return found


def _kind_of(part: str) -> str:
    if not part.isdigit():
        return "word"
    return "year" if len(part) == 4 else "number"


def _day(year: str, month: str, day: str, today: date) -> date | None:
    if len(year) not in (0, 2, 4):
        return None
    with suppress(ValueError, OverflowError):
        number = _month_number(month)
        if year:
            return date(int(year) + (2000 if len(year) == 2 else 0), number, int(day))
        return date(today.year - ((number, int(day)) > (today.month, today.day)), number, int(day))
    return None


def _month_number(month: str) -> int:
    """A month's name may be shortened to three letters. Any other word is a `ValueError`."""
    if month.isdigit():
        return int(month)
    for number, names in enumerate(_MONTHS, 1):
        if len(month) >= 3 and any(name.startswith(month) for name in names.split()):
            return number
    raise ValueError(month)

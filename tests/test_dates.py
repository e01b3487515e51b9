from datetime import date, datetime, time, timedelta

import pytest

from torosnet.dates import read_date
from torosnet.errors import InputError

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-14", "2026/3/14", "20260314", " 14/03/2026 ", "3/14/2026", "14.3.26", "14-3"),
        *("14 de marzo de 2026", "March 14, 2026", "14th of March", "14 MAR 26", "mar 14"),
        *("１４/３/２０２６", "sábado, 14 de marzo", "Saturday 14 March 2026"),
    ],
)
def test_a_day_is_read_as_people_write_it(typed):
    assert read_date(typed, TODAY) == date(2026, 3, 14)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Hoy", "2026-12-25"),
        ("yesterday", "2026-12-24"),
        ("2026-01-02", "2026-01-02"),
        ("5/5/2026", "2026-05-05"),
        ("2026-11", "2026-11-01"),
        ("noviembre", "2026-11-01"),
        ("2025", "2025-01-01"),
        ("31 dic", "2025-12-31"),
        ("1ro de diciembre", "2026-12-01"),
        ("this month", "2026-12-01"),
        ("este año", "2026-01-01"),
        ("2026-12-25T18:00:00Z", "2026-12-25T18:00:00+00:00"),
        ("2026-12-25 18:00", "2026-12-25T18:00:00"),
    ],
)
def test_words_months_and_years(typed, meant):
    assert read_date(typed, TODAY).isoformat() == meant


@pytest.mark.parametrize(
    ("typed", "days_ago"), [("18:05", 0), ("6:05 pm", 0), ("a las 18:05", 0), ("ayer 18:05", 1)]
)
def test_a_time_of_day_is_no_date(typed, days_ago):
    day = TODAY - timedelta(days_ago)
    assert read_date(typed, TODAY, time(20)) == datetime.combine(day, time(18, 5))


@pytest.mark.parametrize("typed", ["01/02/2026", "1-2-26", "2/1"])
def test_an_ambiguous_date_is_refused_with_both_readings(typed):
    with pytest.raises(InputError, match="2026-01-02 or 2026-02-01"):
        read_date(typed, TODAY)


def test_a_short_year_between_hyphens_may_be_at_either_end():
    with pytest.raises(InputError, match="2025-12-26 or 2026-12-25"):
        read_date("26-12-25", TODAY)


@pytest.mark.parametrize(
    "typed",
    ["", "soon", "31/02/2026", "13/13/2026", "7", "ma", "9" * 5000, "1/1/0000", "25/12/202"],
)
def test_anything_else_is_no_date(typed):
    with pytest.raises(InputError, match="is no date"):
        read_date(typed, TODAY)

from datetime import date

import pytest

from torosnet.dates import read_date
from torosnet.errors import InputError

TODAY = date(2026, 12, 25)


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-14", "2026/3/14", "20260314", " 14/03/2026 ", "3/14/2026", "14.3.26", "14-3"),
        *("14 de marzo de 2026", "March 14, 2026", "14th of March", "14 MAR 26", "mar 14"),
        "１４/３/２０２６",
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
    ],
)
def test_words_months_and_years(typed, meant):
    assert read_date(typed, TODAY).isoformat() == meant


@pytest.mark.parametrize("typed", ["01/02/2026", "1-2-26", "2/1"])
def test_an_ambiguous_date_is_refused_with_both_readings(typed):
    with pytest.raises(InputError, match="2026-01-02 or 2026-02-01"):
        read_date(typed, TODAY)


@pytest.mark.parametrize(
    "typed", ["", "soon", "31/02/2026", "13/13/2026", "7", "ma", "9" * 5000, "1/1/0000"]
)
def test_anything_else_is_no_date(typed):
    with pytest.raises(InputError, match="is no date"):
        read_date(typed, TODAY)

"""What an offer or an accept may say in `ext`, as protocol.md describes it."""

import json

import pytest

from tests.support.forge import Forge
from torosnet import Rules
from torosnet.core import entries, record
from torosnet.core.referee import Referee
from torosnet.core.rules import MASTERMIND

EARLY, LATE = "2026-12-25T18:00:00Z", "2026-12-31T23:59:59Z"


def opened(offer=None, accept=None):
    """A referee with an offer and its accept, each with this `ext`."""
    forge, referee = Forge(offer={"ext": offer} if offer else {}), Referee()
    if accept:
        forge.sign("guest", json.loads(forge.lines.pop())["body"] | {"ext": accept})
    assert record.read_into(referee, [forge.data.decode()]) == []
    return referee


@pytest.mark.parametrize(
    ("offered", "accepted", "date"),
    [(EARLY, LATE, LATE), (LATE, EARLY, LATE), (EARLY, None, EARLY), (None, None, None)],
)
def test_the_date_is_the_later_of_the_two_times(offered, accepted, date):
    assert opened({"time": offered}, accepted and {"time": accepted}).verdict().date == date


@pytest.mark.parametrize("time", [5, "soon", f"{LATE}\n", LATE[:-1], "2026-13-01T00:00:00Z"])
def test_a_time_in_another_form_is_ignored(time):
    assert opened({"time": EARLY}, {"time": time}).verdict().date == EARLY


@pytest.mark.parametrize(
    ("given", "clock"), [(1, 1), (3600, 3600), (0, None), (3601, None), (True, None), ("9", None)]
)
def test_a_clock_is_from_1_to_3600_seconds(given, clock):
    assert opened({"clock": given}).offer.clock == clock


def test_with_no_ext_there_is_no_clock_bot_or_party():
    referee = opened()
    assert (referee.offer.clock, referee.bots, referee.offer.is_for("p", 1)) == (None, set(), False)
    assert Referee().offer is None


def test_a_flag_counts_only_if_it_is_true():
    assert opened({"bot": True}, {"bot": 1}).bots == {"host"}
    assert opened({"other": True}, {"bot": True}).bots == {"guest"}
    assert opened({"colours": True, "hints": 1}).rules == Rules(colours=True)
    assert opened({"colours": False, "hints": True}).rules == Rules(hints=True)


def test_an_offer_is_for_one_pairing_of_one_party():
    offer = opened({"party": "p", "pairing": 1}).offer
    assert [offer.is_for("p", 1), offer.is_for("p", 2), offer.is_for("q", 1)] == [1, 0, 0]
    assert not opened({"party": "p", "pairing": True}).offer.is_for("p", 1)


def test_rules_are_split_between_the_five_and_ext():
    assert entries.SignedRules.of(Rules(5, 3)) == entries.SignedRules(5, 3, "alternate", 50, True)
    assert entries.house_rules(Rules(5, 3)) == {}
    assert entries.house_rules(MASTERMIND) == {"repeats": True, "symbols": 6, "colours": True}

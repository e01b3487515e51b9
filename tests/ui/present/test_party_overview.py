"""What a party's overview explains."""

from torosnet.core.rules import Rules
from torosnet.party.views import MemberRow, PartyView
from torosnet.ui.present.party import overview


def shown(phase, *rows):
    return overview(PartyView("casa", phase, Rules(), None, 0, None, None, rows, (), (), (), ()))


def test_a_tie_that_attempts_broke_is_explained():
    ana = MemberRow(1, "Ana", "waiting", rank=1, points=2)
    assert "fewer attempts" in shown("over", ana, MemberRow(2, "Eva", "waiting", 2, 2)).footnote
    assert shown("over", ana, MemberRow(2, "Eva", "waiting", 1, 2)).footnote == ""
    assert shown("over", ana, MemberRow(2, "Eva", "waiting", 2, 0)).footnote == ""


def test_a_head_start_is_marked_with_its_size():
    party = shown(
        "gathering", MemberRow(1, "Ana", "waiting", head_start=2), MemberRow(2, "Eva", "waiting")
    )
    assert [(row.who.name, row.mark) for row in party.table] == [("Ana", "+2"), ("Eva", "")]
    assert party.footnote == "+ marks a head start, in attempts."


def test_a_party_with_no_match_under_way_says_what_it_waits_for():
    party = shown("playing", MemberRow(1, "Ana", "waiting"), MemberRow(2, "Eva", "absent"))
    assert party.status == "Waiting for someone to come back."
    assert party.next == ["If nobody comes back within five minutes, the party ends."]

"""The presenter, on the seats of real matches."""

from typing import get_args

import pytest
from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.engine.views import Update, View
from torosnet.modes.demo import lying_once
from torosnet.ui.present import controls, conversation, situation
from torosnet.ui.present.conversation import notices
from torosnet.ui.present.notes import NoteGrid
from torosnet.ui.present.presenter import Presenter


class Follower:
    def __init__(self, user, teammate=None):
        self.seat = user.session.add_seat(teammate)
        self.presenter, self._updates = Presenter(self.seat.view), self.seat.updates()

    async def catch_up(self):
        """Gives the notices that are shown meanwhile."""
        said = []
        while self.seat.has_unread:
            update = await anext(self._updates)
            said += [each.text for each in notices(update, self.presenter.view) if each.is_shown]
            self.presenter.hear(update)
        return said


def test_every_action_but_the_chat_and_the_notes_has_a_button_or_enters_the_draft():
    names = {kind.__struct_config__.tag for kind in get_args(actions.Action)}
    # A question about a name brings its own buttons.
    names -= {"allow", "deny"}
    typed = {"secret", "guess", "propose", "answer", "chat"}
    assert names - set(controls.BUTTONS) == {*typed, "note", "correct"}


@pytest.mark.parametrize("place", [None, 1, 3])
@pytest.mark.parametrize("mark", get_args(actions.Mark))
def test_a_cycle_of_notes_is_what_repeated_taps_give(place, mark):
    grid = NoteGrid(View("captain", "ana", rules=Rules(), notes=(actions.Note(7, 1, mark),)))
    cycle = grid.cycle(7, place)
    for expected in cycle * 2:
        grid.apply(grid.changed(7, place))
        assert grid.mark(7, place or 4) == expected


async def test_the_results_of_earlier_rounds_are_kept(sessions):
    host, guest = await sessions.under_way(rules=Rules(rounds=3))
    ana = Follower(host)
    await guest.guess("4271")
    await host.guess("9305")
    for user, secret in ((host, "1234"), (guest, "5678")):
        await user.expect(events.NeedSecret, round=2)
        await user.seat.act(actions.Secret(secret))
    await host.guess("5678")
    await guest.expect(events.YourTurn, round=2)
    await guest.seat.act(actions.GiveUp())
    await host.expect(events.NeedSecret, round=3)
    await ana.catch_up()
    assert ana.presenter.earlier_rounds(9) == ["Round 1 is a draw."]
    await host.seat.act(actions.Secret())
    await ana.catch_up()
    results = ["Round 1 is a draw.", "ana wins round 2, with 1 attempt."]
    assert ana.presenter.earlier_rounds(9) == results
    assert ana.presenter.earlier_rounds(1) == results[1:]
    another = replace(host.view, match="another", previous=None)
    ana.presenter.hear(Update(events.Changed(), another))
    assert ana.presenter.earlier_rounds(9) == []


async def test_a_team_is_told_who_comes_goes_and_speaks(sessions):
    host = await sessions.host(team_size=3)
    ana = Follower(host)
    luis = Follower(host, Player("luis", "phone 1"))
    await luis.seat.act(actions.Chat("hola", "team"))
    await ana.seat.act(actions.Chat("buenas", "team"))
    host.session.remove_seat(luis.seat)
    assert await ana.catch_up() == [
        "luis has joined your team.",
        "luis, to the team: hola",
        "luis is no longer connected.",
    ]
    assert list(ana.presenter.chat.values()) == [
        conversation.ChatLine("luis, to the team", "hola", is_mine=False, is_for_team=True),
        conversation.ChatLine("ana, to the team", "buenas", is_mine=True, is_for_team=True),
    ]


async def test_a_lone_players_proposal_is_a_pending_row(sessions):
    host, _ = await sessions.under_way()
    await host.seat.act(actions.Propose("1234"))
    assert Presenter(host.view).boards[0].pending == "1234"
    assert conversation.proposals(host.view) == []


async def test_a_guess_that_awaits_its_answer_counts_as_an_attempt(sessions):
    _, guest = await sessions.under_way()
    assert situation.next_attempt(guest.view) == 1
    await guest.guess("1234")
    assert (guest.view.round.guest.attempts, situation.next_attempt(guest.view)) == ((), 2)


async def test_a_liar_who_won_on_the_board_does_not_lead_in_the_header(sessions):
    host = await sessions.host(secret="4271")
    guest = sessions.join(host.address, secret="9305", scorer=lying_once())
    await guest.guess("4271")
    await host.guess("1234")
    await host.expect(events.YourTurn, attempt=2)
    await host.seat.act(actions.GiveUp())
    await host.verdict()
    presenter = Presenter(host.view)
    assert [(each.name, each.points) for each in presenter.header.scores] == [
        ("ana", "✓"),
        ("eva", "✗"),
    ]
    assert presenter.ending.title == "You won!"
    assert presenter.boards[0].rows[0].lie == "Lie: it was 0T1V"


def test_chat_outlasts_the_few_lines_that_a_view_holds():
    lines = [events.Chat("eva", "guest", "all", str(number // 2)) for number in range(130)]
    presenter = Presenter(View("captain", "ana"))
    for count in range(1, 131):
        for _ in range(2):
            presenter.see(View("captain", "ana", chat=tuple(lines[:count][-10:])))
    shown = {number: line.text for number, line in presenter.chat.items()}
    assert shown == {number: str(number // 2) for number in range(30, 130)}


async def test_the_limit_of_attempts_shows_from_the_first(sessions):
    host = await sessions.host(rules=Rules(max_attempts=12), secret="4271")
    sessions.join(host.address, secret="9305")
    await host.expect(events.MatchStarted)
    assert [board.count for board in Presenter(host.view).boards] == ["0 of 12"] * 2

"""A team's results in the history and the standings of its members."""

from itertools import permutations

import pytest

from torosnet import actions, events
from torosnet.core.standings import Tally, rank, shared
from torosnet.core.verdict import Player
from torosnet.errors import InputError
from torosnet.store.repair import repair
from torosnet.ui.reports import history
from torosnet.verifier.standings import report


def results(table):
    return {row.name: (row.wins, row.losses) for row in table}


def history_of(data_dir, name=None):
    matches = data_dir.matches_of(data_dir.local_players.named(name)).recent()
    return [history.outcome(data_dir, each) for each in matches]


async def with_a_teammate(sessions, **options):
    ana = await sessions.host(team_size=2, secret="4271", **options)
    opened = await ana.expect(events.TeamOpen)
    leo = sessions.team(opened, "leo")
    await ana.expect(events.Team)
    eva = sessions.join(ana.address, secret="9305", **options)
    await eva.guess("1234")
    await leo.expect(events.YourTurn)
    return ana, leo, eva, opened


@pytest.mark.parametrize("wins", [True, False])
async def test_members_have_their_sides_result_and_the_opponent_has_it_once(
    sessions, monkeypatch, wins
):
    host, guest = await sessions.under_way()
    await (guest if wins else host).act(actions.Resign())
    match = (await host.verdict()).match
    home = sessions.data_dir("ana")
    bea = Player("Bea", home.local_players.key_of(home.local_players.named("Bea")).public)
    assert history_of(home, "Bea") == []
    for _again in range(2):
        home.members.add(match, home.key.public, [bea, Player("ana", home.key.public)])

    ours = (int(wins), int(not wins))
    monkeypatch.setenv("TOROSNET_HOME", str(home.path))
    table = home.tallies.table()
    assert table == report([]).table
    assert results(table) == {"ana": ours, "Bea": ours, "eva": ours[::-1]}
    ratings = {row.name: row.rating for row in table}
    assert ratings["Bea"] == ratings["ana"] != ratings["eva"]
    assert home.tallies.table("2999") == []
    assert set(results(report([str(home.records)]).table)) == {"ana", "eva"}
    career = home.tallies.career(bea.key)
    assert (career.streak, [(t.wins, t.losses) for t in career.opponents]) == (ours[0], [ours])
    result = "ana beat eva." if wins else "eva beat ana."
    assert history_of(home, "Bea") == history_of(home) == [f"{result} With ana: Bea."]
    assert history_of(home, "Luis") == []


async def test_a_teammates_win_is_kept_on_their_own_computer_even_if_the_database_is_lost(sessions):
    _ana, leo, eva, _opened = await with_a_teammate(sessions)
    await eva.act(actions.Resign())
    await leo.verdict()
    home = sessions.data_dir("leo")
    for _before_and_after in range(2):
        assert history_of(home) == ["ana beat eva. With ana: leo."]
        assert results(home.tallies.table()) == {"ana": (1, 0), "leo": (1, 0), "eva": (0, 1)}
        assert [each.standing for each in home.matches.recent()] == ["done"]
        with pytest.raises(InputError, match="Only its captain"):
            home.key_to_play(home.matches.recent()[0], "host")
        home.close()
        home.database_path.write_bytes(b"lost")
        repair(home)


async def test_a_match_that_only_stopped_gives_a_teammate_nothing_yet(sessions):
    ana, leo, _eva, _opened = await with_a_teammate(sessions)
    await ana.stop()
    await leo.verdict()
    assert history_of(sessions.data_dir("leo")) == []


async def test_whoever_comes_after_the_end_has_no_share_in_it(sessions):
    ana, leo, eva, opened = await with_a_teammate(sessions, rematch=True)
    await eva.act(actions.Resign())
    await leo.expect(events.MatchOver)
    await leo.stop()
    await ana.expect(events.Team, members=("ana",))
    for who, count in (("sol", 0), ("leo", 1)):
        late = sessions.team(opened, who)
        await late.expect(events.MatchOver)
        assert len(history_of(sessions.data_dir(who))) == count
        await late.stop()
        await ana.expect(events.Team, members=("ana",))


@pytest.mark.parametrize("keys", ["".join(each) for each in permutations("abc")])
def test_a_member_is_rated_as_the_captain_is_and_moves_nobody_elses_rating(keys):
    captain, member, rival = keys
    won = Tally(captain, rival, "", "", wins=5, losses=1)
    sides = [won, Tally(rival, captain, "", "", wins=1, losses=5)]
    alone = {row.key: row.rating for row in rank(sides)}
    together = rank([*sides, *shared(won, [Player("", member)])])
    assert {row.key: row.rating for row in together} == alone | {member: alone[captain]}

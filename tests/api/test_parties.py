"""Parties from Python, and what `enter --json` says of one."""

import asyncio
import os

import pytest

import torosnet
from tests.support.parties import address_of, changed_program, open_party
from torosnet import Rules, actions, events, party_actions, party_events

pytestmark = pytest.mark.system

LOCAL = {"bind": "127.0.0.1"}
HOSTING = {"port": 0, "name": "Casa", **LOCAL}


def first_fit(board):
    return board.candidates[0]


async def next_of(party, kind):
    return await anext(each async for each in party.events() if isinstance(each, kind))


async def address(party):
    return f"127.0.0.1:{(await next_of(party, party_events.PartyOpen)).port}"


def figures(rows):
    names = ("rank", "name", "points", "wins", "draws", "losses", "attempts", "heats")
    return [[getattr(row, name) for name in names] for row in rows]


async def test_a_race_of_bots_ends_with_the_table_of_its_folder(tmp_path, capfd, caplog):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "gone.py").write_text("import os\ndef play(board):\n    os._exit(1)\n")
    (tmp_path / "class" / "luz.py").write_text("def jugar(board): ...\n")
    bots = ["Ana=hard", tmp_path / "class"]
    async with torosnet.host_party(race=2, bots=bots, players=2, **HOSTING) as party:
        heard = [event async for event in party.events()]
        over = await party.result()
    assert (heard[0].url.startswith("http://127.0.0.1:"), heard[-1]) == (True, over)
    assert [row.name for row in over.standings] == ["Ana", "gone"]
    assert over.standings[1].heats == (13, 13)
    assert list(over.standings) == torosnet.standings(over.folder)
    assert "luz did not load" in caplog.text
    assert capfd.readouterr() == ("", "")


async def test_the_rules_of_a_race_are_played_as_they_are_given(tmp_path):
    (gone := tmp_path / "gone.py").write_text("import os\ndef play(board):\n    os._exit(1)\n")
    async with torosnet.host_party(Rules(max_attempts=50), bots=gone, **HOSTING) as party:
        await party.act(party_actions.Format(race=1))
        await party.act({"do": "start"})
        assert (await party.result()).standings[0].heats == (51,)
    async with torosnet.host_party(Rules(), race=1, bots=gone, players=1, **HOSTING) as party:
        assert (await party.result()).standings[0].heats == (51,)


async def test_a_refused_action_is_an_event_and_a_party_that_is_left_is_kept():
    async with torosnet.host_party(bots="easy", **HOSTING) as party:
        for refused in (party_actions.Remove("nobody"), party_actions.AddTime(0), {"do": "dance"}):
            await party.act(refused)
        codes = [(await next_of(party, events.Error)).code for _ in range(3)]
        assert codes[1:] == ["bad_command", "unknown_command"]
        await party.act(party_actions.Rename("easy", "Eva"))
    with pytest.raises(torosnet.NoGameError, match="before the party was over"):
        await party.result()
    async with torosnet.host_party(bots="hard", **HOSTING) as party:
        assert (await next_of(party, party_events.PartyOpen)).resumed
        await party.act(actions.Start())
        assert {row.name for row in (await party.result()).standings} == {"Eva", "hard"}


@pytest.mark.slow
@pytest.mark.parametrize("race", [None, 1])
async def test_a_seat_a_strategy_and_play_enter_and_get_the_organisers_table(race):
    async def by_hand(where):
        async with torosnet.enter(where, player="Ana", **LOCAL) as party:
            verdicts = []
            async for seat in party.matches():
                async for update in seat.updates():
                    if isinstance(update.event, events.NeedSecret):
                        await seat.act(actions.Secret())
                    elif isinstance(update.event, events.YourTurn):
                        await seat.act(actions.Guess(first_fit(update.view.board)))
                verdicts.append((await seat.result()).verdict)
            assert verdicts == ["verified"] * (1 if race else 2)
            assert party.table.standings == (await party.result()).standings
            return await party.result()

    async def by_strategy(where):
        async with torosnet.enter(where, player="Bea", strategy=first_fit, **LOCAL) as party:
            return await party.result()

    heard = []
    async with torosnet.host_party(Rules(3), race=race, players=3, **HOSTING) as party:
        where = await address(party)
        blocking = {"enter": where, "player": "Cid", "on_event": heard.append, **LOCAL}
        tables = await asyncio.gather(
            by_hand(where),
            by_strategy(where),
            asyncio.to_thread(torosnet.play, first_fit, **blocking),
        )
        rows = (await party.result()).standings
    assert [figures(table.standings) for table in tables] == [figures(rows)] * 3
    ranks = {row.name: row.rank for row in rows}
    assert [table.rank for table in tables] == [ranks["Ana"], ranks["Bea"], ranks["Cid"]]
    assert heard[-1] == tables[2]
    assert sum(isinstance(each, events.MatchOver) for each in heard) == (1 if race else 2)


async def test_a_member_takes_a_break_and_leaves_with_the_block():
    async with torosnet.host_party(**HOSTING) as party:
        async with torosnet.enter(await address(party), player="Ana", **LOCAL) as ana:
            await next_of(party, party_events.Entered)
            await ana.act(party_actions.Away())
            assert (await next_of(party, party_events.PlayerChanged)).status == "away"
            with pytest.raises(torosnet.InputError):
                await ana.act(party_actions.End())
        assert (await next_of(party, party_events.PlayerChanged)).status == "left"


def test_a_party_that_is_not_found_is_an_error():
    with pytest.raises(torosnet.NoGameError, match="No game was found"):
        torosnet.play(first_fit, enter="127.0.0.1:1", wait=0.1, **LOCAL)


@pytest.mark.slow
def test_parties_finds_a_party_and_games_does_not(peers):
    name = f"casa {os.getpid()}"
    _, opened = open_party(peers, who=name)
    for wait in (1.5, 5, 20):
        if found := [each for each in torosnet.parties(wait=wait, **LOCAL) if each.name == name]:
            break
    assert [each.address for each in found] == [address_of(opened)]
    assert name not in [each.name for each in torosnet.games(**LOCAL)]


@pytest.mark.slow
@pytest.mark.parametrize("in_a_match", [False, True])
def test_a_member_whose_party_is_killed_stops(peers, in_a_match):
    party, opened = open_party(peers, "--add-bot", "easy", "--players", 2 if in_a_match else 3)
    ana = peers.start("ana", "enter", address_of(opened), "--timeout", 1)
    ana.expect("need_secret") if in_a_match else party.expect("entered", name="ana")
    if not in_a_match:
        ana.send("away")
        party.expect("player_changed")
    party.kill()
    assert (ana.finish(), ana.named("error")[-1]["code"]) == (3, "gone")
    assert (len(ana.named("match_over")), ana.named("party_over")) == (in_a_match, [])


WITHHOLDS = """
from torosnet.engine.match_state import MatchState
move = MatchState._make_our_move
MatchState._make_our_move = lambda self: (
    getattr(self.signer.our_turn, "due", None) != "answer" and move(self)
)
"""
IMPATIENT = "from torosnet.engine import match_state; match_state.ANSWER_TIME = 0.1"


@pytest.mark.slow
def test_a_withheld_answer_gives_one_match_over_and_then_the_end(peers):
    party, opened = open_party(peers, "--players", 2)
    call = ("enter", address_of(opened), "--bot", "easy")
    with (
        changed_program(peers, WITHHOLDS, "mute", *call),
        changed_program(peers, IMPATIENT, "ana", *call, "--move-time", "1") as ana,
    ):
        party.expect("held_up", name="mute", cause="answer")
        party.send("walkover", player="ana")
        assert ana.finish() == 0
    assert len(ana.named("match_over")) == 1
    assert [each["event"] for each in ana.events[-2:]] == ["table", "party_over"]
    assert (ana.events[-1]["rank"], ana.events[-1]["standings"][0]["name"]) == (1, "ana")


@pytest.mark.slow
def test_a_program_is_told_when_a_computer_goes_and_comes_back(peers):
    party, opened = open_party(peers)
    ana = peers.start("ana", "enter", address_of(opened))
    party.expect("entered")
    ana.kill()
    party.expect("connection", name="ana", connected=False)
    ana = peers.start("ana", "enter", address_of(opened))
    party.expect("connection", name="ana", connected=True)
    party.send("quit")
    assert (party.finish(), len(party.named("connection"))) == (3, 2)
    ana.send("quit")
    assert ana.finish() == 3


async def test_a_party_is_hosted_in_teams():
    async with torosnet.host_party(team_size=2, **HOSTING) as party:
        await party.act(party_actions.SetDoor("locked"))
        assert (await next_of(party, party_events.DoorChanged)).door == "locked"
    with pytest.raises(torosnet.InputError, match="unfinished"):
        async with torosnet.host_party(team_size=3, **HOSTING):
            pass

"""Teams on one computer: who is in which, and that nothing of one reaches another."""

import asyncio
import json
import random
from contextlib import AsyncExitStack

import pytest

from tests.party.test_race import OPENED
from tests.support.misbehaviour import KEYS
from tests.support.parties import ScriptedPhone, checked_table, open_party
from torosnet.actions import Start
from torosnet.errors import TorosnetError
from torosnet.party import actions, log, stored
from torosnet.party.machine import PartyConfig, PartyMachine, SaveLines
from torosnet.party.state import Party
from torosnet.party.teams import name_of


class Room:
    """A party of teams. Each person's key is made of their name."""

    def __init__(self, names, size=2):
        end = log.Log()
        self.lines = end.sign(OPENED, KEYS["Casa"]) + end.sign(log.InTeams(size), KEYS["Casa"])
        party = stored.read_log(self.lines.decode()).party
        self.machine, self.now = PartyMachine(PartyConfig(KEYS["Casa"]), party, end), 0
        self.come(*names)

    @property
    def party(self) -> Party:
        return self.machine.party

    @property
    def teams(self):
        return sorted(sorted(p.name for p in self.party.people_of(k)) for k in self.party.members)

    def come(self, *names):
        for name in names:
            self.machine.arrive(key_of(name), name, "phone")
        self.do()

    def do(self, *wanted, seconds=0):
        for action in wanted:
            self.machine.act(action)
        self.now += seconds
        saved = (each for each in self.machine.effects(self.now) if isinstance(each, SaveLines))
        self.lines += b"".join(each.lines for each in saved)
        return self

    def refusal(self, action):
        with pytest.raises(TorosnetError) as refused:
            self.do(action)
        return refused.value.code


def key_of(name):
    return name.encode().hex().ljust(64, "0")


def two_against_two():
    chosen = (actions.SetTeam(name, 1 + n // 2) for n, name in enumerate("abcd"))
    return Room("abcd").do(*chosen, Start())


@pytest.mark.parametrize(
    ("count", "size", "sizes"),
    [(2, 3, [1, 1]), (4, 3, [2, 2]), (5, 2, [1, 2, 2]), (6, 3, [3, 3]), (7, 3, [2, 2, 3])],
)
def test_those_who_chose_no_team_are_dealt_evenly(count, size, sizes):
    assert sorted(map(len, Room("abcdefg"[:count], size).do(Start()).teams)) == sizes


def test_a_choice_is_kept_and_a_full_team_takes_nobody_else():
    room = Room("abcd").do(actions.SetTeam("a", 2), actions.SetTeam("d", 2))
    assert room.refusal(actions.SetTeam("b", 2)) == "team_full"
    assert room.refusal(actions.SetTeam("b", 3)) == "no_team"
    assert room.do(Start()).teams == [["a", "d"], ["b", "c"]]
    assert sorted(row.name for row in room.machine.view.rows) == ["a + d", "b + c"]


def test_one_team_cannot_play_a_league_alone():
    room = Room("ab").do(actions.SetTeam("a", 1), actions.SetTeam("b", 1))
    assert room.refusal(Start()) == "too_few"
    assert room.do(actions.Deal(), Start()).teams == [["a"], ["b"]]


def test_nobody_changes_team_once_play_has_started_even_by_leaving():
    room = two_against_two()
    assert room.refusal(actions.SetTeam("a", 2)) == room.refusal(actions.Deal()) == "not_now"
    room.machine.set_status(key_of("a"), "left")
    room.come("e")
    room.machine.set_status(key_of("a"), "in")
    assert room.do().teams == [["a", "b"], ["c", "d"], ["e"]]


def test_a_latecomer_needs_a_yes_and_has_no_seat_in_the_match_under_way():
    room = Room("abc").do(actions.SetTeam("a", 1), actions.SetTeam("b", 1))
    assert not room.machine.asks_at_the_door
    assert room.do(Start()).machine.asks_at_the_door
    room.come("d")
    assert room.teams == [["a", "b"], ["c", "d"]]
    assert [bool(room.machine.place_of(key_of(name)).assignment) for name in "cd"] == [True, False]


def test_a_team_is_there_while_any_of_its_players_is():
    room = two_against_two()
    for name, asleep in (("a", ()), ("b", ("a + b",))):
        room.machine.set_presence(key_of(name), is_here=False)
        assert room.do().machine.view.asleep == asleep
    room.come("e")
    room.do(actions.Remove("c"))
    assert room.party.open
    assert room.do(actions.Remove("d")).party.member_for(key_of("d")).status == "removed"
    assert room.do(actions.Readmit("c")).party.member_for(key_of("c")).status == "in"


def test_one_who_hid_by_leaving_the_lobby_comes_back_to_a_team_of_their_own():
    room = Room("abcx").do(actions.SetTeam("a", 1), actions.SetTeam("b", 1))
    room.machine.set_status(key_of("x"), "left")
    room.do(Start()).machine.set_status(key_of("x"), "in")
    assert room.do().teams == [["a", "b"], ["c"], ["x"]]


@pytest.mark.parametrize("gone", ["c", "cd"])
def test_a_removed_player_keeps_their_place_and_their_team_its_name(gone):
    room = two_against_two()
    room.come("e", "f")
    room.do(*map(actions.Remove, gone)).come("g")
    assert room.teams == [["a", "b"], ["c", "d"], ["e", "f"], ["g"]]
    assert room.party.member_for(key_of("c")).name == "c + d"


def test_a_team_is_not_paired_with_a_player_who_is_on_a_break():
    room = Room("abcd").do(*(actions.SetTeam(name, 1) for name in "ab"))
    room.machine.set_status(key_of("a"), "away")
    room.do(Start())
    assert [bool(room.machine.place_of(key_of(name)).assignment) for name in "ab"] == [False, True]


def test_a_head_start_given_in_the_lobby_goes_to_the_players_team():
    room = Room("abcd").do(actions.HeadStart("c", 2), Start())
    assert stored.read_log(room.lines.decode()).party.teammates[key_of("c")].head_start == 2
    (pairing,) = room.party.open.values()
    side = pairing.side_of(room.party.member_for(key_of("c")).key)
    assert pairing.rules.head_start == (side, 2)


def test_a_long_name_leaves_room_for_the_others():
    room = Room([f"María del Carmen Fernández {n}" for n in (1, 2, 3)], 3)
    name = name_of(list(room.party.teammates.values()))
    assert len(name) <= 40
    assert len(set(name.split(" + "))) == 3


@pytest.mark.parametrize("seed", range(20))
def test_whatever_people_do_the_log_gives_the_same_teams_and_nobody_plays_for_two(seed):
    dice, room, teams_of = random.Random(seed), Room("abc", 2 + seed % 2), {}
    for _ in range(60):
        name, number = dice.choice("abcdefgh"), dice.randrange(4)
        status = dice.choice(["in", "away", "left"])
        step = dice.choice(
            [
                *[lambda: room.come(name)] * 3,  # noqa: B023
                lambda: room.machine.set_status(key_of(name), status),  # noqa: B023
                *(
                    lambda action=action: room.do(action)
                    for action in (
                        *(actions.SetTeam(name, number), actions.Deal(), Start()),
                        *(actions.Remove(name), actions.Readmit(name)),
                    )
                ),
            ]
        )
        try:
            step()
        except TorosnetError:
            continue
        room.do(seconds=1)
        for pairing in room.party.pairings.values():
            for side, keys in pairing.teammates.items():
                assert all(
                    teams_of.setdefault(k, pairing.keys[side]) == pairing.keys[side] for k in keys
                )
    again = stored.read_log(room.lines.decode()).party
    assert (again.teammates, again.members) == (room.party.teammates, room.party.members)


class Listener(ScriptedPhone):
    """It keeps all that it has read."""

    heard = ""

    async def next(self):
        self.heard += json.dumps(state := await super().next())
        return state


async def seated(stack, opened, names):
    phones = [await stack.enter_async_context(Listener(opened["url"], name)) for name in names]
    for number, phone in enumerate(phones):
        await phone.in_the_lobby()
        await phone.send(team=1 + number // 2)
        await phone.until(lambda state: state["team"])
    return phones


async def captain_first(*phones):
    for phone in phones:
        await phone.until(lambda state: state.get("step", {}).get("match"))
    return sorted(phones, key=lambda phone: phone.state["role"])


@pytest.mark.slow
async def test_a_team_confers_in_private_and_goes_on_without_a_locked_phone(peers):
    party, opened = open_party(peers, "--team-size", 2)
    async with AsyncExitStack() as stack:
        television = await stack.enter_async_context(Listener(opened["tv_url"]))
        phones = await seated(stack, opened, ["Ana", "Bea", "Ciro", "Dani"])
        party.send("start")
        (leader, mate), (rival, other) = [await captain_first(*phones[n : n + 2]) for n in (0, 2)]
        await leader.act("secret", secret="4271")
        await rival.act("secret", secret="9305")
        await mate.until(
            lambda state: state["draft"]["is_wanted"] and not state["draft"]["is_secret"]
        )
        await mate.act("chat", text="whispered", to="team")
        await mate.act("propose", guess="8765")
        await leader.until(lambda state: state["proposals"] and "whispered" in leader.heard)

        # With the captain's phone locked, the other leads, and their proposal is the team's.
        await leader.send(hidden=True)
        await mate.until(lambda state: state["role"] == "captain")
        await mate.act("resign")
        table = (await asyncio.to_thread(party.expect, "party_over"))["standings"]
        for page in (rival, other, television):
            await page.until(lambda state: state.get("party", {}).get("podium"))
            assert "whispered" not in page.heard
    assert [(row["name"], row["points"]) for row in table] == [("Ciro + Dani", 2), ("Ana + Bea", 0)]
    assert checked_table(peers, opened["folder"]) == table
    for name in ("Ana", "Dani"):
        assert "Ciro + Dani beat Ana + Bea" in peers.run("casa", "history", "--as", name).stdout


@pytest.mark.slow
async def test_teams_race_and_are_the_same_after_a_kill(peers):
    party, opened = open_party(peers, "--team-size", 2, "--race", 1)
    async with AsyncExitStack() as stack:
        ana, bea, ciro = await seated(stack, opened, ["Ana", "Bea", "Ciro"])
        party.send("start")
        for phone in (ana, bea):
            await phone.until(lambda state: state.get("boards") and state["draft"]["is_wanted"])
        await ana.act("propose", guess="8765")
        await ana.act("chat", text="whispered", to="team")
        await bea.until(lambda state: state["proposals"] and state["chat"])
        await ciro.asked_for("propose")
        assert "8765" not in ciro.heard
        await bea.act("propose", guess="8765")
        await ana.until(lambda state: state["boards"][0]["rows"])
        run = ana.state["run"]
        party.kill()
        party, _ = open_party(peers)
        await ana.until(lambda state: state.get("run") not in (None, run) and state["boards"])
        assert ana.state["boards"][0]["rows"][0]["guess"] == "8765"
        party.send("end")
        table = (await asyncio.to_thread(party.expect, "party_over"))["standings"]
    assert sorted(row["name"] for row in table) == ["Ana + Bea", "Ciro"]

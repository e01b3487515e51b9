"""What a party's web server lets a phone or a television do, whatever it sends."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.parties import ScriptedPhone, address_of, answered, open_party
from torosnet.party.organiser import MAX_IN_A_LEAGUE


def names(state):
    return [row["who"]["name"] for row in state["party"]["table"]]


async def test_a_reload_keeps_the_seat_and_never_enters_a_second_player(peers):
    _, opened = open_party(peers)
    async with ScriptedPhone(opened["url"]) as phone:
        assert await phone.refusal() == "name_needed"
        phone.hello["name"] = "Lucía"
        await phone.in_the_lobby()
        for name in (None, "Lucía", "Otra"):
            await phone.hang_up()
            phone.hello["name"] = name
            assert names(await phone.next()) == ["Lucía"]


async def test_another_browsers_name_needs_the_organisers_yes(peers):
    party, opened = open_party(peers)
    url = opened["url"]
    async with (
        ScriptedPhone(url, "Lucía") as old,
        ScriptedPhone(url, "LUCIA") as stranger,
        ScriptedPhone(url, "lucia") as new,
    ):
        await old.in_the_lobby()
        assert await stranger.refusal() == "name_asked"
        # The organiser's answer is for the browser that asked first.
        assert await new.refusal() == "name_taken"
        party.expect("name_asked", name="Lucía")
        party.send("deny", player="lucía")
        await stranger.until(lambda state: state["refused"] == "name_denied")
        await new.until(lambda state: state["refused"] == "name_asked")
        party.send("allow", player="Lucía")
        assert names(await new.in_the_lobby()) == ["Lucía"]
        assert await old.refusal() == "replaced"
        old.hello["name"] = None
        assert await old.refusal() == "name_needed"


async def test_nothing_that_is_sent_acts_as_the_organiser_or_as_another(peers):
    party, opened = open_party(peers)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["url"], "Eva") as eva,
        ScriptedPhone(opened["tv_url"], "Tele") as television,
        ScriptedPhone(opened["url"][:-1], "Nadie") as stranger,
    ):
        for each in (ana, eva, television):
            await each.in_the_lobby()
        assert await stranger.refusal() == "pin_needed"
        start = {"id": "a", "run": "", "step": {}, "actions": [{"do": "start"}]}
        for each in (eva, television):
            await each.send(do="start")
            await each.send(input=start)
            await each.send(status="removed")
        await television.send(status="left")
        await eva.send(status="away", member=1, player="Ana")
        state = await television.until(lambda state: not state["party"]["table"][1]["is_here"])
        assert [row["remark"] for row in state["party"]["table"]] == ["", "on a break"]
        assert state["party"]["phase"] == "gathering"
    assert party.expect("player_changed")["name"] == "Eva"


@pytest.mark.slow
async def test_no_secret_reaches_the_organiser_the_television_or_the_other_phone(peers):
    party, opened = open_party(peers, "--players", 2, "--digits", 6)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["url"], "Eva") as eva,
        ScriptedPhone(opened["tv_url"]) as television,
    ):
        await ana.in_the_lobby()
        for phone, secret in ((eva, "427105"), (ana, "930586")):
            await phone.asked_for("secret")
            await phone.act("secret", secret=secret)
        await eva.asked_for("propose")
        await eva.act("propose", guess="123456")
        await television.until(lambda state: "123456" in str(state))
        await ana.asked_for("propose")
        party.send("quit")
        assert party.finish() == 3
        assert "427105" not in str([television.state, ana.state, party.events])
        # After a restart, both are back at the same boards with no name and no new address.
        party, _ = open_party(peers)
        ana.hello["name"] = eva.hello["name"] = None
        await ana.hang_up()
        state = await ana.asked_for("propose")
        assert [row["guess"] for row in state["boards"][1]["rows"]] == ["123456"]


@pytest.mark.slow
async def test_the_65th_player_and_a_flood_of_names_are_refused(peers):
    party, opened = open_party(peers)
    async with AsyncExitStack() as stack:

        async def phone(name):
            return await stack.enter_async_context(ScriptedPhone(opened["url"], name))

        crowd = [await phone(f"p{number}") for number in range(MAX_IN_A_LEAGUE)]
        await asyncio.gather(*(each.in_the_lobby() for each in crowd))
        late = await phone("late")
        assert await late.refusal() == "party_full" and "64" in late.state["message"]
        assert len(list((party.home / "players").glob("*.key"))) == MAX_IN_A_LEAGUE
        refusals = []
        # A party allows 300 tries at once, and the crowd has used some.
        for number in range(300):
            late.hello["name"] = f"p{number % 2}"
            refusals.append(await late.refusal())
        assert refusals[0] == "name_asked" and "too_many_names" in refusals


async def test_a_phone_is_told_that_it_won_by_a_walkover(peers):
    party, opened = open_party(peers, "--players", 2)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["url"], "Eva") as eva,
    ):
        await ana.in_the_lobby()
        await eva.asked_for("secret")
        await eva.act("secret")
        await ana.asked_for("secret")
        party.send("remove", player="Eva")
        ending = (await ana.until(lambda state: state.get("ending")))["ending"]
    assert (ending["title"], ending["headline"]) == ("You won!", "Ana beat Eva by a walkover.")


async def test_a_computer_with_a_look_alike_name_comes_in_after_a_yes(peers):
    party, opened = open_party(peers)
    async with ScriptedPhone(opened["url"], "Pablo") as pablo:
        await pablo.in_the_lobby()
        twin = peers.start("PabIo", "enter", address_of(opened))
        party.expect("name_asked", name="PabIo", device="computer", like="Pablo")
        twin.expect("error", code="name_asked")
        party.send("allow", player="PabIo")
        assert party.expect("entered", kind="computer")["name"].startswith("PabIo (")


@pytest.mark.slow
async def test_a_puzzle_waits_through_a_match_and_the_next_evening_remembers_it(peers):
    party, opened = open_party(peers)
    async with (
        ScriptedPhone(opened["url"], "Ana") as ana,
        ScriptedPhone(opened["url"], "Eva") as eva,
    ):
        await eva.in_the_lobby()
        look = (await ana.in_the_lobby())["who"]["looks"]
        await ana.send(practise=True)
        await ana.asked_for("propose")
        await ana.act("propose", guess="012")
        await ana.until(answered)
        party.send("start")
        first = await ana.asked_for("secret")
        assert first["at_party"]["lines"] == ["This is your first match against Eva here."]
        party.send("pause")
        await eva.asked_for("secret")
        await eva.act("resign")
        assert (await ana.in_the_lobby())["practise"] == "Go on practising"
        await ana.send(practise=True)
        assert answered(await ana.until(answered))[0][0] == "012"
        party.send("start")
        for phone in (ana, eva):
            await phone.until(lambda state: state.get("closing"))
        assert await asyncio.to_thread(party.finish) == 0

        open_party(peers, "--players", 2)
        lobby = await ana.until(lambda state: state.get("party", {}).get("lobby"))
        assert lobby["who"]["looks"] == look
        assert lobby["earlier"] == "Your place at your last evening here: 1 of 2."
        assert [p["who"]["name"] for p in lobby["party"]["lobby"]["last_evening"]] == ["Ana", "Eva"]
        await eva.asked_for("secret")
        lines = (await ana.asked_for("secret"))["at_party"]["lines"]
        assert lines == ["So far against Eva: won 1, drawn 0, lost 0."]

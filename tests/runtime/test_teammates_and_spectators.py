import asyncio

import pytest
from msgspec.structs import replace

from tests.support.peers import PATIENCE
from tests.support.simulation import World
from torosnet import actions, events
from torosnet.bots.runner import bot as runner
from torosnet.core.rules import Rules
from torosnet.engine import messages
from torosnet.engine.teammate import TeammateClient, as_message
from torosnet.engine.views import Member, Update
from torosnet.errors import NoGameError, PeerError
from torosnet.net.channel import Channel
from torosnet.runtime import factory
from torosnet.runtime.match_server import SpectatorFeed

AN_ACTION = messages.write(messages.SeatAction({"do": "propose", "guess": "1234"}))


def stall(channel):
    """It reads nothing and goes on pinging, so only the other end can drop the link."""
    channel._connection.transport.pause_reading()
    channel._time_left = 3600


async def refused_for(channel):
    async with asyncio.timeout(PATIENCE):
        return [messages.decode(data) async for data in channel][-1]["reason"]


async def test_a_late_spectator_sees_it_all_and_keeps_the_same_record(sessions, tmp_path):
    host, guest = await sessions.under_way(record=str(tmp_path / "played"))
    await guest.guess("1234")
    await host.guess("1234")
    spectator = sessions.watch(host.address, record=str(tmp_path / "watched"))
    await spectator.expect(events.Answer, guesser="guest", attempt=1)
    for player in (host, guest):
        await player.expect(events.Watchers, names=("sol",))
    await spectator.seat.act(actions.Chat("¡ánimo!"))
    assert (await spectator.expect(events.Error)).code == "wrong_role"
    assert spectator.view.actions == ()
    await sessions.finish(host, guest)
    assert (await spectator.verdict()).verdict == "verified"
    assert (tmp_path / "watched").read_bytes() == (tmp_path / "played").read_bytes()


async def test_spectators_can_be_refused(sessions):
    host = await sessions.host(spectators=False)
    assert await sessions.watch(host.address).refusal() == "no_spectators"


@pytest.mark.parametrize("message", [AN_ACTION, messages.write(messages.Chat("sol", "es 4271"))])
async def test_a_spectator_that_speaks_is_refused(sessions, message):
    host, guest = await sessions.under_way()
    (channel := await sessions.dial(host.address, "sol", "spectator")).send(message)
    assert await refused_for(channel) == "wrong_role"
    await sessions.finish(host, guest)


async def test_a_teammate_that_sends_entries_is_refused(sessions):
    host = await sessions.host(team_size=2)
    code = (await host.expect(events.TeamOpen)).code
    (channel := await sessions.dial(host.address, "bea", "teammate", code=code)).send(
        b'{"entries":[],"type":"entries"}'
    )
    assert await refused_for(channel) == "wrong_role"


@pytest.mark.parametrize("role", ["spectator", "teammate"])
@pytest.mark.slow
async def test_one_that_stops_reading_is_dropped_and_the_players_do_not_wait(
    sessions, role, monkeypatch
):
    monkeypatch.setattr("torosnet.runtime.game_server.RETURN_TIME", 0)
    host = await sessions.host(rules=Rules(rounds=2), secret="4271", team_size=2)
    code = (await host.expect(events.TeamOpen)).code
    await host.seat.act(actions.Start())
    stalled = await sessions.dial(
        host.address, "bea", role, code=code if role == "teammate" else None
    )
    stall(stalled)
    guest = sessions.join(host.address, secret="9305")
    await guest.guess("4271")
    await host.guess("9305")
    await host.expect(events.RoundOver)
    await asyncio.wait_for(
        host.driver.until(lambda: not host.view.watchers and len(host.view.team) == 1), 30
    )


async def test_a_wrong_team_code_and_a_full_team_are_refused_with_the_reason(sessions):
    host = await sessions.host(team_size=2)
    opened = await host.expect(events.TeamOpen)
    with pytest.raises(NoGameError, match="wrong"):
        await sessions.dial(host.address, "mal", "teammate", code="1-a-b-c")
    first = sessions.team(opened, "bea")
    await host.expect(events.Team, members=("ana", "bea"))
    assert await sessions.team(opened, "sol").refusal() == "team_full"
    sessions.team(opened, "bea")
    assert await first.refusal() == "replaced"


async def test_two_against_one_with_a_bot_that_proposes(sessions, tmp_path):
    host = await sessions.host(secret="4271", bot="medium")
    captain = sessions.join(host.address, secret="9305", team_size=2)
    mate = sessions.team(
        await captain.expect(events.TeamOpen), "bot", bot="medium", record=str(tmp_path / "mate")
    )
    async for update in captain.seat.updates():
        if isinstance(update.event, events.Proposal) and update.event.sender == "bot":
            await captain.seat.act(actions.Propose(update.event.guess))
    verdicts = [await each.verdict() for each in (host, captain, mate)]
    assert verdicts[0] == verdicts[1] == verdicts[2]
    assert (verdicts[0].verdict, verdicts[0].players["guest"].team) == ("verified", ("bot",))
    assert (tmp_path / "mate").exists()


async def test_a_teammate_who_returns_gets_the_board_and_the_notes(sessions):
    host = await sessions.host(secret="4271")
    captain = sessions.join(host.address, secret="9305", team_size=2)
    opened = await captain.expect(events.TeamOpen)
    mate = sessions.team(opened, "bea")
    await mate.expect(events.YourTurn)
    await mate.seat.act(actions.Note(3, 1, "maybe"))
    await captain.expect(events.Notes)
    mate.driver.quit()
    await captain.expect(events.Team, members=("eva",))
    await captain.seat.act(actions.Propose("1234"))
    await captain.expect(events.Answer)
    again = sessions.team(opened, "bea")
    await again.expect(events.MatchStarted)
    assert (again.view.board.history[0].answer, again.view.notes) == (
        "1T2V",
        (actions.Note(3, 1, "maybe"),),
    )


@pytest.mark.parametrize("their_side", ["host", "guest"])
@pytest.mark.slow
async def test_no_secret_salt_or_team_talk_reaches_the_opponent_or_a_spectator(
    sessions, peers, monkeypatch, their_side
):
    """The team runs in other processes. Every byte that this one receives is kept, decrypted."""
    received, receive = [], Channel.receive

    async def recording(channel):
        received.append(data := await receive(channel))
        return data

    monkeypatch.setattr(Channel, "receive", recording)
    team = ("--team-size", 2, "--secret", "427159")
    if their_side == "host":
        captain = peers.host("--digits", 6, *team)
        address = await asyncio.to_thread(lambda: captain.address)
        opponent = sessions.join(address, secret="930582")
    else:
        opponent = await sessions.host("eva", Rules(digits=6), secret="930582")
        captain = peers.start("ana", "join", address := opponent.address, *team)
    opened = await asyncio.to_thread(captain.expect, "team_open")
    mate = peers.start("bea", "team", opened["code"], f"127.0.0.1:{opened['port']}")
    spectator = sessions.watch(address)
    await asyncio.to_thread(mate.expect, "match_started")
    mate.send("chat", text="solo para el equipo", to="team")
    mate.send("note", digit=8, place=1, mark="maybe")
    mate.send("propose", guess="864203")
    await asyncio.to_thread(captain.expect, "proposal")
    captain.send("chat", text="para todos")
    captain.guess("930582")
    await opponent.driver.until(lambda: "give_up" in opponent.view.actions)
    await opponent.seat.act(actions.GiveUp())
    verdict = await opponent.verdict()
    assert await spectator.verdict() == verdict

    hand = verdict.rounds[0].hand(their_side)
    their_reveal = f'"opening":{{"salt":"{hand.salt}","secret":"427159"}}'.encode()
    everything = b"\n".join(received)
    assert everything.count(their_reveal) == 2
    assert b"para todos" in everything
    rest = everything.replace(their_reveal, b"")
    for private in (
        b'"427159"',
        hand.salt.encode(),
        b"equipo",
        b'"864203"',
        b"maybe",
        opened["code"].encode(),
    ):
        assert private not in rest
    assert all(b'"type":"reveal"' in data for data in received if their_reveal in data)
    assert await asyncio.to_thread(mate.finish) == 0


async def test_a_rematch_keeps_the_link_the_spectator_and_a_record_for_each_match(
    sessions, tmp_path
):
    host = await sessions.host(secret="4271", rematch=True, record=str(tmp_path / "r.jsonl"))
    spectator, guest = (
        sessions.watch(host.address),
        sessions.join(host.address, secret="9305", rematch=True),
    )
    await host.expect(events.Watchers)
    await guest.guess("4271")
    await host.guess("9305")
    link = host.driver.link
    for player in (host, guest):
        await player.driver.until(lambda player=player: "rematch" in player.view.actions)
        await player.seat.act(actions.Rematch())
    await host.expect(events.NeedSecret)
    assert host.driver.link is link
    await host.seat.act(actions.Resign())
    results = [await spectator.expect(events.MatchOver) for _ in range(2)]
    assert [result.winner for result in results] == [None, "guest"]
    await host.expect(events.MatchOver)
    assert sorted(path.name for path in tmp_path.glob("r*.jsonl")) == ["r-2.jsonl", "r.jsonl"]


async def test_spectators_who_come_and_go_do_not_flood_the_players(sessions):
    host, guest = await sessions.under_way()
    feed, channel = (
        SpectatorFeed(host.driver),
        await sessions.dial(host.address, "sol", "spectator"),
    )
    await channel.close()
    async for _ in channel:
        pass
    for number in range(300):
        await feed.serve(f"sol {number}", channel)
    await sessions.dial(host.address, "luz", "spectator")
    await guest.expect(events.Watchers, names=("luz",))
    # Told one by one, the comings and goings would make 600.
    assert sum(isinstance(event, events.Watchers) for event in guest.events) < 30
    await sessions.finish(host, guest)
    await guest.expect(events.MatchOver)
    assert not any(isinstance(event, events.Error | events.Paused) for event in guest.events)


@pytest.mark.slow
async def test_a_reader_whose_buffers_are_full_is_dropped_though_no_ping_gets_out(sessions):
    host = await sessions.host()
    flooding = await sessions.dial(host.address, "sol", "spectator")
    await host.expect(events.Watchers, names=("sol",))
    stall(flooding)
    flooding._connection.transport.write(b"\x89\xfd\0\0\0\0".ljust(131, b"x") * 100_000)
    await host.expect(events.Watchers, names=())


async def test_a_teammate_keeps_its_seat_after_a_command_too_big_for_the_wire(sessions):
    host = await sessions.host(team_size=2)
    mate = sessions.team(await host.expect(events.TeamOpen), "bea")
    await mate.expect(events.Team)
    for action in (
        actions.Propose("1234", 2**60),
        actions.Chat("x" * 70_000),
        actions.Chat("\ud800"),
    ):
        await mate.seat.act(action)
        assert (await mate.expect(events.Error)).code == "too_long"
    await mate.seat.act(actions.Chat("hola", "team"))
    await host.expect(events.Chat, text="hola")


async def test_a_teammate_bot_that_fails_does_not_block_its_team(sessions):
    host = await sessions.host(bot="medium")
    captain = sessions.join(host.address, secret="9305", team_size=2)
    typed = "{0.code} 127.0.0.1:{0.port}".format(await captain.expect(events.TeamOpen))
    broken = replace(sessions.options("bot"), bot=runner.FunctionBot(lambda board: "1111"))
    sessions.seat(factory.team(sessions.data_dir("bot"), broken, typed))
    await captain.expect(events.YourTurn)
    await captain.seat.act(actions.Propose("1234"))
    await captain.expect(events.Answer, guess="1234")


def test_a_teammate_takes_nothing_from_its_captain_that_could_not_be_shown():
    relay, view = TeammateClient("bea"), World().begin().play("g1234").guest.view
    relay.add_seat()
    relay.receive(as_message(Update(events.TeamOpen("\x1b[2J", 1, ()), view)), 0)
    assert [effect.update.event for effect in relay.effects(0)] == [events.Changed()]
    for odd in (replace(view, players={}), replace(view, team=(Member("eva", "\x1b[2J"),))):
        with pytest.raises(PeerError):
            relay.receive(as_message(Update(events.Changed(), odd)), 0)


async def test_a_spectator_is_shown_no_entry_that_could_not_be_saved(sessions):
    host, guest = await sessions.under_way()
    channel = await sessions.dial(host.address, "sol", "spectator")
    heard = [await channel.receive()]
    sessions.data_dir("ana").connection.execute("PRAGMA query_only = ON")
    await guest.guess("1234")
    assert await host.refusal() == "storage"
    assert len(host.driver.machine.referee) == 6
    heard += [message async for message in channel]
    assert b"".join(heard).count(b'"sig"') == 4


async def test_a_television_is_told_of_each_pause_and_follows_the_resumed_match(sessions):
    host, guest = await sessions.under_way()
    television, program = sessions.watch(host.address, web=True), sessions.watch(host.address, "pi")
    for spectator in (television, program):
        await spectator.expect(events.MatchStarted)
    guest.session.stop()
    await television.expect(events.Paused, reason="stopped")
    guest = sessions.resume("eva")
    await television.expect(events.Resumed)
    host.session.stop()
    await television.expect(events.Paused, reason="stopped")
    assert (await program.verdict()).verdict == "unfinished"
    await host.verdict()
    host = sessions.resume("ana")
    await television.expect(events.Resumed)
    await sessions.finish(host, guest)
    assert (await television.verdict()).verdict == "verified"

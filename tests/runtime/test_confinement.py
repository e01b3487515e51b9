"""What was confined with --bind goes on at that address, though it is not given again."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from msgspec.structs import replace

import torosnet
from tests.support.parties import ScriptedPhone
from tests.support.sessions import LOOPBACK, PATIENCE
from torosnet import events
from torosnet.core.rules import Rules
from torosnet.errors import InputError
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.ui import running


async def stopped_match(sessions):
    ana = await sessions.host()
    eva = sessions.join(ana.address)
    for user in (ana, eva):
        await user.expect(events.MatchStarted)
    for user in (ana, eva):
        await user.stop()


async def test_both_sides_of_a_match_resume_where_they_were_confined(sessions):
    await stopped_match(sessions)
    ana = sessions.seat(factory.resume(sessions.data_dir("ana"), Options()))
    listening = await ana.expect(events.Listening)
    address = f"{LOOPBACK}:{listening.port}"
    eva = sessions.seat(factory.resume(sessions.data_dir("eva"), Options(), address=address))
    assert listening.addresses == (LOOPBACK,)
    assert [user.session.stored_options.bind for user in (ana, eva)] == [LOOPBACK] * 2


async def test_an_address_that_has_gone_is_refused_and_the_next_one_is_kept(sessions):
    await stopped_match(sessions)
    data_dir = sessions.data_dir("ana")
    (stored,) = data_dir.matches.recent(1)
    moved = replace(stored.stored_options, bind="192.0.2.1")
    data_dir.matches.open(stored.match, stored.side).save_options(moved)
    with pytest.raises(InputError, match=r"confined to 192\.0\.2\.1"):
        factory.resume(data_dir, Options())
    await sessions.seat(factory.resume(data_dir, Options(bind=LOOPBACK))).stop()
    assert data_dir.matches.recent(1)[0].stored_options.bind == LOOPBACK


@asynccontextmanager
async def pages_of(session, options):
    async with asyncio.timeout(PATIENCE), running.started(session, options) as seat:
        async for update in seat.updates():
            if isinstance(update.event, events.WebOpen):
                yield update.event
                break


async def test_a_phones_page_comes_back_where_it_was_confined(sessions):
    data_dir, options = sessions.data_dir("ana"), sessions.options("ana")
    session = factory.against(data_dir, options, Rules(), factory.PHONE)
    async with pages_of(session, options) as first, ScriptedPhone(first.url, "Eva") as phone:
        await phone.asked_for("secret")
    session = factory.resume(data_dir, Options())
    async with pages_of(session, Options()) as again:
        assert (session.stored_options.bind, again) == (LOOPBACK, first)


async def test_a_party_goes_on_where_it_was_confined():
    opened = []
    for bind in (LOOPBACK, None):
        async with torosnet.host_party(port=0, bind=bind) as party:
            opened.append(await anext(party.events()))
    assert (opened[1].resumed, opened[1].addresses) == (True, (LOOPBACK,))

"""The web server, when more connections arrive at once than it has room for."""

import asyncio
import socket

import pytest

from torosnet.net import http, limited_listener
from torosnet.runtime import event_loop

pytestmark = pytest.mark.system

CONNECTIONS = limited_listener.MAX_PENDING + 20


async def connect_all_and_then_ask():
    """Whether each connection got the page. None asks for it until all are open."""
    sock = socket.create_server(("127.0.0.1", 0))
    address, site = sock.getsockname(), http.Site(b"the page", "", None)

    async def ask(reader, writer):
        try:
            writer.write(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
            return (await reader.read()).endswith(b"the page")
        except ConnectionError:
            return False
        finally:
            writer.close()

    async with http.serving(sock, site, admit=None, report=pytest.fail):
        links = [await asyncio.open_connection(*address) for _ in range(CONNECTIONS)]
        return await asyncio.gather(*(ask(*link) for link in links))


@pytest.fixture(autouse=True)
def longer_limits(monkeypatch):
    """The result must not depend on how fast the machine is."""
    monkeypatch.setattr(http, "BURST_TIME", 30 * http.BURST_TIME)
    monkeypatch.setattr(limited_listener, "OPEN_TIME", 30 * limited_listener.OPEN_TIME)


@pytest.mark.slow
def test_a_burst_waits_for_room_and_all_of_it_is_served():
    assert event_loop.run(connect_all_and_then_ask()) == [True] * CONNECTIONS


def test_once_the_wait_is_over_the_oldest_make_room(monkeypatch):
    monkeypatch.setattr(http, "BURST_TIME", 0)
    served = event_loop.run(connect_all_and_then_ask())
    assert (served[0], served[-1]) == (False, True)

"""Parties of real processes, and phones that speak the page's messages without a browser."""

import asyncio
import json
import re
import secrets
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from tests.support.peers import PATIENCE, ROOT
from tests.support.terminal import Terminal


def open_party(peers, *flags, who="casa", **how):
    """The party's process, and its `party_open`. It is on a port of its own, unless it resumes."""
    is_first = not (peers.folder / who / "party.lock").exists() and "on" not in how
    party = peers.start(who, "party", *(("--port", 0) if is_first else ()), *flags, **how)
    return party, party.expect("party_open")


@contextmanager
def party_on_a_terminal(*flags):
    """The terminal, and the phones' and television's addresses. It stays open after the end."""
    with Terminal("party", "--plain", "--port", "0", *flags) as running:
        running.expect("torosnet enter")
        url, tv_url = dict.fromkeys(re.findall(r"http://\S+", running.shown.decode()))
        yield running, url, tv_url


def address_of(opened):
    return f"{opened['addresses'][0]}:{opened['port']}"


def checked_table(peers, folder):
    """What another computer makes of the party's folder."""
    done = peers.run("checker", "standings", folder, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def javascript_table(receipt):
    """What the JavaScript verifier makes of a party's receipt."""
    script = ROOT / "tests" / "party" / "table.mjs"
    done = subprocess.run(["node", script], input=receipt, capture_output=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


class ScriptedPhone:
    """It redials a lost link, as the page does. `state` is the last message that it was sent."""

    def __init__(self, url, name=None, browser=None):
        self._address = urlsplit(url)
        self.hello = {"token": self._address.fragment, "language": "en", "name": name}
        self.hello["browser"] = browser or secrets.token_hex(14)
        self.link, self.state = None, {}

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.hang_up()

    async def hang_up(self):
        if link := self.link:
            self.link = None
            await link.close()

    async def send(self, **message):
        with suppress(WebSocketException):
            if link := self.link:
                await link.send(json.dumps(message))
                # A test may now block the loop, and Windows writes only while the loop runs.
                async with asyncio.timeout(PATIENCE):
                    while link.transport.get_write_buffer_size():  # noqa: ASYNC110
                        await asyncio.sleep(0.001)

    async def act(self, do, **fields):
        entered = {"id": secrets.token_hex(6), "run": self.state["run"], "step": self.state["step"]}
        await self.send(input=entered | {"actions": [{"do": do, **fields}]})

    async def next(self):
        """The next state or refusal."""
        while True:
            try:
                if not self.link:
                    place = self._address.netloc
                    self.link = await connect(
                        f"ws://{place}/seat", origin=f"http://{place}", proxy=None
                    )
                    await self.link.send(json.dumps(self.hello))
                message = json.loads(await self.link.recv())
            except (OSError, WebSocketException):
                await self.hang_up()
                await asyncio.sleep(0.2)
                continue
            if "refused" in message:
                await self.hang_up()
            if message:
                self.state = message
                return message

    async def until(self, condition, seconds=PATIENCE):
        async with asyncio.timeout(seconds):
            while not condition(await self.next()):
                if "refused" in self.state:
                    await asyncio.sleep(0.2)
        return self.state

    async def in_the_lobby(self):
        return await self.until(lambda state: "party" in state)

    async def refusal(self):
        return (await self.until(lambda state: "refused" in state))["refused"]

    async def asked_for(self, action):
        def is_asked(state):
            offered = [each["action"] for each in state.get("controls", ())]
            return action in offered and state["status"]["tone"] == "asking"

        return await self.until(is_asked)

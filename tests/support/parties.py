"""Parties of real processes, and phones that speak the page's messages without a browser."""

import asyncio
import json
import re
import secrets
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

from websockets.exceptions import WebSocketException

from tests.support.page_link import PageLink
from tests.support.peers import LOOPBACK, PATIENCE, ROOT, Peer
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
        shown = running.shown.decode()
        url, pin = re.search(r"http://\S+", shown)[0], re.search(r"PIN: (\d+)", shown)[1]
        yield running, url, f"{url.partition('#')[0]}tv#{pin}"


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
    """It keeps its link alive and redials a lost one, as the page does.

    `state` is the last message that it has read. It takes a party's end as soon as it is sent.
    """

    open_link = PageLink.open

    def __init__(self, url, name=None, browser=None):
        self._address = urlsplit(url)
        token, _stop, remote = self._address.fragment.partition(".")
        self.hello = {"token": token, "remote": remote, "language": "en", "name": name}
        self.hello["browser"] = browser or secrets.token_hex(14)
        self.hello["is_television"] = self._address.path == "/tv"
        self.link, self.state, self.takes_the_end = None, {}, True
        self._unread = self._tasks = None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.hang_up()

    async def hang_up(self):
        if link := self.link:
            self.link = None
            for task in self._tasks:
                task.cancel()
            await link.close()

    async def send(self, **message):
        with suppress(WebSocketException):
            if link := self.link:
                await link.send(message)
                # A test may now block the loop, and Windows writes only while the loop runs.
                async with asyncio.timeout(PATIENCE):
                    while link.socket.transport.get_write_buffer_size():  # noqa: ASYNC110
                        await asyncio.sleep(0.001)

    async def act(self, do, **fields):
        entered = {"id": secrets.token_hex(6), "run": self.state["run"], "step": self.state["step"]}
        await self.send(input=entered | {"actions": [{"do": do, **fields}]})

    async def next(self):
        """The next state, refusal, review or part of a download."""
        while True:
            with suppress(OSError, WebSocketException):
                if not self.link:
                    await self._dial()
                if message := await self._unread.get():
                    break
            await self.hang_up()
            await asyncio.sleep(0.2)
        if "refused" in message:
            await self.hang_up()
        self.state = message
        return message

    async def _dial(self):
        link = await self.open_link(self._address.netloc)
        await link.send(self.hello)
        self.link, self._unread = link, asyncio.Queue()
        work = (self._read(link, self._unread), self._answer(link))
        self._tasks = list(map(asyncio.create_task, work))

    async def _read(self, link, unread):
        has_said_so = False
        async for message in link:
            if message.get("closing") and self.takes_the_end and not has_said_so:
                has_said_so = True
                await self.send(saw_end_of=message["closing"])
            unread.put_nowait(message)
        unread.put_nowait(None)

    async def _answer(self, link):
        while not link.is_frozen:
            await self.send()
            await asyncio.sleep(2)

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
            offered = [each["action"] for each in state.get("controls", {}).values()]
            return action in offered and state["status"]["tone"] == "asking"

        return await self.until(is_asked)

    async def download(self, id):
        await self.send(download={"id": id})
        texts = []
        while True:
            part = await self.until(lambda message: message.get("download") == id)
            texts.append(part["text"])
            if part["held"] == part["size"]:
                return "".join(texts)


async def receipt_at(url):
    """What a page puts together, when it is opened by a receipt's QR code."""
    async with ScriptedPhone(url) as phone:
        id = (await phone.next())["scanned"]["id"]
        return await phone.download(id) + await phone.download("ending")


def answered(state):
    """The rows of a phone's run that have their answers."""
    rows = [row for board in state.get("boards", ()) for row in board["rows"]]
    return [(row["guess"], row["bulls"], row["cows"]) for row in rows]


@contextmanager
def changed_program(peers, change, who, *arguments):
    """A --json peer that runs this Python code first."""
    code = f"{change}\nimport runpy\nrunpy.run_module('torosnet', run_name='__main__')"
    command = [sys.executable, "-c", code, *arguments, "--json", "--name", who, *LOOPBACK]
    with closing(Peer(command, peers.folder / who)) as peer:
        yield peer

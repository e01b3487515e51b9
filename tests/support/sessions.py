"""Sessions in this process, on real sockets and real databases."""

import asyncio
from contextlib import suppress

from torosnet import actions, events
from torosnet.bots.runner import load
from torosnet.core.rules import Rules
from torosnet.endpoint import read_endpoint
from torosnet.errors import TorosnetError
from torosnet.net import hello
from torosnet.net.dial import dial
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir

LOOPBACK = "127.0.0.1"
PATIENCE = 40


class SeatUser:
    """A running session, as used from its own seat."""

    def __init__(self, session):
        self.session, self.driver, self.events = session, session.driver, []
        self.seat = session.start()
        self.running = asyncio.create_task(self._run())
        self._updates = self.seat.updates()

    async def _run(self):
        await self.session.finished()
        return self.session.result()

    @property
    def view(self):
        return self.seat.view

    async def expect(self, kind, **fields):
        async with asyncio.timeout(PATIENCE):
            async for update in self._updates:
                self.events.append(event := update.event)
                if isinstance(event, kind) and all(
                    getattr(event, k) == v for k, v in fields.items()
                ):
                    return event
        raise AssertionError(f"no {kind.__name__} after {self.events[-5:]}")

    async def guess(self, *guesses):
        for guess in guesses:
            await self.driver.until(lambda: "guess" in self.view.actions)
            await self.seat.act(actions.Guess(guess))

    async def act(self, action):
        """Take an action, as soon as it is allowed."""
        async with asyncio.timeout(PATIENCE):
            await self.driver.until(lambda: action.name in self.view.actions)
        await self.seat.act(action)

    async def stop(self):
        self.session.stop()
        await self.verdict()

    async def verdict(self):
        return await asyncio.wait_for(self.running, PATIENCE)

    async def refusal(self):
        try:
            await self.verdict()
        except TorosnetError as error:
            return error.code
        raise AssertionError("it was not refused")


class Sessions:
    """Starts sessions, and stops them all. `who` names the player and the data folder."""

    def __init__(self, folder):
        self.folder, self._data_dirs, self._users, self._channels = folder, {}, [], []

    def data_dir(self, who):
        return self._data_dirs.setdefault(who, DataDir(self.folder / who))

    def options(self, who, bot=None, **rest):
        bot = load.load(bot) if bot else None
        return Options(**{"name": who, "bind": LOOPBACK, "bot": bot} | rest)

    def seat(self, session):
        self._users.append(SeatUser(session))
        return self._users[-1]

    async def host(
        self,
        who="ana",
        rules=None,
        *,
        code=False,
        advertise=False,
        spectators=True,
        port=0,
        **options,
    ):
        how = {"code": code, "port": port, "advertise": advertise, "spectators": spectators}
        host = self.seat(
            factory.host(self.data_dir(who), self.options(who, **options), rules or Rules(), **how)
        )
        listening = await host.expect(events.Listening)
        host.address, host.code = f"{LOOPBACK}:{listening.port}", listening.code
        return host

    def join(self, game, who="eva", *, code=None, wait=None, **options):
        return self.seat(
            factory.join(
                self.data_dir(who), self.options(who, **options), game, code=code, wait=wait
            )
        )

    def watch(self, game, who="sol", *, code=None, **options):
        return self.seat(
            factory.watch(self.data_dir(who), self.options(who, **options), game, code=code)
        )

    def team(self, opened, who, **options):
        typed = f"{opened.code} {LOOPBACK}:{opened.port}"
        return self.seat(factory.team(self.data_dir(who), self.options(who, **options), typed))

    def resume(self, who, **options):
        return self.seat(factory.resume(self.data_dir(who), self.options(who, **options)))

    async def under_way(self, **how):
        """A host that keeps 4271 and a guest that keeps 9305, with the guest to guess."""
        host = await self.host(secret="4271", **how)
        guest = self.join(host.address, secret="9305", code=host.code)
        await guest.expect(events.YourTurn)
        return host, guest

    async def finish(self, host, guest):
        await guest.guess("4271")
        await host.guess("9305")
        assert (await host.verdict()).verdict == (await guest.verdict()).verdict == "verified"

    async def dial(self, address, who, role, *, code=None, **fields):
        """A bare connection that has shaken hands."""
        key = self.data_dir(who).key
        ours = hello.ClientHello(key=key.public, name=who, role=role, **fields)
        channel, _ = await dial(
            read_endpoint(address), LOOPBACK, key, ours, code=code, server_key=None
        )
        self._channels.append(channel)
        return channel

    async def close(self):
        await asyncio.gather(*(channel.close() for channel in self._channels))
        for user in self._users:
            user.driver.quit()
        for user in self._users:
            with suppress(TorosnetError):
                await user.running
        for data_dir in self._data_dirs.values():
            data_dir.close()

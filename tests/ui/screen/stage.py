"""Real screens and real peers in one process, joined over loopback."""

import asyncio
import re
from contextlib import AsyncExitStack, closing, nullcontext
from contextvars import ContextVar
from time import monotonic

from textual import events as terminal
from textual.app import App
from textual.geometry import Size
from textual.pilot import Pilot

from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui.screen import main
from torosnet.ui.screen.app import TorosApp
from torosnet.ui.screen.menu.main_menu import MainMenu
from torosnet.ui.screen.widgets.basic import Menu

LOOPBACK = "127.0.0.1"
PATIENCE = 45
# What may stand between two words of a sentence: a line break, with the frames beside it.
GAP = r"[\s\u2500-\u257f]+"

_starting = ContextVar("starting")


async def until(condition, complaint):
    deadline = monotonic() + PATIENCE
    while not (found := condition()):
        assert monotonic() < deadline, complaint()
        await asyncio.sleep(0.03)
    return found


class Player:
    """Someone at a full screen, which is opened through `screen.run`."""

    def __init__(self, data_dir, choices, lay, size):
        self.data_dir, self.size, self.app = data_dir, size, None
        self.bells = 0
        self.running = asyncio.create_task(self._run(choices, lay))

    async def _run(self, choices, lay):
        _starting.set(self)
        return await main.run(self.data_dir, choices, lay)

    @property
    def lines(self):
        if not (self.app and self.app.screen_stack):
            return []
        with self.app._context():
            return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    def shows(self, words):
        return re.search(GAP.join(map(re.escape, words.split())), self.text)

    async def sees(self, *phrases):
        await self._until(lambda: all(map(self.shows, phrases)), f"no {phrases}")

    async def loses_sight_of(self, words):
        await self._until(lambda: not self.shows(words), f"still {words!r}")

    async def reads(self, pattern):
        return (await self._until(lambda: re.search(pattern, self.text), f"no {pattern}"))[0]

    async def address(self):
        return await self.reads(r"127\.0\.0\.1:\d+")

    async def code(self):
        return await self.reads(r"\d+-\w+-\w+-\w+")

    def press(self, *keys):
        """All at once, as the fastest typist would."""
        for key in keys:
            character = " " if key == "space" else key if len(key) == 1 else None
            name = {" ": "space", "?": "question_mark"}.get(key, key)
            self.app.post_message(terminal.Key(name, character))

    def enter(self, typed):
        self.press(*typed, "enter")

    async def choose(self, label):
        def menus():
            found = self.app.screen.query(Menu)
            return [m for m in found if any(label in each.prompt.plain for each in m.options)]

        await self.sees(label)
        (menu,) = await self._until(menus, f"no menu offers {label!r}")
        prompts = [each.prompt.plain for each in menu.options]
        wanted = min((prompt for prompt in prompts if label in prompt), key=len)
        # At the door, a cursor that has not been moved goes to any game that turns up.
        may_stop = not isinstance(menu.screen, MainMenu)
        for _ in range(40):
            option = menu.highlighted_option
            if may_stop and option.prompt.plain == wanted:
                return self.press("enter")
            self.press("down")
            await self._until(lambda was=option.id or option: _cursor(menu) != was, "it is stuck")
            may_stop = True
        raise AssertionError(f"the cursor never reached {label!r}\n{self.text}")

    async def click(self, words, offset=0):
        await self.sees(words)
        y, line = next((y, line) for y, line in enumerate(self.lines) if words in line)
        with self.app._context():
            await Pilot(self.app).click(offset=(line.index(words) + offset, y))

    def resize(self, width, height):
        self.app.post_message(terminal.Resize(Size(width, height), Size(width, height)))

    async def status(self):
        return await asyncio.wait_for(asyncio.shield(self.running), PATIENCE)

    async def _until(self, condition, what):
        def complaint():
            return f"{what} in\n{self.text}\n{self.app and self.app.failure!r}"

        def holds():
            assert not self.running.done(), (self.running.result(), complaint())
            return condition()

        return await until(holds, complaint)


class Rival:
    """Someone at a bare seat."""

    def __init__(self, session):
        self.driver, self.seat, self.events = session.driver, session.start(), []
        self._tasks = asyncio.gather(session.finished(), self._listen())

    async def _listen(self):
        async for update in self.seat.updates():
            self.events.append(update.event)

    async def hears(self, kind, **fields):
        def heard():
            alike = (event for event in self.events if isinstance(event, kind))
            return [e for e in alike if all(getattr(e, n) == v for n, v in fields.items())]

        return (await until(heard, lambda: f"no {kind} {fields} in {self.events}"))[-1]

    async def address(self):
        return f"{LOOPBACK}:{(await self.hears(events.Listening)).port}"

    async def does(self, action):
        await until(lambda: action.name in self.seat.view.actions, lambda: self.seat.view)
        await self.seat.act(action)

    async def guesses(self, *numbers):
        for number in numbers:
            await self.does(actions.Guess(number))

    async def goes_away(self):
        self.driver.quit()
        await self._tasks


class Stage(AsyncExitStack):
    """Opens screens and seats rivals, each with a data folder of its own, and ends them all."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self._folder, self._homes = folder, {}

        async def run_without_a_terminal(app):
            player = _starting.get()
            player.app = app
            app.bell = lambda: setattr(player, "bells", player.bells + 1)
            await App.run_async(app, headless=True, size=player.size)

        monkeypatch.setattr(TorosApp, "run_async", run_without_a_terminal)
        # Several apps at once would hand each other the process's streams.
        for stream in ("stdout", "stderr"):
            monkeypatch.setattr(f"textual.app.redirect_{stream}", nullcontext)

    def data_dir(self, name):
        if name not in self._homes:
            path = self._folder / f"player-{len(self._homes)}"
            self._homes[name] = self.enter_context(closing(DataDir(path)))
        return self._homes[name]

    def screen(self, name, way=None, *arguments, size=(80, 24), choices=(), **options):
        """The front door, or the table that `way` lays."""
        data_dir, chosen = self.data_dir(name), _choices(name, choices)

        def lay(*picked):
            return way(data_dir, chosen, *(picked or arguments), **options)

        player = Player(data_dir, chosen, lay if way else None, size)
        self.push_async_callback(_close, player)
        return player

    def rival(self, name, way, *arguments, choices=(), **options):
        rival = Rival(way(self.data_dir(name), _choices(name, choices), *arguments, **options))
        self.push_async_callback(rival.goes_away)
        return rival

    async def match(self, rules=None, *, names=("ana", "eva"), size=(80, 24), **their_choices):
        """Ana at the screen has joined Eva, whose secret is 4271, and is asked for her own."""
        rules = rules or Rules()
        theirs = {"secret": "427190"[: rules.digits], **their_choices}
        eva = self.rival(names[1], hidden_host, rules, choices=theirs)
        ana = self.screen(names[0], factory.join, await eva.address(), size=size)
        await ana.sees("•••")
        return ana, eva


def hidden_host(data_dir, choices, rules, **options):
    """A host that only its address finds, so that tests cannot meet each other."""
    return factory.host(data_dir, choices, rules, port=0, advertise=False, **options)


def _cursor(menu):
    return menu.highlighted_option.id or menu.highlighted_option


def _choices(name, others):
    return Options(**{"name": name, "bind": LOOPBACK, "rematch": True, **dict(others)})


async def _close(player):
    if not player.running.done():
        await until(lambda: player.app or player.running.done(), lambda: "it never opened")
        player.app.exit()
        await player.running
        assert player.app.failure is None

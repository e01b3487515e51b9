"""Drives real full screens, with no terminal. Whoever has no screen comes from `Sessions`."""

import asyncio
import re
from contextlib import nullcontext
from contextvars import ContextVar
from time import monotonic

from textual import events as terminal
from textual.app import App
from textual.geometry import Size
from textual.pilot import Pilot

from tests.support.sessions import PATIENCE
from torosnet.core.rules import Rules
from torosnet.runtime import factory
from torosnet.ui.present.i18n import _
from torosnet.ui.screen import main
from torosnet.ui.screen.app import TorosApp
from torosnet.ui.screen.menu.main_menu import MainMenu
from torosnet.ui.screen.widgets.basic import Menu

# What may stand between two words of a sentence: a line break, with the frames beside it.
GAP = r"[\s\u2500-\u257f]+"

_starting = ContextVar("starting")


async def until(condition, complaint):
    deadline = monotonic() + PATIENCE
    while not (found := condition()):
        assert monotonic() < deadline, complaint()
        await asyncio.sleep(0.03)
    return found


class ScreenUser:
    """Someone at a full screen, which is opened through `main.run`."""

    def __init__(self, data_dir, options, make, size):
        self.data_dir, self.size, self.app = data_dir, size, None
        self.bells = 0
        self.running = asyncio.create_task(self._run(options, make))

    async def _run(self, options, make):
        _starting.set(self)
        return await main.run(self.data_dir, options, make)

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

    async def has_title(self, title):
        await self._until(lambda: self.app._window_title == title, f"no title {title!r}")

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

    async def offers(self, label):
        """The menu that has this option. Other tests' games may have pushed it out of sight."""

        def menus():
            found = self.app.screen.query(Menu) if self.app and self.app.screen_stack else ()
            return [m for m in found if any(label in each.prompt.plain for each in m.options)]

        await self._until(menus, f"no menu offers {label!r}")
        # The main menu shows a moment before it is ready, and then puts its cursor back.
        await self._until(lambda: not getattr(self.app.screen, "_is_busy", False), "it is busy")
        (menu,) = await self._until(menus, f"no menu offers {label!r}")
        return menu

    async def choose(self, label):
        menu = await self.offers(label)
        prompts = [each.prompt.plain for each in menu.options]
        wanted = min((prompt for prompt in prompts if label in prompt), key=len)
        # In the main menu, a cursor that has not been moved goes to any game that turns up.
        if isinstance(menu.screen, MainMenu):
            menu.screen._has_moved = True
        for _step in range(40):
            option = menu.highlighted_option
            if option.prompt.plain == wanted:
                await self.sees(label)
                return self.press("enter")
            self.press("down")
            await self._until(lambda was=option.id or option: _cursor(menu) != was, "it is stuck")
        raise AssertionError(f"the cursor never reached {label!r}\n{self.text}")

    async def confirm(self):
        await self.sees(_("Are you sure?"))
        self.press("down", "enter")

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


class Screens:
    """Opens screens, with the data folders of `sessions`, and closes them all."""

    def __init__(self, sessions, monkeypatch):
        self._sessions, self._users = sessions, []

        async def run_without_a_terminal(app):
            user = _starting.get()
            user.app = app
            app.bell = lambda: setattr(user, "bells", user.bells + 1)
            await App.run_async(app, headless=True, size=user.size)

        monkeypatch.setattr(TorosApp, "run_async", run_without_a_terminal)
        # Several apps at once would hand each other the process's streams.
        for stream in ("stdout", "stderr"):
            monkeypatch.setattr(f"textual.app.redirect_{stream}", nullcontext)

    def open(self, who, make=None, *arguments, size=(80, 24), options=(), **keywords):
        """The main menu, or the match of `make`, which is a function of `factory`."""
        data_dir = self._sessions.data_dir(who)
        chosen = self._sessions.options(who, rematch=True, **dict(options))

        def make_session(*picked):
            return make(data_dir, chosen, *(picked or arguments), **keywords)

        self._users.append(ScreenUser(data_dir, chosen, make and make_session, size))
        return self._users[-1]

    async def match(self, rules=None, *, names=("ana", "eva"), **their_options):
        """Ana at the screen has joined Eva, whose secret is 4271, and is asked for her own."""
        rules = rules or Rules()
        theirs = {"name": names[1], "secret": "427190"[: rules.digits], **their_options}
        eva = await self._sessions.host("eva", rules, rematch=True, **theirs)
        ana = self.open("ana", factory.join, eva.address, options={"name": names[0]})
        await ana.sees("•••")
        return ana, eva

    async def close(self):
        for user in reversed(self._users):
            await _close(user)


def hidden_host(data_dir, options, rules):
    """A host that only its address finds, so that tests cannot meet each other."""
    return factory.host(data_dir, options, rules, port=0, advertise=False)


def _cursor(menu):
    return menu.highlighted_option.id or menu.highlighted_option


async def _close(user):
    if not user.running.done():
        await until(lambda: user.app or user.running.done(), lambda: "it never opened")
        user.app.exit()
        await user.running
        assert user.app.failure is None

"""Real matches are played through every state of the page, and each state's message is kept."""

import asyncio
from itertools import islice, permutations
from unittest.mock import patch

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tests.support.sessions import PATIENCE, Sessions
from torosnet import actions, events
from torosnet.core import wordlist
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.modes.demo import lying_once
from torosnet.runtime import practice
from torosnet.runtime.options import Options
from torosnet.ui.present import i18n
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.web import page_state

LONG_NAME = "María de los Ángeles"
LONGEST_KEY = " ".join(sorted(wordlist.WORDS, key=len)[-6:])


class State(Struct):
    """`messages` are by language. `keys` are typed, and then each of `taps` is tapped."""

    name: str
    messages: dict[str, str]
    keys: str = ""
    taps: tuple[str, ...] = ()
    is_spectator: bool = False


class _Follower:
    """A seat with its presenter."""

    def __init__(self, seat, states):
        self.seat, self._states = seat, states
        self._presenter, self._updates = Presenter(seat.view), seat.updates()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while self.seat.has_unread or not condition(self.seat.view):
                self._presenter.hear(await anext(self._updates))

    async def do(self, action):
        await self.until(lambda view: action.name in view.actions)
        await self.seat.act(action)

    async def keep(self, name, when=bool, *, keys="", taps=(), is_closed=False, **changes):
        await self.until(when)
        presenter, messages = self._presenter, {}
        view = presenter.view
        presenter.see(replace(view, **changes))
        if is_closed:
            presenter.close()
        presenter.draft.type(keys)
        for language in i18n.LANGUAGES:
            with i18n.speaking(language):
                state = page_state.of(
                    presenter, run="run", deliveries={}, typed=keys, notices=[], secret=None
                )
            messages[language] = msgspec.json.encode(state).decode()
        presenter.draft.clear()
        presenter.see(view)
        self._states.append(State(name, messages, keys, taps, view.role == "spectator"))


def can(action):
    return lambda view: action in view.actions


def has_attempts(count):
    return lambda view: view.round and len(view.round.host.attempts) >= count


async def collect(folder, digits):
    sessions, states = Sessions(folder), []
    try:
        for play in (_long_match, _team_match, _stopped_match, _on_paper):
            # Keys are random, and a layout must not pass by the luck of short words.
            with patch.object(wordlist, "key_words", return_value=LONGEST_KEY):
                await play(sessions, digits, lambda seat: _Follower(seat, states))
    finally:
        await sessions.close()
    return states


def _numbers(digits):
    """Two secrets, and guesses that crack neither."""
    every = ("".join(each) for each in permutations("1234567890", digits))
    spread = islice(every, 0, None, 11 if digits == 3 else 1987)
    guesses = (guess for guess in spread if guess[:3] not in ("908", "427"))
    return "908712"[:digits], "427135"[:digits], guesses


async def _long_match(sessions, digits, follow):
    ours, theirs, guesses = _numbers(digits)
    host = await sessions.host(
        "Ana", Rules(digits=digits, rounds=3, hints=True), rematch=True, move_time=900
    )
    ana = follow(host.session.add_seat())
    await ana.keep("lobby")
    tv = follow(sessions.watch(host.address).session.add_seat())
    await tv.keep("tv-lobby")
    eva = follow(sessions.join(host.address, LONG_NAME, rematch=True).session.add_seat())
    await ana.keep("secret", can("secret"))
    await ana.keep("secret-typed", keys=ours[:2])
    await ana.keep("key-warning", key_changed=True, actions=(*ana.seat.view.actions, "trust"))
    for number in (1, 2, 3):
        await ana.do(actions.Secret(ours))
        await eva.do(actions.Secret(theirs))
        if number == 3:
            break
        await ana.keep(f"round-{number}-begins", can("peek"))
        for player, guess in [(eva, None), (ana, theirs)][:: 1 if number == 1 else -1]:
            await player.do(actions.Guess(guess) if guess else actions.GiveUp())
        await ana.keep(f"round-{number}-over", can("secret"))
    for attempt in range(1, 50):
        guess = next(guesses)
        await eva.do(actions.Guess(guess[::-1] if guess[::-1] != ours else guess))
        if attempt == 4:
            await ana.keep("turn", can("guess"), keys=theirs)
        await ana.do(actions.Guess(guess))
        if attempt == 3:
            await tv.keep("tv-3", has_attempts(3))
        if attempt == 14:
            await ana.until(has_attempts(14))
            await ana.do(actions.Propose(theirs[::-1]))
            await ana.keep("pending")
            await ana.keep("opponent-away", is_opponent_away=True)
            await ana.do(actions.TakeBack())
            for place, mark in enumerate(("no", "maybe", "yes"), 1):
                await ana.do(actions.Note(place * 2, place, mark))
            await ana.keep("notes", taps=("#notes-tab",))
            await ana.keep("more", taps=("#more-tab",))
            await ana.keep("question", taps=("#more-tab", "#menu [data-action=leave]"))
            await tv.keep("tv-14", has_attempts(14))
            await tv.keep("tv-paused", phase="paused", paused_by="lost")
    await eva.do(actions.Guess(next(guesses)))
    await ana.keep("last-attempt", can("guess"))
    await ana.do(actions.Guess(theirs))
    await ana.keep("won", can("rematch"))
    await tv.keep("tv-50", lambda view: view.verdict)
    await ana.do(actions.Rematch())
    await eva.keep("lost", lambda view: view.rematch)


async def _team_match(sessions, digits, follow):
    ours, theirs, guesses = _numbers(digits)
    host = await sessions.host(LONG_NAME, Rules(digits=digits), secret=ours, team_size=3)
    captain = follow(host.session.add_seat())
    luis = follow(host.session.add_seat(Player("Luis", "phone 1")))
    await captain.keep("gathering")
    bea = follow(host.session.add_seat(Player("Beatriz del Mar", "phone 2")))
    tv = follow(sessions.watch(host.address).session.add_seat())
    eva = follow(
        sessions.join(host.address, "Eva", secret=theirs, scorer=lying_once()).session.add_seat()
    )
    await eva.do(actions.Guess(next(guesses)))
    await captain.do(actions.Guess(next(guesses)))
    await eva.do(actions.Guess(next(guesses)))
    await captain.until(can("guess"))
    await luis.do(actions.Propose(theirs))
    await bea.do(actions.Propose(next(guesses)))
    await captain.do(actions.Propose(next(guesses)))
    await captain.keep("team", keys=theirs[::-1])
    await bea.keep("teammate", keys=theirs[::-1])
    await luis.do(actions.Chat("¿Probamos con el 7?", "team"))
    await captain.do(actions.Chat("¡Suerte!"))
    await eva.do(actions.Chat("ja" * 60))
    await captain.keep("chat", lambda view: len(view.chat) == 3, taps=("#chat-tab",))
    await captain.do(actions.Guess(theirs))
    await captain.keep("lie", lambda view: view.verdict, is_closed=True)
    await captain.keep("chat-at-the-end", taps=("#chat-tab",))
    await tv.keep("tv-lie", lambda view: view.verdict, is_closed=True)


async def _stopped_match(sessions, digits, follow):
    ours, theirs, guesses = _numbers(digits)
    host = await sessions.host("Pablo", Rules(digits=digits, turns="classic"), secret=ours)
    guest = sessions.join(host.address, "Inés", secret=theirs)
    pablo = follow(host.session.add_seat())
    await guest.guess(next(guesses))
    await pablo.until(lambda view: view.round and view.round.guest.attempts)
    guest.session.stop()
    await host.expect(events.Paused)
    await pablo.keep(
        "round-lost",
        phase="playing",
        paused_by=None,
        round_lost=True,
        actions=("guess", "propose", "give_up"),
    )
    await pablo.do(actions.Propose(theirs))
    await pablo.keep("opponent-stopped")
    await pablo.keep("claim", beaten="guest")
    await pablo.keep("link-lost", taps=("link",))
    host.session.stop()
    await pablo.keep("kept", lambda view: view.verdict, is_closed=True)


async def _on_paper(sessions, digits, follow):
    """Both ways, and a hint that compares two attempts."""
    secret, options = _numbers(digits)[1], Options(name="Ana", rematch=True)
    rules = Rules(digits=digits)
    async with practice.paper(options, rules, scores=True, secret=secret).running() as seat:
        ana = follow(seat)
        for first in "84":
            await ana.do(actions.Guess(first + "20965"[: digits - 1]))
        await ana.keep("paper-scored")
        while not (seat.view.hint and len(seat.view.hint.clues) == 2):
            assert not (seat.view.hint and seat.view.hint.guess)
            await ana.do(actions.Hint())
        await ana.keep("hint", actions=(*seat.view.actions, "copy_hint"))
    async with practice.paper(options, rules, scores=False).running() as seat:
        ana = follow(seat)
        await ana.do(actions.Answer(0, digits))
        await ana.keep("paper-asked", keys="1")
        await ana.do(actions.Answer(0, 2))
        await ana.keep("paper-no-fit")
        await ana.do(actions.Secret(seat.view.round.guest.attempts[0].guess[::-1]))
        await ana.keep("paper-miscounted")

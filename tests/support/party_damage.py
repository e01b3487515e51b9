"""Damages the data folder of a party in mid-evening, in seeded ways, and then finishes the party.

The party, its store and its phones' sessions are the real ones. Only the page is left out.
"""

import asyncio
import random
import shutil
from collections import Counter
from contextlib import asynccontextmanager, closing
from pathlib import Path
from unittest import mock

import torosnet
from tests.support.damage import KINDS, damage_file
from tests.support.peers import PATIENCE
from torosnet import actions, events
from torosnet.core.rules import Rules
from torosnet.engine.effects import SavePractice
from torosnet.engine.practice_log import PracticeLog
from torosnet.errors import TorosnetError
from torosnet.runtime.newcomers import Phone
from torosnet.runtime.party import host as host_module
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings, WantedBot
from torosnet.runtime.writers import PracticeWriter
from torosnet.store.data_dir import DataDir
from torosnet.store.repair import repair

FAULTS = (
    "table changed in silence",
    "door opened",
    "somebody blamed",
    "match counted twice",
    "name or streak lost",
    "party cannot go on",
)
PHONES = ("Ana", "Beto", "Cid")
RULES = Rules(digits=3, symbols=4, max_attempts=3)
GUESSES = ("012", "123", "230")
# There are many records and keys, and only one of each other file.
_WEIGHTS = {".jsonl": 1, ".key": 2}


class Phones:
    """Plays each phone's matches. Once `matches` have begun, a phone stops after one attempt."""

    def __init__(self, matches=None):
        self._matches, self.waiting = matches, set()

    async def serve(self, opened):
        opened()
        await asyncio.Event().wait()

    def invite(self, invitation):
        return invitation

    async def play(self, people, session):
        key = people[0].key
        async with session.running() as seat:
            pairing = int(session.driver.machine.config.pairing[1])
            async for update in seat.updates():
                event = update.event
                if isinstance(event, events.NeedSecret):
                    await seat.act(actions.Secret("321" if key < "8" else "230"))
                elif isinstance(event, events.YourTurn):
                    if self._matches is not None and pairing > self._matches and event.attempt > 1:
                        self.waiting.add(pairing)
                    else:
                        await seat.act(actions.Guess(GUESSES[event.attempt - 1]))


@asynccontextmanager
async def running(home, phones, stays=False, **settings):
    """The party, and a list that fills with its events."""
    with closing(DataDir(home)) as data_dir, mock.patch.object(host_module, "REST_TIME", 0):
        host, told = (
            PartyHost(data_dir, Settings(name="Casa", **settings), "127.0.0.1", 0, stays=stays),
            [],
        )

        async def listen():
            async for event in host.news():
                told.append(event)

        async with host.running(phones):
            listening = asyncio.create_task(listen())
            await until(lambda: told)
            yield host, told
            for key in host.party.members:
                host.saw_the_end(key)
        await listening


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def results_of(party):
    return {each.number: (each.winner, each.is_proved) for each in party.ended}


class Evening:
    """A league of three phones and a bot, with a code and a streak, stopped at two moments."""

    def __init__(self, folder):
        self.live, self.copies, self.results = folder / "live", [], []

    async def play(self):
        bot = WantedBot("easy", "Toro", is_named=True)
        first = {"rules": RULES, "bots": (bot,), "code": True, "wanted": 4}
        for matches in (2, 4):
            phones = Phones(matches)
            async with running(self.live, phones, **first) as (host, told):
                first, self.code = {}, told[0].code
                self.keys = {name: host.admit_phone(Phone(name * 9, name)) for name in PHONES}
                await until(lambda: host.party.open and host.party.open.keys() <= phones.waiting)  # noqa: B023
                streak = SavePractice(PracticeLog().with_solved(1, 5))
                PracticeWriter(host.data_dir, self.keys["Ana"]).write(streak, None)
                # A copy that is taken now is what a kill would leave.
                self._save(host)
            self._save(host)
        return self

    def _save(self, host):
        to = self.live.with_name(f"copy{len(self.copies)}")
        self.copies.append(
            shutil.copytree(
                self.live, to, ignore=shutil.ignore_patterns("*-shm", "*.lock", "locks")
            )
        )
        self.results.append(results_of(host.party))

    def lay_out(self, age=-1):
        shutil.rmtree(self.live)
        shutil.copytree(self.copies[age], self.live)
        return self.results[age]

    def damage(self, chance):
        """Damage or delete one file. Give its path, how, and the results from before."""
        before, kind = self.lay_out(chance.choice([-1, -2])), chance.choice([*KINDS, "lost file"])
        paths = [p for p in sorted(self.live.rglob("*")) if p.is_file() and p.stat().st_size]
        path = chance.choices(paths, [_WEIGHTS.get(each.suffix, 6) for each in paths])[0]
        older = chance.choice(self.copies[:2]) / path.relative_to(self.live)
        at = path.unlink() if kind == "lost file" else damage_file(chance, kind, path, older)
        return path, f"{kind} in {path.relative_to(self.live)}, at {at}", before

    async def finish(self, before):
        """Follow each message's advice, and play to the end. Give the faults, cures and notices."""
        cures = set()
        for _ in range(3):
            try:
                faults, notices = await self._finish(before)
                return faults, cures, notices
            except TorosnetError as error:
                said = str(error)
            if "torosnet repair" in said:
                cures.add("repair")
                repair(DataDir(self.live))
            elif "from a backup" in said and "identity.key" in said:
                cures.add("key from a backup")
                shutil.copy(self.copies[-1] / "identity.key", self.live)
        return {"party cannot go on"}, cures, [said]

    async def _finish(self, before):
        faults = set()
        async with running(self.live, Phones()) as (host, told):
            party, now = host.party, results_of(host.party)
            is_same = told[0].resumed and all(now.get(n) == result for n, result in before.items())
            faults |= {"door opened"} if not told[0].code or _lets_in_a_stranger(host) else set()
            able = {key for key in party.members if host.data_dir.local_players.holds(key)}
            for name, key in self.keys.items():
                if key in able and host.admit_phone(Phone(name * 9, None)) != key:
                    faults.add("name or streak lost")
            if not self._has_names_and_streak(host.data_dir, able):
                faults.add("name or streak lost")
            await until(lambda: party.phase == "over" or host.is_closed)
        notices = [each.code for each in told if isinstance(each, events.Error)]
        if not (is_same or "damaged_party" in notices) or (
            torosnet.standings(host.writer.folder.path) != party.standings()
        ):
            faults.add("table changed in silence")
        for each in party.ended:
            loser = each.winner and each.keys["guest" if each.winner == "host" else "host"]
            if (each.verdict and each.verdict.cheats) or (each.is_walkover and loser in able):
                faults.add("somebody blamed")
        meetings = Counter(frozenset(each.keys.values()) for each in party.ended if each.is_proved)
        with closing(DataDir(self.live)) as data_dir:
            most = max((row.played for row in data_dir.tallies.table()), default=0)
        if max(meetings.values()) > 1 or most > len(PHONES):
            faults.add("match counted twice")
        return faults, notices

    def _has_names_and_streak(self, data_dir, able):
        names = {key: player.name for key, player in data_dir.local_players.by_key().items()}
        streak = PracticeWriter(data_dir, self.keys["Ana"]).load().streak_on(5)
        return streak == 5 and all(names[k] == name for name, k in self.keys.items() if k in able)


def _lets_in_a_stranger(host):
    """Under a member's key. A name whose key is lost may be taken, by a new player."""
    known = set(host.party.members)
    for name in PHONES:
        if host.data_dir.local_players.find(name):
            try:
                if host.admit_phone(Phone(f"a stranger as {name}", name)) in known:
                    return True
            except TorosnetError:
                pass
    return False


async def _run_cases(folder, seeds):
    evening, counts, failures = await Evening(Path(folder)).play(), Counter(), []
    for seed in seeds:
        path, how, before = evening.damage(random.Random(seed))
        try:
            faults, cures, notices = await evening.finish(before)
        except TimeoutError:
            faults, cures, notices = {"party cannot go on"}, (), ()
        kind = (
            path.name
            if path.parent == evening.live
            else f"{path.relative_to(evening.live).parts[0]}/*{path.suffix}"
        )
        counts.update(["cases", f"damaged: {kind}", *faults, *(f"cured by: {c}" for c in cures)])
        counts.update(f"said: {code}" for code in set(notices))
        if faults:
            failures.append(f"seed {seed}: {sorted(faults)}: {how}: {notices}")
    return counts, failures


def run_cases(folder, seeds):
    """How often each thing happened, and a line for each case with a fault."""
    return asyncio.run(_run_cases(folder, seeds))

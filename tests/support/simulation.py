"""Two Sides, a disk each and a wire between them, with no socket and no sleep."""

import random
from collections import deque
from functools import cache

import msgspec

from torosnet import actions, events
from torosnet.bots.levels import bot
from torosnet.core import entries, record
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Rules
from torosnet.core.verdict import Player
from torosnet.engine import effects
from torosnet.engine.config import SideConfig
from torosnet.engine.side import Side

NAMES = {"host": "ana", "guest": "eva"}
KEYS = {side: SigningKey(side.encode().ljust(32)) for side in SIDES}


class Crash(Exception):
    pass


class Process:
    """One side's program. Only `disk` and `openings` outlive a crash."""

    def __init__(self, world, name, **config):
        self.world, self.name = world, name
        self.config = SideConfig(
            name, NAMES[name], world.rules if name == "host" else None, **config
        )
        self.disk, self.openings, self.standing = [], {}, "open"
        self.events, self.signed = [], {}
        self.start()

    def start(self):
        referee = Referee()
        for entry in self.disk:
            referee.add(entry, trusted=True)
        saved = effects.SavedMatch(referee, dict(self.openings), standing=self.standing)
        self.side = Side(self.config, KEYS[self.name], saved)
        self.seat = self.side.add_seat()
        self.inbox, self.is_linked = deque(), False

    def step(self):
        for effect in self.side.effects(self.world.now):
            if isinstance(effect, effects.Save | effects.Send | effects.Conclude):
                self.world.may_crash(self)
                self._carry_out(effect)
                self.world.may_crash(self)
            else:
                self._carry_out(effect)

    def act(self, action):
        self.side.act(self.seat, action, self.world.now)
        self.step()

    def receive(self, message):
        self.side.receive(message, self.world.now)
        self.step()

    def named(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def _carry_out(self, effect):
        match effect:
            case effects.Save():
                self.disk += effect.entries
                self.openings |= effect.openings
                for entry in effect.entries:
                    self._note_if_ours(entry)
            case effects.Send():
                self._check_saved_first(effect.message)
                if self.is_linked and self.world.is_wired:
                    self.world[OTHER[self.name]].inbox.append(effect.message)
            case effects.Conclude():
                self.standing = effect.standing
            case effects.Discard():
                self.disk, self.openings = [], {}
            case effects.Hangup():
                self.is_linked = self.world.is_wired = False
            case effects.Notify(seat, update) if seat == self.seat:
                self.events.append(update.event)
                self.view = update.view

    def _check_saved_first(self, message):
        for value in msgspec.json.decode(message).get("entries", ()):
            entry = entries.parse(value)
            assert entry.parent is None or entry in self.disk, "sent before it was saved"

    def _note_if_ours(self, entry):
        is_move = isinstance(entry.body, entries.Move)
        if is_move and entry.body.side == self.name:
            first = self.signed.setdefault(entry.parent, entry.hash)
            assert first == entry.hash, "two entries for one place"


class World(dict):
    def __init__(self, rules=None, seed=0, host=(), guest=()):
        self.rules, self.seed = rules or Rules(), seed
        self.now, self.is_wired = 0.0, False
        self.crash_points, self.should_crash = 0, lambda: False
        self["host"] = Process(self, "host", **dict(host))
        self["guest"] = Process(self, "guest", **dict(guest))
        self.host, self.guest = self["host"], self["guest"]

    def may_crash(self, process):
        self.crash_points += 1
        if self.should_crash():
            raise Crash(process)

    def connect(self):
        """As a listener does: a guest whose offer the host has lost must start over."""
        self.host.step()
        ours, theirs = self.guest.side.referee, self.host.side.referee
        if ours.match and next(iter(ours.nodes)) not in theirs:
            self.guest.side._peer.start_over()
        self.is_wired = True
        for name, process in self.items():
            other = OTHER[name]
            process.inbox.clear()
            process.is_linked = True
            process.side.connected(Player(NAMES[other], KEYS[other].public))
        for process in self.values():
            process.step()
        return self

    def notice_the_break(self, process):
        self.is_wired = process.is_linked = False
        process.inbox.clear()
        process.side.disconnected()
        process.step()

    def cut(self):
        for process in self.values():
            self.notice_the_break(process)

    def deliver(self):
        """Pass messages until there are none."""
        for _ in range(10_000):
            waiting = [process for process in self.values() if process.inbox and process.is_linked]
            if not waiting:
                return self
            waiting[0].receive(waiting[0].inbox.popleft())
        raise AssertionError("the sides never fall silent")

    def wait(self, seconds):
        self.now += seconds
        for process in self.values():
            process.step()

    def begin(self, host="4271", guest="9305"):
        self.connect().deliver()
        return self.do("host", actions.Secret(host)).do("guest", actions.Secret(guest))

    def do(self, name, action):
        self[name].act(action)
        return self.deliver()

    def play(self, script):
        for step in script.split():
            action = actions.GiveUp() if step[1] == "-" else actions.Guess(step[1:])
            self.do("host" if step[0] == "h" else "guest", action)
        return self

    def answer_question(self, process):
        """The same answer, however often and by whichever process it is asked."""
        question = process.side._state.question
        if isinstance(question, events.NeedSecret):
            chance = random.Random(f"{self.seed} {process.name} {question.round}")
            process.act(actions.Secret(self.rules.draw(chance)))
        else:
            process.step()
            process.act(actions.Guess(bot("medium", self.seed)(process.view.board)))

    def run(self, chance, trouble=0.0):
        """Play to the end, taking what can happen next in a random order."""
        for _ in range(20_000):
            if all(process.side._state.is_done for process in self.values()):
                return self
            try:
                self._one_thing(chance, trouble)
            except Crash as crash:
                self.is_wired = False
                crash.args[0].start()
        raise AssertionError("the match never ends")

    def _one_thing(self, chance, trouble):
        process = self[chance.choice(SIDES)]
        self.now += 0.001
        if process.side._state.is_done and not process.inbox:
            # Its program exits, and the other may be left waiting for a receipt.
            other = self[OTHER[process.name]]
            if not other.inbox:
                self.notice_the_break(other)
                self.wait(60)
        elif chance.random() < trouble:
            self.is_wired = False
            for each in self.values():
                while each.inbox and chance.random() < 0.5:
                    each.inbox.pop()
        elif process.inbox and process.is_linked and chance.random() < 0.8:
            is_repeated = chance.random() < trouble
            process.receive(process.inbox[0] if is_repeated else process.inbox.popleft())
        elif process.side._state.question:
            self.answer_question(process)
        elif not self.is_wired and process.is_linked and chance.random() < 0.5:
            self.notice_the_break(process)
        elif not self.is_wired and not any(each.side._state.is_done for each in self.values()):
            self.notice_the_break(self.guest)
            self.connect()

    def result(self):
        """The verdict, once both records are shown to be the same bytes."""
        records = []
        for process in self.values():
            referee = Referee()
            for entry in process.disk:
                referee.add(entry, trusted=True)
            records.append(record.write(referee))
        assert records[0] == records[1]
        verdict = referee.verdict()
        boards = [
            (r.hand(side).secret, r.hand(side).attempts) for r in verdict.rounds for side in SIDES
        ]
        return verdict.verdict, verdict.winner, verdict.findings, boards


def rules_for(seed):
    chance = random.Random(seed)
    turns = chance.choice(["alternate", "classic"])
    return Rules(3, chance.randint(1, 2), turns, max_attempts=chance.randint(1, 6))


def run_schedule(seed):
    """One match with crashes, cuts, repeats and delays must end as the unbroken one does."""
    game, chance = seed // 100, random.Random(seed)
    world = World(rules_for(game), game)
    world.should_crash = lambda: chance.random() < 0.02
    assert world.run(chance, trouble=0.03).result() == unbroken(game)


@cache
def unbroken(game):
    result = World(rules_for(game), game).run(random.Random(0)).result()
    assert result[0] == "verified"
    return result

"""Parties of real signed entries, with players who misbehave and an organiser who interferes.

The `Organiser`, the `Relay`, the log and each player's `Side` are the real ones. There is no socket
and no clock. How each match would end if both played on is fixed by the seed, so a party can be
played again without its misbehaviour, and the two tables compared. A `Race` has a keeper that may
misbehave too, a latecomer, and an organiser whose program is killed.
"""

import random
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile

from torosnet.core import entries, record
from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER, SIDES, Attempt, Rules, score
from torosnet.core.verdict import Player
from torosnet.engine import effects
from torosnet.engine import messages as match_messages
from torosnet.engine.config import SideConfig
from torosnet.engine.side import Side
from torosnet.errors import InputError
from torosnet.events import NeedSecret
from torosnet.party import log, messages, stored, views
from torosnet.party.organiser import Organiser
from torosnet.party.relay import Relay
from torosnet.party.state import Party
from torosnet.party.timetable import Timetable
from torosnet.ui.present import results, verdicts

NAMES = ("Ana", "Beto", "Cid", "Dora", "Eva")
KEYS = {name: SigningKey(name.encode().ljust(32)) for name in (*NAMES, "Casa")}
NAME_OF = {key.public: name for name, key in KEYS.items()}
RULES = Rules(digits=3, max_attempts=5)
SECRET, MISSES = "123", ("456", "145", "267", "381", "792")
# It gives every miss the same answer as the secret does, so only a reveal can prove it false.
ALIBI = "178"
MOST_SECONDS = 20_000

# "lie" dodges every crack, and "hide" does so plausibly and never reveals. "withhold" keeps an
# answer back, and "sulk" its reveal. "stall" stops moving. "quit" leaves the party.
FAULTS = (
    "lie",
    "hide",
    "withhold",
    "sulk",
    "vanish",
    "stall",
    "give_up",
    "resign",
    "leave",
    "quit",
)
KEEPERS_FAULTS, RUNNERS_FAULTS = FAULTS[:4], FAULTS[4:]


@dataclass(frozen=True)
class Fault:
    """What a player does in their `match`, counted from 1, at this `attempt` or when beaten."""

    kind: str
    match: int
    attempt: int


class Wire:
    """A link from the relay to one program."""

    def __init__(self, evening):
        self.inbox, self.is_up, self.number = deque(), True, len(evening.wires)
        evening.wires.append(self)

    def hang_up(self):
        self.is_up = False


class Program:
    """One player's side of one pairing. It does what an `Entrant` does, unless it has a fault."""

    def __init__(self, evening, pairing, side, fault):
        self.evening, self.pairing, self.side, self.fault = evening, pairing, side, fault
        self.name, self.rival = pairing.names[side], pairing.names[OTHER[side]]
        self.needs = evening.attempts_needed(self.name, self.rival)
        opened = evening.party.opened
        config = SideConfig(
            *(side, self.name, pairing.rules if side == "host" else None, opened.clock),
            pairing=(evening.party.id, pairing.number),
            scorer=self._answer,
        )
        self.machine, self.wire = Side(config, KEYS[self.name]), None
        # What it has done wrong, and when; and whether that was before the party stopped the match.
        self.did, self.did_at, self.did_unasked = None, None, False
        self.is_mute = self.has_handed_in = False
        self.moves_at = None
        self.step()

    @property
    def state(self):
        return self.machine._state

    def run(self):
        """Do one thing that is due, and say whether there was any."""
        if self.is_mute or not self.evening.is_online(self.name):
            if self.wire and not (self.wire.is_up and self.evening.is_online(self.name)):
                self._hang_up()
                return True
            return False
        if self.wire and self.wire.inbox:
            self._read(self.wire.inbox.popleft())
        elif self.wire and not self.wire.is_up:
            self._hang_up()
        elif not self.wire and not self.has_handed_in:
            self._connect()
        else:
            return self._obey_the_party() or self._move()
        return True

    def step(self):
        for effect in self.machine.effects(self.evening.now):
            if isinstance(effect, effects.Save) and any(map(self._keeps_back, effect.entries)):
                self._misbehave()
                self.is_mute = True
                earlier = list(takewhile(lambda each: not self._keeps_back(each), effect.entries))
                for batch in match_messages.carrying(earlier) if self.wire else ():
                    self._send(batch)
            elif isinstance(effect, effects.Send) and self.wire and not self.is_mute:
                self._send(effect.message)

    def _read(self, data):
        if self.state.sync:
            self.machine.receive(data, self.evening.now)
        elif messages.read(data, messages.Linked):
            self.machine.connected(Player(self.rival, KEYS[self.rival].public))
        self.step()

    def _connect(self):
        self.wire, referee = Wire(self.evening), self.machine.referee
        for batch in match_messages.carrying(referee.beyond(())):
            self._send(batch)
        self.has_handed_in = bool(self.pairing.end) and not self._is_open
        if not self.pairing.end:
            self._send(messages.write(messages.Ready(next(iter(referee.nodes), None))))

    def _send(self, data):
        evening = self.evening
        relay = evening.relays[self.pairing.number]
        relay.receive(self.side, self.wire.number, data, evening.now, is_local=True)
        evening.follow(self.pairing)

    def _hang_up(self):
        wire, self.wire = self.wire, None
        relay = self.evening.relays[self.pairing.number]
        relay.disconnected(self.side, wire.number, self.evening.now)
        self.evening.follow(self.pairing)
        self.machine.disconnected()
        self.step()

    def _obey_the_party(self):
        state, is_paused = self.state, self.evening.party.phase == "paused"
        if state.is_clock_stopped != is_paused:
            self.machine.stop_the_clock(is_stopped=is_paused)
        elif (self.pairing.stop or self.pairing.end) and self._is_open:
            self.machine.close_for_the_party()
            if not state.is_linked:
                self.wire.hang_up()
        elif (deadline := state.deadline) is None or deadline > self.evening.now:
            return False
        self.step()
        return True

    @property
    def _is_open(self):
        referee = self.machine.referee
        return referee.match and not referee.has_ended(self.side) and not self.state.verdict

    def _move(self):
        state, now = self.state, self.evening.now
        if not (question := state.question) or self.did == "stall":
            self.moves_at = None
            return False
        self.moves_at = self.moves_at or now + self.evening.chance.choice([1, 2, 5, 20])
        if now < self.moves_at:
            return False
        self.moves_at = None
        if isinstance(question, NeedSecret):
            state.choose_secret(SECRET)
        elif not self._throws(question.attempt):
            state.choose_guess(
                SECRET if question.attempt == self.needs else MISSES[question.attempt - 1]
            )
        self.step()
        return True

    def _throws(self, attempt):
        fault, state, evening = self.fault, self.state, self.evening
        if not fault or fault.kind in ("lie", "hide", "withhold", "sulk"):
            return False
        if attempt < fault.attempt and not state.referee.position.is_beaten(self.side):
            return False
        self._misbehave()
        match fault.kind:
            case "vanish":
                evening.offline_until[self.name] = MOST_SECONDS
            case "quit":
                evening.offline_until[self.name] = MOST_SECONDS
                evening.organiser.set_status(KEYS[self.name].public, "left")
            case "give_up":
                state.choose_guess(None)
            case "resign" | "leave":
                state.close(fault.kind)
        return True

    def _answer(self, secret, guess):
        if guess == secret and self.fault and self.fault.kind in ("lie", "hide"):
            self._misbehave()
            return score(ALIBI, guess) if self.fault.kind == "hide" else Attempt(guess, 0, 0)
        return score(secret, guess)

    def _keeps_back(self, entry):
        body, kind = entry.body, self.fault and self.fault.kind
        if getattr(body, "side", None) != self.side:
            return False
        if kind == "withhold" and isinstance(body, entries.Answer):
            return body.attempt >= self.fault.attempt or body.bulls == RULES.digits
        is_hiding = kind == "sulk" or (kind == "hide" and self.did)
        return is_hiding and isinstance(body, entries.Reveal | entries.Close)

    def _misbehave(self):
        if not self.did:
            self.did, self.did_at = self.fault.kind, self.evening.now
            self.did_unasked = self.pairing.number not in self.evening.ruled


class Evening:
    """One party. With `lost`, that player plays on in that match of theirs, and loses it."""

    def __init__(self, seed, faults, *, interferes=False, lost=None):
        self.seed, self.faults, self.interferes, self.lost = seed, faults, interferes, lost
        self.chance = chance = random.Random(seed)
        names, swiss_rounds = NAMES[: chance.choice([2, 3, 3, 4, 4, 5])], None
        if len(names) > 3 and chance.random() < 0.7:
            swiss_rounds = chance.randint(1, 3)
        clock, house = chance.choice([None, 30]), KEYS["Casa"]
        opened = log.Opened(f"{seed:064x}", "Casa", house.public, "", RULES, clock, swiss_rounds, 2)
        self.log = log.Log()
        self.lines, self.records = [self.log.sign(opened, house)], {}
        self.party = Party(opened, self.log.party_id)
        self.organiser = Organiser(self.party, len(names))
        self.wires, self.outbox = [], []
        self.now, self.offline_until, self.counts = 0.0, {}, Counter()
        self.relays, self.programs, self.ended_at = {}, {}, {}
        # The pairings that the organiser's own action has touched, and when a pause last ended.
        self.ruled, self.paused_until = set(), 0.0
        for name in names:
            self.organiser.enter(KEYS[name].public, name, "computer")

    def attempts_needed(self, name, rival):
        matches = self._matches_of(name)
        if self.lost in ((name, matches), (rival, self._matches_of(rival))):
            return 4 if self.lost == (name, matches) else 1
        return random.Random(f"{self.seed} {name} {rival}").randint(1, 3)

    def find(self, match):
        return [(match, [self.records[match]])] if match in self.records else []

    def is_online(self, name):
        return self.now >= self.offline_until.get(name, 0)

    def follow(self, pairing):
        if not isinstance(pairing.end, log.Decided):
            relay = self.relays[pairing.number]
            self.organiser.follow(pairing.number, relay.progress, relay.links(self.now))
        self.carry_out()

    def carry_out(self):
        """Store the organiser's facts, and do on the wires what the relays ask."""
        for fact in self.organiser.facts:
            self._write(fact)
        for effect in self.outbox:
            wire = self.wires[effect.link]
            wire.inbox.append(effect.message) if isinstance(
                effect, effects.Send
            ) else wire.hang_up()
        self.organiser.facts.clear()
        self.outbox.clear()

    def run(self):
        while self.party.phase != "over":
            party, organiser = self.party, self.organiser
            assert self.now < MOST_SECONDS, "the party never ends"
            self.now += (seconds := self._quiet_time())
            organiser.present = {key for key in party.members if self.is_online(NAME_OF[key])}
            for pairing in list(party.open.values()):
                self.follow(pairing)
            organiser.advance(seconds)
            self.carry_out()
            self._check_who_is_named()
            if self.interferes and party.phase != "over":
                self._interfere()
            if party.phase != "over" and self._is_deserted():
                self.ruled.update(party.open)
                organiser.end()
            self.carry_out()
            self._play()
            self._after_a_step()
        return self

    def _after_a_step(self):
        pass

    def rank_of(self, name):
        return next(row.rank for row in self.party.standings() if row.name == name)

    def _matches_of(self, name):
        return self.party.met[KEYS[name].public].total()

    def _quiet_time(self):
        """A second, or longer where nothing can happen but the end of a long wait."""
        programs = [each for number in self.party.open for each in self.programs.get(number, ())]
        is_recent = any(each.did and self.now < each.did_at + 70 for each in programs)
        is_busy = any(each.moves_at or each.pairing.stop for each in programs)
        is_away = any(self.now < until < MOST_SECONDS for until in self.offline_until.values())
        return 1.0 if is_recent or is_busy or is_away or not self.now else 5.0

    def _is_deserted(self):
        members = [each for each in self.party.members.values() if each.is_taking_part]
        return all(self.offline_until.get(each.name) == MOST_SECONDS for each in members)

    def _play(self):
        for number, pairing in list(self.party.open.items()):
            if number not in self.programs:
                self.programs[number] = [
                    Program(self, pairing, side, self._fault_of(pairing.names[side]))
                    for side in SIDES
                ]
        for programs in self.programs.values():
            if self.party.phase == "over" or isinstance(programs[0].pairing.end, log.Decided):
                continue
            for _ in range(1000):
                if not [each for each in programs if each.run()]:
                    break
            else:
                raise AssertionError("the sides never fall silent")

    def _fault_of(self, name):
        fault = self.faults.get(name)
        return fault if fault and fault.match == self._matches_of(name) else None

    def _interfere(self):
        """The organiser rules at any moment, and most often just after someone has misbehaved."""
        chance, party, organiser = self.chance, self.party, self.organiser
        if party.phase == "paused":
            self.paused_until = self.now
            if chance.random() < 0.1:
                organiser.start()
        programs = [each for number in party.open for each in self.programs.get(number, ())]
        heated = [each for each in programs if each.did and self.now < each.did_at + 20]
        if not programs or chance.random() > (0.08 if heated else 0.01):
            return
        pairing = chance.choice(heated or programs).pairing
        key, action = pairing.keys[chance.choice(SIDES)], chance.randrange(8)
        self.counts["rulings"] += action < 5
        with suppress(InputError):
            if action < 3:
                self.ruled.add(pairing.number)
                organiser.award_walkover(key)
            elif action == 3:
                self.ruled.add(pairing.number)
                organiser.set_status(key, "removed")
            elif action == 4:
                self.ruled.update(party.open)
                organiser.end()
            elif action == 5:
                organiser.pause()
            elif self.is_online(NAME_OF[key]):
                self.offline_until[NAME_OF[key]] = self.now + chance.choice([1, 2, 4])
                self.counts["dropped links"] += 1

    def _write(self, fact):
        if isinstance(fact, log.Decided | log.Walkover):
            self.ended_at.setdefault(fact.pairing, self.now)
            if (relay := self.relays.get(fact.pairing)) and relay.referee.match:
                self.records[relay.referee.match] = record.write(relay.referee).decode()
        self.lines.append(self.log.sign(fact, KEYS["Casa"]))
        for number, pairing in self.party.pairings.items():
            if number not in self.relays:
                self.relays[number] = Relay(self.party, pairing, Referee(), self.outbox)
        if isinstance(fact, log.StatusChanged) and fact.idle:
            name = NAME_OF[fact.key]
            assert self.has_done(name, "stall", "vanish", "withhold", "hide", "sulk"), (
                f"{name} is called idle"
            )

    def has_done(self, name, *kinds):
        programs = (each for both in self.programs.values() for each in both)
        return any(each.name == name and each.did in kinds for each in programs)

    def _check_who_is_named(self):
        for number, pairing in self.party.open.items():
            if not (countdown := self.organiser.countdown(number)):
                continue
            named = self.programs[number][SIDES.index(countdown.side)]
            is_offline = self.now <= self.offline_until.get(named.name, -9) + 1
            truth = {
                "answer": named.did == "withhold" or is_offline,
                "reveal": named.is_mute or is_offline,
                "beaten": self.relays[number].progress.favourite == OTHER[named.side]
                and (named.did or is_offline),
                "gone": is_offline or named.is_mute,
                "move": named.did,
            }
            assert truth[countdown.cause], f"{pairing.names[named.side]} is named: {countdown}"
            self.counts["players named"] += countdown.seconds_left == 10


class Race(Evening):
    """Casa is the keeper. A fault's `match` is a heat, and a sixth attempt is one too many."""

    def __init__(self, seed, faults, *, interferes=False):
        super().__init__(seed, faults, interferes=interferes)
        chance, organiser = self.chance, self.organiser
        organiser.change_game(log.Game(RULES, None, chance.randint(1, 3), KEYS["Casa"].public))
        organiser.give_head_start(KEYS["Ana"].public, chance.choice([0, 0, 2]))
        organiser.times.minutes = chance.choice([None, None, 1, 2]) if interferes else None
        self.latecomer = next(iter(NAMES[len(self.party.members) :]), None)
        self.comes_at, self.late_by = chance.randint(2, 90), 0

    def attempts_needed(self, name, rival):
        return random.Random(f"{self.seed} {name} {len(self.party.heats)}").randint(1, 6)

    def _matches_of(self, name):
        return len(self.party.heats)

    def _check_who_is_named(self):
        """Nobody is named in a race."""

    def _after_a_step(self):
        if self.party.phase == "over":
            return
        self.late_by += self.organiser.times.is_up
        assert self.late_by <= 15, "it went on after its time"
        if self.latecomer and self.now >= self.comes_at:
            self.organiser.enter(KEYS[self.latecomer].public, self.latecomer, "computer")
            self.latecomer = None
            self.counts["latecomers"] += 1
            self.carry_out()
        if self.interferes and not self.organiser.is_ending and self.chance.random() < 0.02:
            self._kill()

    def _kill(self):
        """Only the folder is left, and what each side has stored."""
        folder, times = read_folder(self), self.organiser.times
        self.party = party = folder.party
        self.organiser = Organiser(party, len(party.members), Timetable(times.minutes, times.now))
        for number, pairing in party.pairings.items():
            referee = stored.referee_of(party, pairing, self.find)
            self.relays[number] = Relay(party, pairing, referee, self.outbox)
            for program in self.programs.get(number, ()):
                program.pairing, program.wire = pairing, None
                program.machine.disconnected()
                program.step()
        self.counts["kills"] += 1

    def _interfere(self):
        chance, organiser = self.chance, self.organiser
        if self.party.phase == "paused" and chance.random() < 0.2:
            organiser.start()
        key, action = chance.choice(list(self.party.members)), chance.randrange(200)
        with suppress(InputError):
            if action == 0:
                self.ruled.update(self.party.open)
                organiser.end_heat()
                self.counts["rulings"] += 1
            elif action == 1:
                organiser.add_time(30)
            elif action == 2:
                organiser.pause()
            elif action < 7 and self.is_online(NAME_OF[key]):
                self.offline_until[NAME_OF[key]] = self.now + chance.choice([1, 2, 4])


def run_race(seed):
    """Play one race, check it, and give counts of what happened in it."""
    chance, is_alone = random.Random(f"faults {seed}"), seed % 2 == 0
    faults = {
        name: Fault(
            chance.choice(KEEPERS_FAULTS if name == "Casa" else RUNNERS_FAULTS),
            *(chance.choice([1, 1, 2]), chance.randint(1, 3)),
        )
        for name in chance.sample(("Casa", *NAMES[:3]), 1 if is_alone else 2)
    }
    race = Race(seed, faults, interferes=not is_alone).run()
    counts = race.counts + Counter(races=1, timed=bool(race.organiser.times.minutes))
    for run in race.party.ended:
        if programs := race.programs.get(run.number):
            counts.update(each.did for each in programs if each.did)
            _check_the_run(race, run, *programs)
    _check_the_folder(race)
    return counts


def _check_the_run(race, run, keeper, runner):
    cost, most = race.party.cost_of(run), RULES.max_attempts + 1
    fair = run.rules.cost("guest", runner.needs) if runner.needs < most else most
    cheats = run.verdict.cheats if run.verdict else set()
    assert "guest" not in cheats and (keeper.did or not cheats), "a fair side is blamed"
    if keeper.did == "lie":
        assert cheats == {"host"}, "the record does not prove the keeper's lie"
    if cheats:
        assert cost <= fair, "the keeper's lie cost the runner"
        return
    assert cost >= fair, f"{runner.did} paid"
    assert cost == most or not runner.did, f"{runner.did} cost less than the most"
    seen = runner.machine.referee.position.round.guest if runner.machine.referee.match else None
    if seen and seen.state == "cracked":
        assert cost == fair, "a crack was lost"
    elif not (runner.did or keeper.did or run.stop or run.number in race.ruled) and run.match:
        assert len(seen.attempts) == RULES.max_attempts, "a fair run was cut off"


def faults_for(seed, how_many):
    chance = random.Random(f"faults {seed}")
    return {
        name: Fault(chance.choice(FAULTS), chance.choice([1, 1, 2, 3]), chance.randint(1, 3))
        for name in chance.sample(NAMES[: 2 + how_many], how_many)
    }


def run_party(seed):
    """Play one party, check it, and give counts of what happened in it."""
    is_alone = seed % 2 == 0
    faults = faults_for(seed, 1 if is_alone else 3)
    evening = Evening(seed, faults, interferes=not is_alone).run()
    counts = evening.counts + Counter(parties=1)
    for pairing in evening.party.ended:
        if programs := evening.programs.get(pairing.number):
            counts.update(each.did for each in programs if each.did)
            counts += _check_the_result(evening, pairing, programs)
            _check_the_sentences(evening, pairing, programs)
    _check_the_folder(evening)
    if is_alone:
        counts += _check_the_rank(evening)
    return counts


def _check_the_result(evening, pairing, programs):
    counts, referee = Counter(matches=1), evening.relays[pairing.number].referee
    is_ruled = pairing.number in evening.ruled
    for fair, other in (programs, programs[::-1]):
        if fair.did or evening.offline_until.get(fair.name) == MOST_SECONDS:
            continue
        has_earned = referee.match and referee.winner_if_fair() == fair.side
        is_plain = other.did_unasked and other.did in ("lie", "hide", "resign", "withhold")
        is_hopeless = other.did == "withhold" and referee.position.is_beaten(fair.side)
        # A plausible liar whose link is down cannot be told from a fair winner, so a ruling stands.
        is_cut = any(map(_was_cut, programs))
        is_unknowable = other.did in ("lie", "hide") and is_ruled and is_cut
        if has_earned or (is_plain and not (is_hopeless or is_unknowable)):
            assert pairing.winner == fair.side, f"{fair.name} lost an earned win to {other.did}"
            counts["earned wins"] += 1
        if not is_ruled and referee.match:
            assert _points(pairing, fair.side) >= _fair_points(fair, other), "playing on cost"
        if other.did and evening.paused_until < other.did_at and not _was_cut(fair):
            waited = evening.ended_at[pairing.number] - other.did_at
            is_beaten = referee.position.is_beaten(other.side)
            if other.did == "withhold" and not (is_hopeless and is_cut):
                assert waited <= 60, f"a withheld answer held the match up for {waited} s"
            elif is_beaten and other.did in ("vanish", "quit", "sulk"):
                assert waited <= 30, f"a beaten player held the match up for {waited} s"
    return counts


def _was_cut(program):
    return program.name in program.evening.offline_until


def _points(pairing, side):
    if pairing.winner:
        return 2 * (pairing.winner == side)
    return int(pairing.is_proved)


def _fair_points(program, other):
    return 1 + (program.needs < other.needs) - (program.needs > other.needs)


def _check_the_sentences(evening, pairing, programs):
    said = [results.sentence(views.result_of(pairing, evening.party))]
    if verdict := pairing.verdict:
        said += [verdicts.headline(verdict), *verdicts.details(verdict)]
    text = " ".join(said)
    for program, other in (programs, programs[::-1]):
        name, did = program.name, program.did
        has_won = pairing.winner == program.side
        truths = {
            f"{name} cheated": did in ("lie", "hide"),
            "oth cheated": did in ("lie", "hide"),
            "oth sides cheated": did in ("lie", "hide"),
            f"{name} answered": did in ("lie", "hide"),
            f"{name} resigned": did in ("resign", "stall"),
            f"{name} kept running out": did == "stall",
            f"{name} left": did == "leave",
            f"{name} closed the match": pairing.stop or pairing.is_walkover,
            f"{name} owes the reveal": program.is_mute or _was_cut(program),
            f"{name} wins": has_won,
            f"{name} beat": has_won,
            " drew.": program.needs == other.needs or did or other.did,
        }
        untrue = [words for words, is_true in truths.items() if words in text and not is_true]
        assert not untrue, f"{untrue} of one who did {did}, in: {text}"


def read_folder(evening):
    return stored.read(b"".join(evening.lines).decode(), evening.find)


def _check_the_folder(evening):
    """Everyone has a row, and a stranger works the same table out from the log and the records."""
    folder, table = read_folder(evening), evening.party.standings()
    assert not (folder.has_damage or folder.unproved)
    assert folder.party.standings() == table
    assert {row.key for row in table} == evening.party.members.keys()


def _check_the_rank(evening):
    """The party is played again, with its one culprit playing on.

    Any result changes whom Swiss rounds pair next, so there the culprit plays on and loses. One who
    goes for good with rounds still to come changes everyone's later matches, and is not compared.
    """
    ((name, fault),) = evening.faults.items()
    if not evening.has_done(name, fault.kind):
        return Counter()
    lost, rounds = None, evening.party.opened.swiss_rounds
    if rounds:
        key = KEYS[name].public
        thrown = [each for each in evening.party.ended if key in each.keys.values()][
            fault.match - 1
        ]
        lost = None if thrown.winner == thrown.side_of(key) else (name, fault.match)
        if not evening.party.members[key].is_taking_part and thrown.round < rounds:
            return Counter()
    again = Evening(evening.seed, {}, lost=lost).run()
    assert evening.rank_of(name) >= again.rank_of(name), f"{fault} paid for {name}"
    return Counter({"tables compared": 1})

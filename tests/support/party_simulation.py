"""Whole parties with no socket and no clock: arrivals, leavers, dropped links, and crashes.

The `Organiser` and the `Party` are the real ones. The matches are made up, so that a party
can be large; `misbehaviour.py` plays real ones. The folder is a list of facts, with the verdicts
that were stored before them. A party is a league, Swiss rounds or a race, and may have `--minutes`.
"""

import random
from collections import Counter

from torosnet.core.rules import SIDES, Attempt, Rules
from torosnet.core.verdict import Hand, Player, Round, Verdict
from torosnet.errors import TorosnetError
from torosnet.party import log
from torosnet.party.organiser import WAIT_TIME, Organiser
from torosnet.party.stalling import RULING_TIME, Links, Progress
from torosnet.party.state import Party
from torosnet.party.timetable import Timetable

MOST_STEPS = 5000
LONGEST_STEP = WAIT_TIME / 20
KEEPER = "e" * 64


class Crash(Exception):
    pass


class Simulation:
    def __init__(self, seed, most_players=64):
        self.chance = chance = random.Random(seed)
        # Small parties are the common ones, and each doubling of size is as likely as the last.
        size = round(2 * (most_players / 2) ** chance.random())
        self.swiss_rounds = chance.choice([None, chance.randint(1, 6)])
        rules = Rules()
        self.facts = [log.Opened("0" * 64, "casa", "f" * 64, "", rules, None, self.swiss_rounds, 2)]
        self.heats = chance.choice([None, None, chance.randint(1, 4)])
        if self.heats:
            self.swiss_rounds = None
            self.facts.append(log.Game(rules, None, self.heats, KEEPER))
        self.minutes = chance.choice([None, None, chance.randint(1, 6)])
        self.kinds = chance.choice([["phone"], ["phone", "computer"]])
        self.records = {}
        self.keys = [f"{number:064x}" for number in range(size)]
        self.outside = self.keys[chance.randint(2, size) :]
        self.connected = set(self.keys) - set(self.outside)
        self.vanished = set()
        self.results = {}
        self.steps = 0
        self.is_calm = chance.random() < 0.2
        self.counts = Counter(players=size)
        self.organiser = Organiser(self.folder(), None, Timetable(self.minutes))
        # The steps that have been taken since time ran out, or since the crash after that.
        self.late_steps = 0

    @property
    def party(self):
        return self.organiser.party

    def folder(self):
        party = Party(self.facts[0], "id")
        for fact in self.facts[1:]:
            party.apply(fact)
        for pairing in party.ended:
            pairing.verdict = self.records.get(pairing.number)
        return party

    def save(self):
        """A crash comes before a fact's record, after it, or after its line."""
        facts, self.organiser.facts = self.organiser.facts, []
        for fact in facts:
            is_crashing = self.chance.random() < 2 / (20 + len(self.facts))
            crash = self.chance.randrange(3) if is_crashing else None
            if isinstance(fact, log.Decided | log.Walkover) and crash != 0:
                self.records[fact.pairing] = self.party.pairings[fact.pairing].verdict
            if isinstance(fact, log.SwissRound):
                self.check_round(fact)
            if isinstance(fact, log.Paired | log.HeatStarted):
                assert not self.organiser.times.is_up, "something began after the end"
            if crash not in (0, 1):
                self.facts.append(fact)
            if crash is not None:
                raise Crash

    def run(self):
        for _ in range(MOST_STEPS):
            if self.party.phase == "over":
                self.check()
                return self.counts
            try:
                self.step()
                self.save()
            except Crash:
                self.counts["crashes"] += 1
                times, self.late_steps = Timetable(self.minutes, self.organiser.times.now), 0
                self.organiser = Organiser(self.folder(), None, times)
        raise AssertionError("it never ended")

    def step(self):
        chance, organiser = self.chance, self.organiser
        if self.outside and chance.random() < 0.3:
            self.connected.add(self.outside.pop())
        for key in sorted(self.connected - self.party.members.keys()):
            organiser.enter(key, key[-2:], chance.choice(self.kinds))
        if self.party.phase != "playing":
            organiser.start()
        elif not self.is_calm:
            self.trouble()
        organiser.present = set(self.connected)
        for pairing in list(self.party.open.values()):
            self.play(pairing)
        organiser.advance(chance.uniform(RULING_TIME, LONGEST_STEP))
        self.late_steps += organiser.times.is_up
        assert self.late_steps <= 3, "it went on after its time"
        # With nobody connected time stands still, until the organiser gives up.
        here = [key for key, each in self.party.members.items() if each.is_taking_part]
        # Nor does it end by itself while it calls for phones that will never come back.
        self.steps += 1
        called = self.steps > MOST_STEPS / 2 and not self.party.open and organiser.asleep()
        if self.party.phase != "over" and self.vanished.issuperset(called or here):
            organiser.end()

    def trouble(self):
        chance, organiser = self.chance, self.organiser
        self.connected |= {
            key for key in self.party.members if key not in self.vanished and chance.random() < 0.5
        }
        key, kind = chance.choice(list(self.party.members)), chance.randrange(40)
        try:
            if kind < 6:
                self.connected.discard(key)
                self.counts["dropped links"] += 1
            elif kind == 6:
                self.connected.discard(key)
                self.vanished.add(key)
                self.counts["vanished"] += 1
            elif kind < 13:
                organiser.set_status(key, ("left", "away", "in", "in", "in", "removed")[kind - 7])
                self.counts["left"] += kind == 7
            elif kind == 13:
                organiser.award_walkover(key)
            elif kind == 14:
                organiser.pause()
            elif kind == 15 and self.heats:
                organiser.end_heat()
            elif kind == 16 and self.heats:
                organiser.add_time(30)
        except TorosnetError:
            self.counts["refusals"] += 1

    def play(self, pairing):
        number, match = pairing.number, f"{pairing.number:064x}"
        linked = {KEEPER, *self.connected}
        missing = tuple(side for side in SIDES if pairing.keys[side] not in linked)
        is_playing = not (missing or pairing.stop)
        if number not in self.results and is_playing and self.chance.random() < 0.6:
            self.results[number] = self.verdict_for(pairing, match)
        if verdict := self.results.get(number):
            progress = Progress(9, match, None, verdict, ended=SIDES, is_complete=True)
        else:
            progress = Progress(3, match)
        self.organiser.follow(number, progress, Links(missing))

    def verdict_for(self, pairing, match):
        counts = {side: self.chance.randint(4, 7) for side in SIDES}
        hands = (Hand(attempts=(Attempt("", 0, 0),) * n, state="cracked") for n in counts.values())
        winner = min(counts, key=counts.get) if len(set(counts.values())) == 2 else None
        if self.heats:
            winner = self.chance.choice(["guest", "guest", "host"])
            state = "cracked" if winner == "guest" else "gave_up"
            hands = Hand(), Hand(attempts=(Attempt("", 0, 0),) * counts["guest"], state=state)
        players = {side: Player("?", key) for side, key in pairing.keys.items()}
        return Verdict("verified", winner, None, {}, match, players, None, (Round(1, *hands),), ())

    def check_round(self, fact):
        party = self.folder()
        seated = [key for pair in fact.pairs for key in pair] + [fact.bye] * bool(fact.bye)
        assert len(set(seated)) == len(seated)
        assert all(party.members[key].status != "removed" for key in seated)
        assert not fact.bye or party.members[fact.bye].status == "in"
        here = {key for key in seated if party.members[key].status == "in"} & self.connected
        assert fact.bye not in party.byes or here <= set(party.byes), "a second bye"

    def check(self):
        party, stored = self.party, self.folder()
        assert party.standings() == stored.standings()
        assert not stored.open
        assert sorted(each.number for each in stored.ended) == list(stored.pairings)
        assert {row.key for row in party.standings()} == party.members.keys()
        assert not party.is_cut_short or (self.minutes and not (self.heats or self.swiss_rounds))
        if self.heats:
            self.check_race(stored)
        elif not self.swiss_rounds:
            meetings = Counter(frozenset(each.keys.values()) for each in stored.ended)
            assert set(meetings.values()) <= {1}, "two met twice"
            if self.is_calm and not party.is_cut_short:
                proved = sum(each.is_proved for each in stored.ended)
                assert proved == len(party.members) * (len(party.members) - 1) // 2
        if self.is_calm and not self.minutes:
            # A heat's countdown may end a run that has no result yet.
            due = [each for each in stored.ended if each.number in self.results or not self.heats]
            assert all(each.is_proved for each in due), "a result was lost"
        self.counts.update(parties=1, pairings=len(stored.ended))
        self.counts["walkovers"] += sum(each.is_walkover for each in stored.ended)
        self.counts.update(heats=len(stored.heats), timed=bool(self.minutes))
        self.counts["cut short"] += stored.is_cut_short

    def check_race(self, stored):
        """The table is worked out again from what each runner really did."""
        assert not stored.open_heat
        if self.is_calm and not self.minutes:
            assert len(stored.heats) == self.heats
            assert all(heat.runs for heat in stored.heats), "nobody ran in a heat"
        runs = Counter((each.round, each.keys["guest"]) for each in stored.ended)
        assert set(runs.values()) <= {1}, "someone ran a heat twice"

        def cost(run):
            verdict = run and self.results.get(run.number)
            if verdict and verdict.winner == "guest":
                return len(verdict.rounds[0].guest.attempts)
            return Rules().max_attempts + 1

        table = stored.standings()
        for row in table:
            assert row.heats == tuple(cost(heat.runs.get(row.key)) for heat in stored.heats)
        merits = [(row.attempts, row.seconds) for row in table]
        assert [row.rank for row in table] == [1 + sorted(merits).index(m) for m in merits]
        for heat in stored.heats:
            assert all(0 <= (run.ms or 0) <= heat.ms for run in heat.runs.values())

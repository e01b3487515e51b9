"""Whole matches on private LANs, under kill -9, cut links and 20% packet loss. Needs root.

python -m benchmarks.chaos [MATCHES [AT_ONCE]]

A killed peer is started again as a person would: with `resume`, or afresh if it had no match yet,
or is told that its accept never reached the host.
"""

import json
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import torosnet
from benchmarks.common import fresh_peers
from tests.support.lan import Lan

HOSTS = {"ana": 1, "eva": 2}
FIRST_CALL = {"ana": ("host", "--rounds", 2), "eva": ("join",)}
TIME_LIMIT = 900


class Match:
    def __init__(self, lan, peers):
        self.lan, self.peers, self.answers_shown = lan, peers, set()
        self.running = {who: self.start(who) for who in HOSTS}

    def start(self, who, *, afresh=False):
        has_match = (self.peers.folder / who).exists() and json.loads(
            self.peers.run(who, "history", "--json").stdout
        )
        call = ("resume", "last") if has_match and not afresh else FIRST_CALL[who]
        record = self.peers.folder / f"{who}.jsonl"
        return self.peers.start(
            who, *call, "--bot", "medium", "--record", record, on=self.lan.on(HOSTS[who])
        )

    def end(self, who, seconds):
        peer = self.running[who]
        status = peer.finish(seconds)
        self.answers_shown |= {
            (e["round"], e["guesser"], e["attempt"], e["guess"]) for e in peer.named("answer")
        }
        return status

    def trouble(self, chance):
        """Let a few events pass, then break something. Says what."""
        who = chance.choice(list(HOSTS))
        for _ in range(chance.randint(0, 12)):
            self.running[who].next_event(time.monotonic() + 3)
        if all(peer.process.poll() is not None for peer in self.running.values()):
            return "too late"
        if chance.random() < 0.3:
            self.lan.cut(HOSTS[who])
            time.sleep(chance.uniform(0.5, 7))
            self.lan.mend(HOSTS[who])
            return "cuts"
        victims = list(HOSTS) if chance.random() < 0.2 else [who]
        for victim in victims:
            self.running[victim].kill()
        for victim in victims:
            self.end(victim, 10)
            self.running[victim] = self.start(victim)
        return "kills"

    def finish(self):
        """A peer that has stopped waiting, while the other still needs it, is resumed."""
        deadline, resumed = time.monotonic() + TIME_LIMIT, 0
        while None in (
            statuses := {who: peer.process.poll() for who, peer in self.running.items()}
        ).values() or any(statuses.values()):
            assert time.monotonic() < deadline, f"never finished: {statuses}"
            time.sleep(1)
            for who, status in statuses.items():
                assert status in (None, 0, 3, 5), self.running[who].stderr
                if status in (3, 5) or (status == 0 and self._is_alone_for_long(who)):
                    self.end(who, 10)
                    self.running[who], resumed = self.start(who, afresh=status == 5), resumed + 1
        for who in HOSTS:
            self.end(who, 10)
        return resumed

    def _is_alone_for_long(self, who):
        (other,) = (peer for name, peer in self.running.items() if name != who)
        while other.next_event(time.monotonic() + 30):
            pass
        return other.process.poll() is None and not other.named("match_over")

    def check(self):
        ours, theirs = (self.peers.folder / f"{who}.jsonl" for who in HOSTS)
        assert ours.read_bytes() == theirs.read_bytes(), "the records differ"
        verdict = torosnet.verify(ours)
        assert (verdict.verdict, verdict.findings) == ("verified", ()), verdict
        kept = {
            (round.round, side, number, attempt.guess)
            for round in verdict.rounds
            for side in ("host", "guest")
            for number, attempt in enumerate(round.hand(side).attempts, 1)
        }
        assert self.answers_shown <= kept, "an attempt that was shown is lost"


def one_match(seed):
    chance, tally = random.Random(seed), Counter()
    with Lan() as lan, fresh_peers() as peers:
        for host in HOSTS.values():
            lan.drop(host, "numgen random mod 100 < 20")
        match = Match(lan, peers)
        try:
            tally.update(match.trouble(chance) for _ in range(chance.randint(2, 4)))
            tally["resumed after giving up the wait"] = match.finish()
            match.check()
            tally["finished"] = 1
        except AssertionError as error:
            last = {who: peer.events[-3:] for who, peer in match.running.items()}
            print(f"seed {seed}: {error}\n{last}", flush=True)
    return tally


if __name__ == "__main__":
    matches, at_once = map(int, [*sys.argv[1:], *["200", "10"][len(sys.argv) - 1 :]])
    with ThreadPoolExecutor(at_once) as pool:
        total = sum(pool.map(one_match, range(matches)), Counter())
    finished = total.pop("finished", 0)
    print(f"{finished} of {matches} finished, verified, the same on both sides: {dict(total)}")
    sys.exit(finished != matches)

"""The party, under trouble.

python -m benchmarks.party simulated [PARTIES]
python -m benchmarks.party killed [PARTIES [AT_ONCE]]     needs root
"""

import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import torosnet
from benchmarks.common import fresh_peers
from tests.support.lan import Lan
from tests.support.parties import address_of, checked_table, open_party
from tests.support.party_simulation import Simulation
from tests.support.peers import Peer

# A phone on the private LAN. It scans once, gives its name once, and prints its attempts.
PHONE = """
import asyncio, json, sys
from tests.support.parties import ScriptedPhone

async def play():
    phone, shown = ScriptedPhone(sys.argv[1], sys.argv[2]), set()
    while not (state := await phone.until(bool, 600)).get("party", {}).get("podium"):
        assert "refused" not in state, state
        phone.hello["name"] = None
        if "status" not in state:
            continue
        for row in state["boards"][0]["rows"] if state["boards"] else ():
            if (seen := (state["step"]["match"], row["number"], row["guess"])) not in shown:
                shown.add(seen)
                print(json.dumps({"event": "shown", "attempt": seen}), flush=True)
        if state["status"]["tone"] == "asking" and state["draft"]["is_secret"]:
            await phone.act("secret")
        elif state["status"]["tone"] == "asking":
            await asyncio.sleep(0.3)
            await phone.act("propose", guess=f"{state['step']['attempt']}098")
        await asyncio.sleep(0.1)

asyncio.run(play())
"""


def simulated(parties=10_000):
    with ProcessPoolExecutor() as pool:
        print(dict(sum(pool.map(_one_simulated_party, range(parties), chunksize=20), Counter())))


def _one_simulated_party(seed):
    return Simulation(seed).run()


def killed(parties=50, at_once=5):
    with ThreadPoolExecutor(at_once) as pool:
        print(dict(sum(pool.map(_one_killed_party, range(parties)), Counter())))


def _one_killed_party(seed):
    """Two phones and a computer play a league."""
    chance, tally, status = random.Random(seed), Counter(), 0
    with Lan(3) as lan, fresh_peers() as peers:
        flags = ("--players", 3, "--max-attempts", 6, "--record", f"{peers.folder / 'party'}/")
        party, opened = open_party(peers, *flags, on=lan.on(1))
        computer = peers.start("ana", "enter", address_of(opened), "--bot", "easy", on=lan.on(2))
        call = (*lan.on(3), sys.executable, "-c", PHONE, opened["url"])
        phones = [
            Peer([*call, name], peers.folder / name, checked=False) for name in ("Eva", "Teo")
        ]
        try:
            party.expect("paired", 300)
            for _ in range(chance.randint(3, 5)):
                time.sleep(chance.uniform(0, 5))
                if party.process.poll() is not None:
                    break
                if chance.random() < 0.6:
                    party.kill()
                    restarted, again = open_party(peers, *flags, on=lan.on(1))
                    tally["kills"] += 1
                    if not again["resumed"]:
                        # This is right only if it was already exiting. The checks below
                        # then find its whole end in what it printed before the kill.
                        restarted.kill()
                        tally["killed while exiting"], status = 1, party.process.returncode
                        break
                    assert again == opened | {"resumed": True}, again
                    party = restarted
                else:
                    lan.cut(host := chance.randint(1, 3))
                    time.sleep(chance.uniform(0.5, 8))
                    lan.mend(host)
                    tally["cuts"] += 1
            table = party.expect("party_over", 600)["standings"]
            assert [row["played"] for row in table] == [2, 2, 2], table
            assert checked_table(peers, opened["folder"]) == table
            assert [peer.finish(120) for peer in (party, computer)] == [status, 0]
            for phone in phones:
                assert phone.finish(10) == 0, phone.stderr
            _check_that_no_attempt_is_lost(peers.folder / "party", computer, phones)
            tally["finished"] = 1
        except Exception as error:
            last = [(peer.events[-3:], peer.stderr[-500:]) for peer in (party, computer, *phones)]
            print(f"seed {seed}: {error!r}\n{last}", flush=True)
        finally:
            for phone in phones:
                phone.close()
    return tally


def _check_that_no_attempt_is_lost(folder, computer, phones):
    verdicts = [torosnet.verify(path) for path in folder.glob("*.jsonl")]
    assert [each.verdict for each in verdicts] == ["verified"] * 3, verdicts
    kept = {
        (verdict.match, number, attempt.guess)
        for verdict in verdicts
        for side in ("host", "guest")
        for number, attempt in enumerate(verdict.rounds[0].hand(side).attempts, 1)
    }
    shown, match = {tuple(event["attempt"]) for phone in phones for event in phone.events}, None
    for event in computer.events:
        match = event.get("match", match)
        if event["event"] == "answer":
            shown.add((match, event["attempt"], event["guess"]))
    assert shown and shown <= kept, "an attempt that was shown is lost"


if __name__ == "__main__":
    {"simulated": simulated, "killed": killed}[sys.argv[1]](*map(int, sys.argv[2:]))

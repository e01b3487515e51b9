"""How each party in tests/vectors/parties was made, and the table that protocol.md gives it.

The tables are worked out here from sections 12.3 and 12.4, by none of torosnet's code.
Run `python -m tests.support.party_vectors` to add a new one to the folder.
"""

import json
from hashlib import sha256

import rfc8785

from tests.support import vectors
from tests.support.forge import RULES, Forge, fixed, private_key, tagged

FOLDER = vectors.FOLDER / "parties"
HOST_WINS, GUEST_WINS, DRAW = "g1234 h9305 g-", "g4271 h-", "g4271 h9305"


def key_of(name):
    return private_key(bytes.fromhex(fixed(f"key of {name}")))


def public(name):
    return name and key_of(name).public_key().public_bytes_raw().hex()


class Log:
    """A party's folder. Each method adds to it, and returns it."""

    def __init__(self, names, **opened):
        self.lines, self.records, self.prev, self.pairs = [], {}, None, []
        who = {"nonce": fixed("party"), "name": "casa", "key": public("casa")}
        terms = {
            "time": "2026-12-25T18:00:00Z",
            "rules": RULES,
            "clock": None,
            "swiss_rounds": None,
        }
        version = {} if opened.pop("v", 2) == 1 else {"v": 2}
        self.id = self.fact("open", **who | terms | version | opened).prev
        for name in names.split():
            self.fact("enter", key=public(name), name=name, kind="computer")
        self.fact("phase", phase="playing")

    @property
    def files(self):
        return {"party.log": b"".join(self.lines), **self.records}

    def fact(self, type, signer="casa", **fields):
        body = {"fact": {"type": type, **fields}, "prev": self.prev}
        signed = tagged("party", body)
        line = {"body": body, "sig": key_of(signer).sign(signed).hex()}
        self.lines.append(rfc8785.dumps(line) + b"\n")
        self.prev = sha256(signed).hexdigest()
        return self

    def pair(self, host, guest):
        self.pairs.append((host, guest))
        return self.fact("pair", host=public(host), guest=public(guest))

    def round(self, host, guest, bye):
        self.pairs.append((host, guest))
        return self.fact("round", pairs=[[public(host), public(guest)]], bye=public(bye))

    def unplayed(self, winner, absent):
        self.pairs.append((winner, absent))
        return self.fact("unplayed", winner=public(winner), absent=public(absent))

    def begin(self, play, requires=(), **ext):
        """The latest pairing's match. `play` is a whole round, or a function of the forge."""
        players = dict(zip(("host", "guest"), self.pairs[-1], strict=True))
        ext = {"party": self.id, "pairing": len(self.pairs)} | ext
        forge = Forge(keys=players, names=players, offer={"ext": ext, "requires": list(requires)})
        play(forge.start()) if callable(play) else forge.whole_round(play)
        self.records[f"{forge.match[:16]}.jsonl"] = forge.data
        return self.fact("begin", pairing=len(self.pairs), match=forge.match)

    def decide(self):
        return self.fact("decide", pairing=len(self.pairs))

    def walkover(self, winner):
        return self.fact("walkover", pairing=len(self.pairs), winner=winner)

    def played(self, *matches):
        """Each is written as `ana>eva` for a win of the host, or with `<` or `=`."""
        for match in matches:
            sign = next(each for each in "><=" if each in match)
            script = {">": HOST_WINS, "<": GUEST_WINS, "=": DRAW}[sign]
            self.pair(*match.split(sign)).begin(script).decide()
        return self

    def over(self):
        return self.fact("phase", phase="over")


class Race(Log):
    """A race in which a run allows 6 attempts, so one that is not cracked costs 7."""

    def __init__(self, names, heats=1, **game):
        super().__init__(names)
        self.head_starts = {}
        terms = {"rules": RULES | {"max_attempts": 6}, "swiss_rounds": None, "heats": heats}
        self.fact("game", **terms | {"keeper": public("keeper")} | game)

    def head_start(self, name, attempts):
        self.head_starts[name] = attempts
        return self.fact("head_start", key=public(name), attempts=attempts)

    def heat(self):
        return self.fact("heat")

    def heat_over(self, ms=60_000):
        return self.fact("heat_over", ms=ms)

    def time(self, ms):
        return self.fact("time", pairing=len(self.pairs), ms=ms)

    def run(self, name, play, keeper="keeper", **rules):
        """`play` is the attempts before the keeper's reveal, or a function of the forge."""
        self.pair("keeper", name)
        lead = {"head_start": ["guest", self.head_starts[name]]} if name in self.head_starts else {}
        offer = vectors.house(**{"one_way": True} | lead | rules)
        offer["ext"] |= {"party": self.id, "pairing": len(self.pairs)}
        keys, names = {"host": keeper, "guest": name}, {"host": "casa", "guest": name}
        forge = Forge(keys=keys, names=names, offer=offer, max_attempts=6).start_run()
        play(forge) if callable(play) else forge.play(play).reveal("host")
        self.records[f"{forge.match[:16]}.jsonl"] = forge.data
        return self.fact("begin", pairing=len(self.pairs), match=forge.match)

    def cracks(self, name, attempts, ms):
        return self.run(name, "g1234 " * (attempts - 1) + "g4271").time(ms).decide()


def runner(rank, name, attempts, heats, seconds, **more):
    figures = {"attempts": attempts, "heats": heats, "seconds": seconds}
    return {"rank": rank, "name": name, **figures, "cheated": 0, "head_starts": 0, **more}


def row(rank, name, points, results, **more):
    wins, draws, losses = map(int, results.split("-"))
    figures = {"points": points, "wins": wins, "draws": draws, "losses": losses}
    blank = {"cheated": 0, "awarded": 0, "head_to_head": None, "opponents": None}
    return {"rank": rank, "name": name, **figures, **blank, **more}


def two(**opened):
    return Log("ana eva", **opened).pair("ana", "eva")


def tables():
    ana_wins = [row(1, "ana", 2, "1-0-0"), row(2, "eva", 0, "0-0-1")]
    ana_is_given_it = [ana_wins[0] | {"awarded": 2}, ana_wins[1]]
    nothing = [row(1, "ana", 0, "0-0-0"), row(1, "eva", 0, "0-0-0")]
    yield (
        "head-to-head",
        Log("ana eva leo teo")
        .played("ana<eva", "ana>leo", "ana>teo", "eva<leo", "eva>teo", "leo<teo")
        .over(),
        [
            row(1, "eva", 4, "2-0-1", head_to_head=2),
            row(2, "ana", 4, "2-0-1", head_to_head=0),
            row(3, "teo", 2, "1-0-2", head_to_head=2),
            row(4, "leo", 2, "1-0-2", head_to_head=0),
        ],
    )
    yield (
        "opponents",
        Log("ana eva leo teo").played("ana>teo", "eva>leo", "leo=teo", "leo>teo", "leo>teo").over(),
        [
            row(1, "leo", 5, "2-1-1"),
            row(2, "eva", 2, "1-0-0", opponents=10),
            row(3, "ana", 2, "1-0-0", opponents=2),
            row(4, "teo", 1, "0-1-3"),
        ],
    )
    circle = Log("ana eva leo").played("ana>eva", "eva>leo").pair("leo", "ana")
    yield (
        "attempts-break-no-tie",
        circle.begin("g1234 h1234 g5678 h9305 g4271").decide().over(),
        [row(1, name, 2, "1-0-1") for name in ("ana", "eva", "leo")],
    )
    yield "a-record-outranks-a-walkover", two().begin(HOST_WINS).walkover("guest").over(), ana_wins
    late = two().begin(HOST_WINS).fact("stop", pairing=1, winner="guest").walkover("guest")
    yield "decided-after-a-walkover", late.decide().over(), ana_wins
    yield (
        "a-beaten-side-goes",
        two().begin(lambda match: match.play("g1234 h9305 g5678").close("host")).decide().over(),
        ana_wins,
    )
    yield (
        "no-walkover-for-a-cheat",
        two().begin(lambda match: match.play("g1234 h1234=3T1V")).walkover("guest").over(),
        [ana_is_given_it[0], ana_wins[1] | {"cheated": 1}],
    )
    yield "a-walkover-is-a-win-and-a-loss", two().walkover("host").over(), ana_is_given_it
    yield "a-walkover-for-nobody", two().begin(lambda match: match).walkover(None).over(), nothing
    yield "an-open-pairing-adds-nothing", two().begin(HOST_WINS), nothing
    yield (
        "a-record-for-another-pairing",
        two().begin(GUEST_WINS, pairing=2).walkover("host").over(),
        ana_is_given_it,
    )
    yield "unknown-keys-in-ext", two().begin(HOST_WINS, mood="festive").decide().over(), ana_wins
    favoured = Log("ana eva").fact("head_start", key=public("ana"), attempts=3)
    favoured.fact("head_start", key=public("eva"), attempts=1).pair("ana", "eva")
    favoured.begin("g4271 h1234 h9305", ["head_start"], head_start=["host", 2])
    yield "head-starts", favoured.decide().over(), ana_wins
    swiss = Log("ana eva leo", swiss_rounds=1).round("ana", "eva", "leo").begin(HOST_WINS).decide()
    yield (
        "a-bye-and-a-new-name",
        swiss.fact("rename", key=public("leo"), name="Leo").over(),
        [
            row(1, "ana", 2, "1-0-0"),
            row(1, "Leo", 2, "0-0-0", awarded=2),
            row(3, "eva", 0, "0-0-1"),
        ],
    )
    teams = Log("").fact("teams", size=2)
    for name, team in (("leo", "ana"), ("teo", "ana"), ("mar", "eva")):
        teams.fact(
            "teammate", key=public(name), name=name, team=public(team), status="in", head_start=0
        )
    for name in ("ana", "eva"):
        teams.fact("enter", key=public(name), name=name, kind="phone")
    yield "teammates-have-no-rows", teams.played("ana>eva").over(), ana_wins
    yield "unplayed", Log("ana eva").unplayed("ana", "eva").over(), ana_is_given_it
    first = Log("ana eva leo teo", v=1).played("ana>eva").pair("leo", "teo").walkover("host")
    yield (
        "version-1",
        first.over(),
        [
            row(1, "ana", 2, "1-0-0"),
            row(2, "leo", 2, "0-0-0", awarded=2),
            row(3, "eva", 0, "0-0-1"),
        ],
    )
    given = Log("ana eva leo teo").pair("eva", "ana").walkover("host")
    yield (
        "a-walkover-counts-head-to-head",
        given.played("ana>teo", "leo>teo", "leo>teo").over(),
        [
            row(1, "leo", 4, "2-0-0"),
            row(2, "eva", 2, "1-0-0", awarded=2, head_to_head=2),
            row(3, "ana", 2, "1-0-1", head_to_head=0),
            row(4, "teo", 0, "0-0-3"),
        ],
    )
    unrecorded = two().begin(lambda match: match).walkover("host").over()
    unrecorded.records.clear()
    yield "a-walkover-needs-no-record", unrecorded, ana_is_given_it
    unended = two().walkover("host")
    unended.lines[-1] = unended.lines[-1].rstrip()
    yield "a-last-line-with-no-line-end", unended, ana_is_given_it
    yield (
        "a-round-in-a-league",
        Log("ana eva leo").round("ana", "eva", "leo").walkover(None),
        [
            row(1, "leo", 2, "0-0-0", awarded=2),
            row(2, "ana", 0, "0-0-0"),
            row(2, "eva", 0, "0-0-0"),
        ],
    )
    cut = two().begin(HOST_WINS).decide().over()
    cut.lines[-1] = cut.lines[-1][:50]
    yield "a-last-line-that-a-crash-cut", cut, ana_wins


def cut_short():
    """The mean is (points + 2) / (matches + 2), so ana's 4 points outrank eva's 5."""
    league = Log("ana eva leo teo sol")
    league.played("ana>leo", "ana>teo", "eva>leo", "eva>teo", "eva=sol").fact("cut_short")
    yield (
        "a-league-cut-short",
        league.over(),
        [
            row(1, "ana", 4, "2-0-0", per_match=6 / 4),
            row(2, "eva", 5, "2-1-0", per_match=7 / 5),
            row(3, "sol", 1, "0-1-0", per_match=3 / 3),
            row(4, "leo", 0, "0-0-2", per_match=2 / 4),
            row(4, "teo", 0, "0-0-2", per_match=2 / 4),
        ],
    )
    level = Log("ana eva leo").played("eva>ana", "ana>leo").fact("cut_short")
    yield (
        "a-league-cut-short-before-one-has-played",
        level.fact("enter", key=public("teo"), name="teo", kind="phone").over(),
        [
            row(1, "eva", 2, "1-0-0", per_match=4 / 3),
            row(2, "ana", 2, "1-0-1", per_match=4 / 4),
            row(2, "teo", 0, "0-0-0", per_match=2 / 2),
            row(4, "leo", 0, "0-0-1", per_match=2 / 3),
        ],
    )


def stopped(run):
    """The heat ended while the runner was still guessing."""
    run.play("g1234").close("host", ext={"why": "party"}).close("guest", opens=False)


def races():
    race = Race("ana eva leo", heats=2).head_start("leo", 2).heat()
    race.cracks("ana", 3, 30_000).cracks("eva", 4, 20_500)
    race.run("leo", "g1234 " * 6).decide().heat_over(100_000)
    race.fact("enter", key=public("teo"), name="teo", kind="phone").heat()
    race.cracks("ana", 4, 40_000).cracks("eva", 3, 45_250).cracks("leo", 3, 10_000)
    yield (
        "two-heats",
        race.cracks("teo", 2, 5_000).heat_over(50_000).over(),
        [
            runner(1, "eva", 7, [4, 3], 65.75),
            runner(2, "ana", 7, [3, 4], 70),
            runner(3, "leo", 8, [7, 1], 110, head_starts=2),
            runner(4, "teo", 9, [7, 2], 105),
        ],
    )

    def after_ana(**how):
        return Race("ana eva", **how).heat().cracks("ana", 3, 30_000)

    ana = runner(1, "ana", 3, [3], 30)
    uncracked = [ana, runner(2, "eva", 7, [7], 60)]
    yield (
        "a-lying-keeper",
        after_ana().run("eva", "g1234 g5678=0T0V g9012 g-").decide().heat_over().over(),
        [runner(1, "eva", 2, [2], 60), ana | {"rank": 2}],
    )
    cheat = after_ana().run("eva", lambda run: run.play("g4271").reveal("host").reveal("guest"))
    yield (
        "a-cheating-runner",
        cheat.time(1_000).decide().heat_over().over(),
        [ana, uncracked[1] | {"cheated": 1}],
    )
    yield (
        "a-run-that-was-stopped",
        after_ana().run("eva", stopped).walkover("host").heat_over().over(),
        uncracked,
    )
    yield (
        "a-walkover-and-a-time-crack-nothing",
        after_ana().pair("keeper", "eva").time(1_000).walkover("guest").heat_over().over(),
        uncracked,
    )
    yield (
        "a-crack-outranks-a-walkover",
        after_ana().run("eva", lambda run: run.play("g4271")).walkover("host").heat_over().over(),
        [runner(1, "eva", 1, [1], 60), ana | {"rank": 2}],
    )
    again = after_ana().pair("keeper", "eva").walkover(None).cracks("eva", 3, 30_000)
    yield "a-lost-run-is-run-again", again.heat_over().over(), [ana, ana | {"name": "eva"}]
    yield (
        "an-open-heat-adds-nothing",
        after_ana(heats=2).heat_over().heat().cracks("eva", 1, 1_000),
        uncracked,
    )
    yield (
        "before-the-first-heat-ends",
        after_ana(),
        [runner(1, name, 0, [], 0) for name in ("ana", "eva")],
    )
    yield (
        "a-cost-below-zero",
        Race("ana").head_start("ana", 3).heat().cracks("ana", 1, 999).heat_over().over(),
        [runner(1, "ana", -2, [-2], 0.999, head_starts=1)],
    )
    league = Race("ana eva").fact("game", rules=RULES, swiss_rounds=None, heats=None, keeper=None)
    yield (
        "changed-to-a-league",
        league.played("ana>eva").over(),
        [row(1, "ana", 2, "1-0-0"), row(2, "eva", 0, "0-0-1")],
    )


def races_with_no_table():
    def begun():
        return Race("ana eva").heat()

    missing = begun().cracks("ana", 3, 30_000).heat_over().over()
    missing.records.clear()
    yield "a-record-is-missing", missing
    yield "kept-by-another-key", begun().run("ana", "g4271", keeper="casa").decide()
    yield "a-head-start-never-given", begun().run("ana", "g4271", head_start=["guest", 1]).decide()
    yield "decided-with-no-result", begun().run("ana", stopped).decide()
    yield "with-no-keeper", Race("ana", keeper=None)
    yield "a-keeper-with-no-heats", Race("ana", heats=None)
    yield "the-keeper-is-a-member", Race("ana", keeper=public("ana"))
    yield "the-keeper-enters", Race("ana").fact("enter", key=public("keeper"), name="k", kind="bot")
    yield "with-swiss-rounds", Race("ana", swiss_rounds=2)
    yield "with-two-rounds", Race("ana", rules=RULES | {"rounds": 2})
    yield "a-head-start-of-every-attempt", Race("ana").head_start("ana", 6)
    yield (
        "changed-after-it-began",
        begun().fact("game", rules=RULES, swiss_rounds=None, heats=None, keeper=None),
    )
    yield "a-run-outside-a-heat", Race("ana").pair("keeper", "ana")
    yield "two-members-are-paired", begun().pair("ana", "eva")
    yield "a-second-run-in-a-heat", begun().cracks("ana", 3, 30_000).pair("keeper", "ana")
    yield "timed-twice", begun().cracks("ana", 3, 30_000).time(1_000)
    yield "two-heats-at-once", Race("ana", heats=2).heat().heat()
    yield "a-heat-too-many", begun().heat_over().heat()
    yield "a-heat-ends-during-a-run", begun().pair("keeper", "ana").heat_over()
    yield "a-heat-ends-twice", begun().heat_over().heat_over()
    yield "cut-short", begun().fact("cut_short")
    yield "a-heat-in-a-league", Log("ana eva").fact("heat")


def no_tables():
    missing, edited = (two().begin(HOST_WINS).decide().over() for _ in range(2))
    missing.records.clear()
    yield "a-record-is-missing", missing
    edited.records = {name: data.replace(b"1234", b"1235") for name, data in edited.records.items()}
    yield "a-record-is-edited", edited
    yield "decided-with-no-result", two().begin(lambda match: match).decide().over()
    yield "decided-by-another-pairings-record", two().begin(HOST_WINS, pairing=2).decide().over()
    yield "decided-with-another-clock", two(clock=30).begin(HOST_WINS).decide().over()
    yield "teams-of-four", two().fact("teams", size=4)
    yield "signed-by-a-member", two().fact("walkover", "eva", pairing=1, winner="guest")
    dropped = two().walkover("host").over()
    del dropped.lines[3]
    yield "a-line-is-left-out", dropped
    yield "a-line-after-the-end", two().over().walkover("host")
    yield "paired-while-playing", two().pair("eva", "ana")
    yield "paired-with-a-stranger", Log("ana").pair("ana", "eva")
    yield "ended-twice", two().walkover("host").walkover("guest")
    yield "entered-twice", Log("ana ana")
    yield "an-unknown-fact", two().fact("bonus", key=public("ana"))


def all_parties():
    """Each folder's name, its files, and its table."""
    yield from ((name, log.files, table) for name, log, table in (*tables(), *cut_short()))
    yield from ((f"race.{name}", log.files, table) for name, log, table in races())
    yield from ((f"no-table.race.{name}", log.files, None) for name, log in races_with_no_table())
    yield from ((f"no-table.{name}", log.files, None) for name, log in no_tables())


if __name__ == "__main__":
    for name, files, _ in all_parties():
        (FOLDER / name).mkdir(parents=True, exist_ok=True)
        for file, data in files.items():
            (FOLDER / name / file).write_bytes(data)
    rows = (f" {json.dumps(name)}: {json.dumps(table)}" for name, _, table in all_parties())
    (FOLDER / "index.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")

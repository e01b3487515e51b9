"""How each party in tests/vectors/parties was made, and the table that protocol.md gives it.

The tables are worked out here from section 12.3. None of torosnet's code produced them.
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


def no_tables():
    missing, edited = (two().begin(HOST_WINS).decide().over() for _ in range(2))
    missing.records.clear()
    yield "a-record-is-missing", missing
    edited.records = {name: data.replace(b"1234", b"1235") for name, data in edited.records.items()}
    yield "a-record-is-edited", edited
    yield "decided-with-no-result", two().begin(lambda match: match).decide().over()
    yield "decided-by-another-pairings-record", two().begin(HOST_WINS, pairing=2).decide().over()
    yield "decided-with-another-clock", two(clock=30).begin(HOST_WINS).decide().over()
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
    yield from ((name, log.files, table) for name, log, table in tables())
    yield from ((f"no-table.{name}", log.files, None) for name, log in no_tables())


if __name__ == "__main__":
    for name, files, _ in all_parties():
        (FOLDER / name).mkdir(parents=True, exist_ok=True)
        for file, data in files.items():
            (FOLDER / name / file).write_bytes(data)
    rows = (f" {json.dumps(name)}: {json.dumps(table)}" for name, _, table in all_parties())
    (FOLDER / "index.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")

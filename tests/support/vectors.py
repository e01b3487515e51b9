"""How each file in tests/vectors was made, and what the rules say of it.

The expected verdicts are written here from protocol.md. No referee produced them.
Run `python -m tests.support.vectors` to add a new one to the folder.
"""

import json
from pathlib import Path

from tests.support.forge import Forge, fixed

FOLDER = Path(__file__).parents[1] / "vectors"
# The host keeps 4271 and the guest 9305, unless a vector says otherwise.
GUEST_WINS = "g1234 h1234 g4271 h5678 h9305"
HOST_WINS = "g1234 h9305 g4271"
HOST_WINS_OPENING = "h9305 g1234 g4271"
IDENTITY_POINT = "01" + "00" * 31


def fair(**how):
    return Forge(**how).whole_round(GUEST_WINS)


def under_way(script="g1234 h1234", **how):
    return Forge(**how).start().play(script)


def with_lines(forge, change):
    return b"".join(change(forge.lines))


def then(forge, step):
    step(forge)
    return forge


def verified(winner=None):
    return {"verdict": "verified", "winner": winner}


def cheated(cheater, kind, winner=None, **where):
    return {
        "verdict": "cheated",
        "winner": winner,
        "cheater": cheater,
        "proof": {"kind": kind} | where,
    }


def unfinished(winner=None, **owes):
    return {"verdict": "unfinished", "winner": winner, "owes": owes}


def invalid(line, cause):
    return {"verdict": "invalid", "line": line, "cause": cause}


def conflict(side):
    return {"conflicts": [side]}


def clean_play():
    yield "alternate", fair(), verified("guest")
    yield (
        "classic",
        Forge(turns="classic").whole_round("g1234 g5678 g4271 h1234 h9305"),
        verified("host"),
    )
    for digits in (3, 5, 6):
        host, guest = "427156"[:digits], "930582"[:digits]
        forge = Forge(digits=digits).whole_round(
            f"g{guest} h{guest} g{host}", host=host, guest=guest
        )
        yield f"digits-{digits}", forge, verified("host")
    yield (
        "leading-zero",
        Forge().whole_round("g0123 h0987 h0456", host="0123", guest="0456"),
        verified("guest"),
    )
    yield "no-leading-zero", fair(leading_zero=False), verified("guest")
    three = fair(rounds=3).whole_round(HOST_WINS_OPENING).whole_round(HOST_WINS)
    yield "three-rounds", three, verified("host")
    yield "rounds-level", fair(rounds=2).whole_round(HOST_WINS_OPENING), verified()
    yield "equal-attempts", Forge().whole_round("g1234 h1234 g4271 h9305"), verified()
    yield "both-give-up", Forge().whole_round("g1234 h- g-"), verified()
    yield (
        "both-reach-the-cap",
        Forge(max_attempts=2).whole_round("g1234 h1234 g5678 h5678"),
        verified(),
    )
    yield (
        "crack-at-the-cap",
        Forge(max_attempts=2).whole_round("g1234 h1234 g5678 h9305"),
        verified("host"),
    )
    yield (
        "slow-crack-beats-giving-up",
        Forge().whole_round("g- h1234 h5678 h9012 h9305"),
        verified("host"),
    )
    yield (
        "unknown-ext",
        fair(offer={"ext": {"colour": ["red", {"shade": -3}], "on": None}}),
        verified("guest"),
    )
    yield (
        "names-of-any-text",
        fair(names={"host": 'Íñigo 🐂 "\\\x1b[2J', "guest": "😀" * 40}),
        verified("guest"),
    )
    yield "one-key", fair(keys={"host": "ana", "guest": "ana"}), verified("guest")
    left = under_way(GUEST_WINS).close("host").close("guest")
    yield "played-out-and-opened-in-closes", left, verified("guest")


def cheating():
    lie = {"round": 1, "attempt": 1, "given": "0T2V", "true": "1T2V"}
    lied = "g1234=0T2V h1234 g- h9305"
    yield "false-answer", Forge().whole_round(lied), cheated("host", "false_answer", "guest", **lie)
    denied = Forge().whole_round("g4271=2T2V h9305 g-")
    yield (
        "right-guess-denied",
        denied,
        cheated("host", "false_answer", "guest", attempt=1, given="2T2V", true="4T0V"),
    )
    no_fit = "g1234=0T0V h1234 g5678=0T0V"
    yield "no-secret-fits", under_way(no_fit), cheated("host", "impossible_answer", attempt=2)
    yield (
        "no-secret-fits-then-reveal",
        under_way(no_fit).close("guest"),
        cheated("host", "impossible_answer", "guest", attempt=2),
    )
    yield (
        "three-bulls-and-a-cow",
        under_way("g1234=3T1V"),
        cheated("host", "impossible_answer", attempt=1),
    )
    only_zero = "g1234=3T0V h- g5678=0T0V g9876=0T0V"
    yield (
        "only-a-leading-zero-fits",
        under_way("g1234=3T0V h- g5234=3T0V g6789=0T0V", leading_zero=False),
        cheated("host", "impossible_answer", attempt=3),
    )
    yield (
        "a-zero-elsewhere-fits",
        under_way(only_zero, leading_zero=False),
        unfinished(guest="guess"),
    )
    played = lambda: under_way(GUEST_WINS)  # noqa: E731
    yield (
        "reveal-of-another-secret",
        played().reveal("guest").reveal("host", secret="4217"),
        cheated("host", "false_reveal", "guest"),
    )
    yield (
        "reveal-with-another-salt",
        played().reveal("guest", salt=fixed("other")).close("host"),
        cheated("guest", "false_reveal", "host"),
    )
    yield (
        "close-with-another-secret",
        under_way().close("host", secret="4217").close("guest"),
        cheated("host", "false_reveal", "guest"),
    )
    yield (
        "close-that-opens-nothing-open",
        Forge().next_round().close("host"),
        cheated("host", "false_reveal", "guest"),
    )
    yield (
        "illegal-secret",
        Forge().whole_round("g- h-", host="1123"),
        cheated("host", "illegal_secret", "guest"),
    )
    yield (
        "secret-with-a-forbidden-zero",
        Forge(leading_zero=False).whole_round("g- h-", host="0123"),
        cheated("host", "illegal_secret", "guest"),
    )
    copied = Forge().next_round().commit("guest")
    yield (
        "copied-commitment",
        copied.move("host", "commit", commitment=copied.commitment("guest")),
        cheated("host", "copied_commitment"),
    )
    illegal = cheated("guest", "illegal_move")
    yield "guess-with-a-repeated-digit", under_way().guess("guest", "1123"), illegal
    yield "guess-too-short", under_way().guess("guest", "123"), illegal
    yield "guess-in-full-width-digits", under_way().guess("guest", "１２３４"), illegal
    yield (
        "guess-in-another-round",
        under_way().move("guest", "guess", round=2, attempt=2, guess="5678"),
        illegal,
    )
    yield (
        "guess-with-another-number",
        under_way().move("guest", "guess", attempt=1, guess="5678"),
        illegal,
    )
    yield (
        "answer-with-another-number",
        under_way("g1234")
        .guess("host", "1234")
        .move("guest", "answer", attempt=2, bulls=0, cows=1),
        illegal,
    )
    yield "answer-of-five", under_way("g1234 h1234=2T3V"), illegal
    yield "reveal-too-early", under_way().reveal("guest"), illegal
    yield "guess-out-of-turn", under_way("g1234").guess("guest", "5678"), illegal
    yield "guess-past-the-cap", under_way(max_attempts=1).guess("guest", "5678"), illegal
    yield (
        "move-after-the-end",
        fair().move("guest", "give_up"),
        cheated("guest", "illegal_move", "host"),
    )
    mended = then(
        under_way(), lambda f: f.stray("guest", "guess", round=1, attempt=2, guess="1123")
    )
    yield (
        "foul-then-a-legal-move",
        mended.play("g4271 h5678 h9305").reveals(),
        cheated("guest", "illegal_move", "host") | conflict("guest"),
    )
    yield (
        "both-lie",
        Forge().whole_round("g1234 h1234=0T0V g5678=0T1V h- g-"),
        cheated("guest", "false_answer", attempt=1),
    )
    yield (
        "lie-in-an-early-round",
        Forge(rounds=2).whole_round(lied).whole_round(HOST_WINS_OPENING),
        cheated("host", "false_answer", "guest", **lie),
    )
    resigned = under_way("g1234=0T2V").close("host", "resign").close("guest")
    yield "lie-then-resignation", resigned, cheated("host", "false_answer", "guest", **lie)
    fooled = under_way("g1234=0T2V").close("host").close("guest", "resign")
    yield "lie-and-its-victim-resigns", fooled, cheated("host", "false_answer", "guest", **lie)
    yield (
        "lie-then-garbage",
        Forge().whole_round(lied).data + b"\xff{garbage\n",
        cheated("host", "false_answer", "guest", **lie),
    )


def ending_early():
    yield "offer-alone", Forge().lines[0], unfinished(guest="accept")
    yield "accepted-only", Forge(), unfinished(guest="commit")
    yield (
        "leader-withholds-its-reveal",
        under_way(HOST_WINS).reveal("guest"),
        unfinished(host="reveal"),
    )
    yield (
        "leader-withholds-and-loser-leaves",
        under_way(GUEST_WINS).close("host"),
        unfinished(guest="reveal"),
    )
    yield (
        "loser-withholds-its-reveal",
        under_way(GUEST_WINS).reveal("guest"),
        unfinished("guest", host="reveal"),
    )
    yield (
        "beaten-side-walks-off",
        under_way("g4271 h1234").close("guest"),
        unfinished("guest", host="guess"),
    )
    yield "beaten-side-walks-off-unrevealed", under_way("g4271 h1234"), unfinished(host="guess")
    two_up = fair(rounds=3).whole_round("h1234 g4271 h9305")
    yield "beaten-side-walks-off-between-rounds", two_up, unfinished("guest", guest="commit")
    yield "could-still-draw-the-round", under_way("g4271").close("guest"), unfinished(host="guess")
    yield (
        "could-still-draw-the-match",
        fair(rounds=2).close("guest", opens=False),
        unfinished(host="commit"),
    )
    yield "leaves-while-open", under_way().close("host"), unfinished(guest="guess")
    yield (
        "both-leave-while-open",
        under_way().close("host").close("guest"),
        unfinished(guest="guess"),
    )
    yield "walks-off-while-open", under_way(), unfinished(guest="guess")
    withheld = under_way("g1234 h1234 g5678 h-").guess("guest", "4271").close("guest")
    yield "deciding-answer-withheld", withheld, unfinished(host="answer")
    yield "resignation", under_way().close("host", "resign").close("guest"), verified("guest")
    yield (
        "resignation-of-the-leader",
        under_way("g4271 h1234").close("host").close("guest", "resign"),
        verified("host"),
    )
    yield (
        "resignation-and-no-reveal",
        under_way().close("host", "resign"),
        unfinished(guest="reveal"),
    )
    yield (
        "resignation-that-opens-nothing",
        under_way().close("host", "resign", opens=False).close("guest"),
        unfinished("guest", host="reveal"),
    )
    yield (
        "resignation-at-the-start",
        Forge().close("host", "resign", opens=False),
        unfinished("guest", guest="close"),
    )
    crossed = under_way()
    yield (
        "resignation-crosses-a-guess",
        crossed.close("host", "resign").guess("guest", "5678").close("guest"),
        verified("guest"),
    )
    crossed = Forge().next_round().close("host", "resign", opens=False)
    yield "resignation-crosses-a-commit", crossed.commit("guest").close("guest"), verified("guest")
    yield (
        "resignation-crosses-the-last-reveal",
        under_way(HOST_WINS).close("host", "resign").reveal("guest"),
        verified("guest"),
    )
    yield "both-resign", under_way().close("host", "resign").close("guest", "resign"), verified()


def who_ended():
    def left(sides, **more):
        return unfinished(host="guess") | {"left": sides} | more

    def behind():
        """The guest has cracked the secret, and the host could still draw."""
        return under_way("g4271")

    claim, waited = {"why": "claim"}, {"why": "waited"}
    yield "acknowledged", behind().close("guest").acknowledge("host"), left({"guest": None})
    both = behind().close("host").close("guest")
    yield "neither-acknowledges", both, left({"host": None, "guest": None})
    yield (
        "unknown-reason",
        behind().close("guest", ext={"why": 1}).acknowledge("host"),
        left({"guest": None}),
    )
    reply = behind().close("guest", ext={"after": fixed("a close")})
    yield "reply-to-a-close-that-is-missing", reply, left({"guest": "reply"})
    yield "claim", behind().close("guest", ext=claim), left({"guest": "claim"}, claimant="guest")
    yield (
        "claim-in-reply",
        behind().close("host", ext={"why": "quit"}).acknowledge("guest", why="claim"),
        left({"host": "quit", "guest": "claim"}, claimant="guest"),
    )
    yield (
        "claim-while-level",
        under_way("g1234").close("guest", ext=claim),
        left({"guest": "waited"}),
    )
    yield (
        "claim-with-no-reveal",
        behind().close("guest", ext=claim, opens=False),
        left({"guest": "claim"}, owes={"host": "guess", "guest": "reveal"}),
    )
    yield (
        "claim-that-is-denied",
        behind().close("guest", ext=claim).close("host", ext=waited),
        left({"host": "waited", "guest": "disputed"}),
    )
    yield (
        "claim-against-one-who-had-moved",
        behind().close("guest", ext=claim).guess("host", "9305"),
        left({"guest": "disputed"}, owes={"host": "reveal", "guest": "answer"}),
    )


def conflicts():
    forge = under_way()
    forge.fork().guess("guest", "9012")
    yield (
        "two-guesses-and-one-is-answered",
        forge.play("g4271 h5678 h9305").reveals(),
        verified("guest") | conflict("guest"),
    )
    forge = under_way()
    forge.fork().guess("guest", "9012")
    yield (
        "two-guesses-and-neither-is-answered",
        forge.guess("guest", "4271"),
        unfinished(host="answer") | conflict("guest"),
    )
    forge = under_way("g1234 h-").guess("guest", "4271")
    forge.fork().answer("host", (0, 0))
    yield (
        "two-answers-and-a-close-names-one",
        forge.answer("host").close("guest"),
        unfinished("guest", host="reveal") | conflict("host"),
    )
    forge = under_way()
    forge.fork().play("g9012")
    split = forge.play("g4271 h5678 h9305").reveals()
    yield "two-guesses-and-both-are-answered", split, unfinished() | conflict("guest")
    yield (
        "moves-after-its-own-close",
        under_way().close("host").play("g4271 h5678 h9305").reveals(),
        verified("guest") | conflict("host"),
    )
    forge = fair()
    yield (
        "loser-closes-after-the-end",
        forge.close("host", opens=False, prev=forge.match),
        verified("guest") | conflict("host"),
    )
    twice = under_way().close("host").close("host", "resign").close("guest")
    yield "two-closes", twice, verified("guest") | conflict("host")
    forge = Forge(rounds=2).start()
    early, reused = forge.fork(), forge.commitment("host")
    forge.play(GUEST_WINS).reveals().next_round().move("host", "commit", commitment=reused)
    early.close("host")
    yield (
        "old-close-opens-no-new-commitment",
        forge.close("guest", "resign", opens=False),
        unfinished(host="reveal") | conflict("host"),
    )


def house(**rules):
    """An offer's fields for these house rules."""
    return {"requires": sorted(rules), "ext": rules}


def house_rules():
    repeats = house(repeats=True, symbols=6)
    twins = {"host": "1123", "guest": "0500"}
    yield (
        "repeats",
        Forge(offer=repeats).whole_round("g1111=2T0V h0055=1T2V g2211=0T3V h0500 g1123", **twins),
        verified("host"),
    )
    yield (
        "a-repeated-digit-counted-twice",
        Forge(offer=repeats).whole_round("g2222=1T3V h0500 g-", **twins),
        cheated("host", "false_answer", "guest", given="1T3V", true="1T0V"),
    )
    yield (
        "possible-only-with-repeats",
        Forge(offer=repeats).start(host="1111", guest="0500").play("g0234 h-"),
        unfinished(guest="guess"),
    )
    yield (
        "impossible-with-six-symbols",
        Forge(offer=house(symbols=6)).start(host="4251", guest="0325").play("g0123=0T1V"),
        cheated("host", "impossible_answer", attempt=1),
    )
    yield (
        "a-guess-beyond-the-symbols",
        Forge(offer=repeats).start(**twins).guess("guest", "0126"),
        cheated("guest", "illegal_move"),
    )
    yield (
        "a-secret-beyond-the-symbols",
        Forge(offer=repeats).whole_round("g- h-", host="1126", guest="0500"),
        cheated("host", "illegal_secret", "guest"),
    )
    yield (
        "repeats-that-are-not-required",
        Forge(offer={"ext": {"repeats": True}}).start().guess("guest", "1123"),
        cheated("guest", "illegal_move"),
    )
    yield "colours-and-hints", fair(offer={"ext": {"colours": True, "hints": 3}}), verified("guest")
    # The guest cracks in 2, and the host in 3.
    for attempts, winner in ((1, None), (2, "host"), (3, "host")):
        offer = house(head_start=["host", attempts])
        yield f"head-start-of-{attempts}", fair(offer=offer), verified(winner)
    yield (
        "a-head-start-keeps-a-side-unbeaten",
        under_way("g4271 h1234", offer=house(head_start=["host", 1])).close("guest"),
        unfinished(host="guess"),
    )
    yield (
        "a-cost-of-zero-beats-a-side",
        under_way("g4271", offer=house(head_start=["guest", 1])).close("guest"),
        unfinished("guest", host="guess"),
    )
    for name, offer in {
        "required-but-absent": {"requires": ["repeats"]},
        "repeats-as-a-number": house(repeats=1),
        "three-symbols": house(repeats=True, symbols=3),
        "head-start-of-null": house(head_start=None),
        "head-start-of-0": house(head_start=["host", 0]),
        "head-start-of-every-attempt": house(head_start=["host", 50]),
        "head-start-for-nobody": house(head_start=["both", 1]),
    }.items():
        yield name, Forge(offer=offer), invalid(1, "malformed")
    yield "too-few-symbols", Forge(digits=5, offer=house(symbols=4)), invalid(1, "malformed")
    yield "colours-required", Forge(offer=house(colours=True)), invalid(1, "unsupported")


def run(script="", *, max_attempts=12, **rules):
    """A one-way match, as far as these attempts."""
    forge = Forge(offer=house(one_way=True, **rules), max_attempts=max_attempts)
    return forge.start_run().play(script)


def one_way():
    def cracked_in(attempts):
        return {"cracked_in": attempts}

    cracks, uncracked = "g1234 g5678 g4271", cracked_in(None)
    yield "cracked", run(cracks).reveal("host"), verified("guest") | cracked_in(3)
    yield (
        "cracked-with-the-last-attempt",
        run(cracks, max_attempts=3).reveal("host"),
        verified("guest") | cracked_in(3),
    )
    yield (
        "out-of-attempts",
        run("g1234 g5678", max_attempts=2).reveal("host"),
        verified("host") | uncracked,
    )
    yield "runner-gives-up", run("g1234 g-").reveal("host"), verified("host") | uncracked
    yield (
        "with-a-head-start",
        run(cracks, head_start=["guest", 5]).reveal("host"),
        verified("guest") | cracked_in(3),
    )
    yield (
        "a-head-start-cracks-nothing",
        run("g1234 g5678", max_attempts=2, head_start=["guest", 1]).reveal("host"),
        verified("host") | uncracked,
    )
    yield (
        "runner-resigns",
        run("g1234").close("guest", "resign", opens=False).acknowledge("host"),
        verified("host") | uncracked,
    )
    yield (
        "runner-leaves",
        run("g1234").close("guest", opens=False).acknowledge("host"),
        unfinished(guest="guess") | uncracked | {"left": {"guest": None}},
    )
    yield "runner-walks-off", run("g1234"), unfinished(guest="guess") | uncracked
    yield (
        "keeper-resigns",
        run("g1234").close("host", "resign").close("guest", opens=False),
        verified("guest") | uncracked,
    )
    yield "keeper-never-commits", Forge(offer=house(one_way=True)), unfinished(host="commit")
    yield (
        "keeper-withholds-an-answer",
        run("g1234").guess("guest", "4271"),
        unfinished(host="answer") | uncracked,
    )
    yield (
        "cracked-and-never-revealed",
        run(cracks),
        unfinished("guest", host="reveal") | cracked_in(3),
    )
    yield (
        "uncracked-and-never-revealed",
        run("g1234 g5678", max_attempts=2),
        unfinished(host="reveal") | uncracked,
    )
    yield (
        "cracked-and-opened-in-a-close",
        run(cracks).close("host"),
        unfinished("guest") | cracked_in(3),
    )
    # A keeper's cheating spoils the run, which counts as cracked at that attempt.
    yield (
        "keeper-answers-falsely",
        run("g1234 g5678=0T0V g9012 g4271").reveal("host"),
        cheated("host", "false_answer", "guest", attempt=2, given="0T0V", true="1T0V")
        | cracked_in(2),
    )
    yield (
        "keeper-leaves-no-secret-that-fits",
        run("g1234=0T0V g5678=0T0V"),
        cheated("host", "impossible_answer", "guest", attempt=2) | cracked_in(2),
    )
    yield (
        "keeper-reveals-another-secret",
        run("g1234 g5678 g-").reveal("host", secret="4217"),
        cheated("host", "false_reveal", "guest") | cracked_in(2),
    )
    yield (
        "keeper-guesses",
        run("g1234").guess("host", "1234"),
        cheated("host", "illegal_move", "guest") | cracked_in(1),
    )
    yield "runner-commits", run().commit("guest"), cheated("guest", "illegal_move") | uncracked
    yield (
        "runner-reveals-after-a-crack",
        run(cracks).reveal("host").reveal("guest"),
        cheated("guest", "illegal_move", "host") | uncracked,
    )
    yield (
        "runner-opens-a-secret",
        run("g1234").close("guest").close("host"),
        cheated("guest", "false_reveal", "host") | uncracked,
    )
    # These two are ordinary matches, in which the guest commits first.
    yield (
        "not-required",
        Forge(offer={"ext": {"one_way": True}}).start_run(),
        cheated("host", "illegal_move", "guest"),
    )
    yield "required-and-false", fair(offer=house(one_way=False)), verified("guest")
    for name, forge in {
        "required-with-no-value": Forge(offer={"requires": ["one_way"]}),
        "as-a-number": Forge(offer=house(one_way=1)),
        "among-the-five-rules": Forge(one_way=True),
        "with-two-rounds": Forge(offer=house(one_way=True), rounds=2),
    }.items():
        yield name, forge, invalid(1, "malformed")


def damage():
    good = fair()
    edited = lambda old, new: good.data.replace(old, new, 1)  # noqa: E731
    yield "empty", b"", invalid(1, "empty")
    yield "not-a-record", b'{"hello":"world"}\n', invalid(1, "malformed")
    yield "cut-inside-an-entry", good.data[:-40], invalid(16, "not_json")
    yield "edited-answer", edited(b'"cows":2', b'"cows":1'), invalid(6, "bad_signature")
    yield "edited-name", edited(b'"ana"', b'"bea"'), invalid(1, "bad_signature")
    yield (
        "reordered",
        with_lines(good, lambda e: [*e[:4], e[5], e[4], *e[6:]]),
        invalid(5, "out_of_place"),
    )
    yield "entry-removed", with_lines(good, lambda e: e[:6] + e[7:]), invalid(7, "out_of_place")
    yield "entry-repeated", with_lines(good, lambda e: e[:6] + e[5:]), invalid(7, "repeated")
    yield "duplicate-key", edited(b'"bulls":1', b'"bulls":0,"bulls":1'), invalid(6, "duplicate_key")
    yield "number-as-a-float", edited(b'"bulls":1', b'"bulls":1.0'), invalid(6, "malformed")
    yield (
        "boolean-as-a-number",
        under_way("").move("guest", "guess", attempt=True, guess="1234"),
        invalid(5, "malformed"),
    )
    yield (
        "unknown-field",
        under_way("").move("guest", "give_up", mood="sad"),
        invalid(5, "malformed"),
    )
    yield "unknown-type", under_way("").move("guest", "undo"), invalid(5, "malformed")
    yield "name-too-long", Forge(names={"host": "a" * 41, "guest": "eva"}), invalid(1, "malformed")
    yield "rules-out-of-range", Forge(digits=7), invalid(1, "malformed")
    yield "entry-too-large", Forge(offer={"ext": {"padding": "x" * 4096}}), invalid(1, "too_large")
    yield "small-order-key", Forge(offer={"key": IDENTITY_POINT}), invalid(1, "weak_key")
    yield "unknown-version", Forge(offer={"v": 2, "board": "hexagonal"}), invalid(1, "unsupported")
    yield "unknown-requirement", Forge(offer={"requires": ["letters"]}), invalid(1, "unsupported")
    yield (
        "close-whose-head-is-missing",
        with_lines(under_way().close("host"), lambda e: [*e[:-2], e[-1]]),
        invalid(8, "out_of_place"),
    )
    other = fair(nonce="another accept")
    yield (
        "offer-accepted-twice",
        b"".join([*good.lines[:4], other.lines[1], *other.lines[4:]]),
        invalid(5, "other_match"),
    )
    yield (
        "spliced-with-another-match",
        b"".join(good.lines[:6] + other.lines[6:]),
        invalid(7, "other_match"),
    )
    yield "garbage-after-the-end", good.data + b"the end\n", invalid(17, "not_json")


def resaved():
    good = fair(names={"host": "Íñigo", "guest": "eva"}).data.decode()
    values = [json.loads(line) for line in good.splitlines()]
    yield (
        "crlf-and-a-byte-order-mark",
        good.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        verified("guest"),
    )
    yield "utf-16", b"\xff\xfe" + good.encode("utf-16-le"), verified("guest")
    yield "indented-array", json.dumps(values, indent=2).encode(), verified("guest")


def all_vectors():
    """Each file's name, its bytes and what is expected of it."""
    groups = clean_play, cheating, ending_early, conflicts, damage, resaved, house_rules, who_ended
    for group in (*groups, one_way):
        for name, record, expected in group():
            blank = {"verdict": None, "winner": None, "cheater": None, "owes": {}, "conflicts": []}
            file = f"{group.__name__.replace('_', '-')}.{name}.jsonl"
            yield file, getattr(record, "data", record), blank | expected


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file, data, _ in all_vectors():
        (FOLDER / file).write_bytes(data)
    rows = (f" {json.dumps(file)}: {json.dumps(expected)}" for file, _, expected in all_vectors())
    (FOLDER / "index.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")

"""A verdict and its findings, in sentences."""

from collections.abc import Collection, Iterator, Mapping

from torosnet.core import runs, wordlist
from torosnet.core.entries import Cause
from torosnet.core.names import alike
from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.verdict import Debt, Finding, Player, Verdict, Why
from torosnet.errors import N_
from torosnet.ui.present import pegs
from torosnet.ui.present.i18n import _, as_name

# A receipt's script is given these tables too.
HEADLINES = {
    "verified_win": N_("{winner} wins, and the scoring is verified."),
    "verified_resignation": N_("{loser} resigned, so {winner} wins, and the scoring is verified."),
    "verified": N_("It is a draw, and the scoring is verified."),
    "cheated_win": N_("{loser} cheated, so {winner} wins."),
    "cheated": N_("{name} cheated, and the record proves it."),
    "both_cheated": N_("Both sides cheated, so nobody wins."),
    "unfinished_win": N_(
        "The match is unfinished, but {winner} wins, because {loser} cannot catch up."
    ),
    "unfinished_resignation": N_(
        "The match is unfinished, but {winner} wins, because {loser} resigned."
    ),
    "unfinished": N_("The match is unfinished, and nobody has won."),
    "claimed": N_("{winner} claims the win. That is only their word: the record cannot prove it."),
    "disputed": N_("A claim to this match is disputed, so nobody has won."),
    "verified_cracked": N_("{runner} cracked the secret, and the scoring is verified."),
    "unfinished_cracked": N_("{runner} cracked the secret, but the record is unfinished."),
    "verified_run": N_("{runner} did not crack the secret, and the scoring is verified."),
    "unfinished_run": N_("The run of {runner} stopped before the secret was cracked."),
    "invalid": N_("This record is invalid, and that blames nobody."),
}
KEYS = {
    "one_unknown": N_("The key that signs as {name} is unknown here. If it is really theirs:"),
    "both_unknown": N_(
        "The keys that sign as {host} and {guest} are unknown here. If they are really theirs:"
    ),
    "ask_for_key": N_("To check, ask {name} to show you “My key”. It should say: {words}"),
    "keeper": N_(
        "{name} keeps a race's secrets with a key that “My key” does not show. "
        "The party's log should name it."
    ),
}
OTHER_KIND_OF_FILE = N_(
    "A picture, a PDF or a web archive cannot be checked. Ask for the .html or .jsonl file itself."
)
FINDINGS = {
    "false_answer": N_(
        "Round {round}, attempt {attempt}: {name} answered {given} to {guess}, "
        "but the true answer was {true}."
    ),
    "impossible_answer": N_(
        "Round {round}, attempt {attempt}: {name} answered {given} to {guess}, "
        "and then no secret fits all those answers."
    ),
    "false_reveal": N_("Round {round}: {name} revealed a secret that is not the one committed to."),
    "illegal_secret": N_("Round {round}: {name} kept a secret that the rules do not allow."),
    "copied_commitment": N_("Round {round}: {name} copied the commitment of {other}."),
    "illegal_move": N_("Round {round}: {name} signed a move that the rules do not allow."),
    "conflict": N_(
        "{name} signed two different entries for one place. That is no proof of cheating: "
        "a restored backup can cause it."
    ),
    "split": N_("Round {round}: the match went on in two different ways, so nobody wins."),
    "resigned": N_("{name} resigned."),
    "left": N_("{name} left the match."),
    "same_key": N_("Both sides used one key, so they played from the same installation."),
    "changed_key": N_(
        "Warning: you know {name} by another key, and this key is unknown. Anyone can use a name."
    ),
}
# What a side that left says of it. A sentence gives as a fact only what the record shows.
LEAVINGS: dict[Why, str] = {
    "quit": N_("{name} stopped, and later left the match."),
    "disconnected": N_("{name} ended the match, and says that the connection was lost."),
    "waited": N_("{name} stopped waiting, and says that {other} did not go on for a minute."),
    "claim": N_("{other} was behind, and {name} says that {other} did not play on."),
    "disputed": N_("{name} claims that {other} did not play on, but {other} has signed otherwise."),
    "party": N_("{name} closed the match, and says that the party had ended it."),
    "clock": N_("{name} kept running out of time."),
    "secret_lost": N_("{name} ended the match, and says that their secret was lost."),
    "reply": N_("{name} says that {other} had ended the match, but this copy does not show it."),
}
REMARKS = {
    "acknowledged": N_("{other} only acknowledged that."),
    "both_closed": N_("Both sides closed the match. The record does not show who did so first."),
    "unanswered": N_("The record holds no answer from {name} to the guess {guess}."),
    "head_start": N_("{name} has a head start of {count}."),
    "spoilt": N_("{other} cheated, so the run of {name} counts as cracked at attempt {attempt}."),
    "one_computer": N_(
        "One computer held both keys, so whoever used it could have played both sides."
    ),
}
CAUSES: dict[Cause, str] = {
    "empty": N_("Line {line}: the file holds no entries. Ask for the record again."),
    "not_json": N_("Line {line}: this is cut short, or is not JSON. Ask for the record again."),
    "duplicate_key": N_("Line {line}: a field appears twice. Ask for an unedited copy."),
    "too_large": N_("Line {line}: this is larger than a record allows. Check the file."),
    "malformed": N_("Line {line}: this is not an entry of a torosnet record. Check the file."),
    "unsupported": N_("Line {line}: this record is unsupported: upgrade torosnet to check it."),
    "weak_key": N_("Line {line}: this key is one that anybody could sign with."),
    "bad_signature": N_("Line {line}: the signature does not fit. Ask for an unedited copy."),
    "other_match": N_("Line {line}: this entry is of another match. Keep one match to a file."),
    "out_of_place": N_(
        "Line {line}: the entry before this one is missing or out of order. Ask for a whole copy."
    ),
    "repeated": N_("Line {line}: this entry is repeated. Give each copy as a file of its own."),
}
DEBTS: dict[Debt, str] = {
    "accept": N_("Nobody accepted the offer."),
    "commit": N_("{name} owes the commitment to a secret."),
    "guess": N_("{name} owes a guess."),
    "answer": N_("{name} owes an answer."),
    "reveal": N_("{name} owes the reveal of a secret, and cannot win without it."),
    "close": N_("{name} has yet to sign the end of the match."),
}


def names(players: Mapping[SideName, Player]) -> dict[SideName, str]:
    """What to call each side. Two players whose names look alike are told apart."""
    called = {side: as_name(player.name) for side, player in players.items()}
    if len(called) == len(SIDES) and alike(called["host"], called["guest"]):
        return {
            "host": _("{name} (host)", name=called["host"]),
            "guest": _("{name} (guest)", name=called["guest"]),
        }
    return called


def headline(verdict: Verdict, unknown: Collection[SideName] = ()) -> str:
    """The verdict in one sentence, after a caution if these sides' keys are `unknown`."""
    called = names(verdict.players)
    sides = {"name": verdict.cheater, "winner": verdict.winner or verdict.claimant}
    sides["loser"] = verdict.winner and OTHER[verdict.winner]
    slots = {slot: called[side] for slot, side in sides.items() if side}
    slots["runner"] = called.get("guest", "")
    return f"{caution(verdict, unknown)} {_(HEADLINES[_kind(verdict)], **slots)}".lstrip()


def caution(verdict: Verdict, unknown: Collection[SideName]) -> str:
    """Anyone can sign under any name. A verdict that says nothing of anyone needs no caution."""
    if not unknown or not verdict.match or verdict.verdict == "invalid":
        return ""
    called = names(verdict.players)
    if len(unknown) > 1:
        return _(KEYS["both_unknown"], host=called["host"], guest=called["guest"])
    return _(KEYS["one_unknown"], name=called[next(iter(unknown))])


def how_to_check(verdict: Verdict, unknown: Collection[SideName]) -> Iterator[str]:
    for side in unknown if caution(verdict, unknown) else ():
        words = wordlist.key_words(verdict.players[side].key)
        how = "keeper" if verdict.is_a_run and side == "host" else "ask_for_key"
        yield _(KEYS[how], name=names(verdict.players)[side], words=words)


def spoilt(verdict: Verdict) -> Iterator[str]:
    """How a run counts if its keeper cheated."""
    if verdict.is_a_run and verdict.cheater and (attempt := runs.cracked_in(verdict)):
        called = names(verdict.players)
        yield _(REMARKS["spoilt"], name=called["guest"], other=called["host"], attempt=attempt)


def details(verdict: Verdict) -> Iterator[str]:
    """The findings that explain the headline, and what each side still owes."""
    called = names(verdict.players)
    leavers = [found for found in verdict.findings if found.kind == "left"]
    # A close that gives no reason, beside another close, may be only an acknowledgement.
    unclear = [f for f in leavers if len(leavers) == len(SIDES) and not (f.why or f.acknowledged)]
    for found in verdict.findings:
        if found.kind == "left":
            # Leaving matters only if it left the match unfinished.
            is_told = verdict.verdict == "unfinished" and found not in unclear
            # A winner who gives no reason was only taking the win.
            is_told &= bool(found.why) or found.side != verdict.winner
        elif found.kind == "resigned":
            # The headline already tells of a resignation that decided the match.
            is_told = bool(found.why or verdict.cheater or verdict.is_a_run or not verdict.winner)
        else:
            # Players who share a key already know it.
            is_told = found.kind != "same_key"
        if is_told:
            yield finding(found, called, verdict.rules)
    yield from spoilt(verdict)
    if len(unclear) == len(SIDES) and verdict.verdict == "unfinished":
        yield _(REMARKS["both_closed"])
    if any((found.cause, found.line) == ("not_json", 1) for found in verdict.findings):
        yield _(OTHER_KIND_OF_FILE)
    yield from _debts(verdict, called, is_closed=bool(leavers))
    if any(round.winner for round in verdict.rounds) and not verdict.cheater:
        yield from head_start(verdict.rules, called)


def head_start(rules: Rules | None, called: Mapping[SideName, str]) -> Iterator[str]:
    if rules and rules.head_start:
        side, count = rules.head_start
        yield _(REMARKS["head_start"], name=called[side], count=count)


def finding(found: Finding, called: Mapping[SideName, str], rules: Rules | None = None) -> str:
    slots = {name: getattr(found, name) for name in found.__struct_fields__}
    slots["guess"] = found.guess and pegs.written(found.guess, rules)
    if found.side:
        slots |= {"name": called.get(found.side, ""), "other": called.get(OTHER[found.side], "")}
    if found.cause:
        return _(CAUSES[found.cause], **slots)
    said = _(LEAVINGS[found.why] if found.why else FINDINGS[found.kind], **slots)
    return f"{said} {_(REMARKS['acknowledged'], **slots)}" if found.acknowledged else said


def _debts(verdict: Verdict, called: Mapping[SideName, str], *, is_closed: bool) -> Iterator[str]:
    """Once the match has been closed, no secret or guess is due from anyone."""
    for side, debt in verdict.owes.items():
        if debt == "answer" and (guess := verdict.rounds[-1].hand(OTHER[side]).unanswered):
            written = pegs.written(guess, verdict.rules)
            yield _(REMARKS["unanswered"], name=called[side], guess=written)
        elif not (is_closed and debt in ("commit", "guess")):
            yield _(DEBTS[debt], name=called.get(side, ""))


def _kind(verdict: Verdict) -> str:
    if verdict.verdict == "invalid":
        return "invalid"
    if verdict.is_a_run and verdict.match and len(verdict.cheats) < len(SIDES):
        how = "cracked" if runs.cracked_in(verdict) else "run"
        return "cheated" if verdict.cheater else f"{verdict.verdict}_{how}"
    if verdict.winner:
        has_resigned = any(found.kind == "resigned" for found in verdict.findings)
        is_resignation = has_resigned and not verdict.cheater
        return f"{verdict.verdict}_{'resignation' if is_resignation else 'win'}"
    if len(verdict.cheats) > 1:
        return "both_cheated"
    if verdict.claimant:
        return "claimed"
    if verdict.is_disputed:
        return "disputed"
    return verdict.verdict

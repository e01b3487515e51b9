"""A verdict and its findings, in sentences."""

from collections.abc import Collection, Iterator, Mapping

from torosnet.core import wordlist
from torosnet.core.entries import Cause
from torosnet.core.names import alike
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Debt, Finding, Player, Verdict
from torosnet.errors import N_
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
    "invalid": N_("This record is invalid, and that blames nobody."),
}
KEYS = {
    "one_unknown": N_("The key that signs as {name} is unknown here. If it is really theirs:"),
    "both_unknown": N_(
        "The keys that sign as {host} and {guest} are unknown here. If they are really theirs:"
    ),
    "ask_for_key": N_("To check, ask {name} to show you “My key”. It should say: {words}"),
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
    sides = {"name": verdict.cheater, "winner": verdict.winner}
    sides["loser"] = verdict.winner and OTHER[verdict.winner]
    slots = {slot: called[side] for slot, side in sides.items() if side}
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
        yield _(KEYS["ask_for_key"], name=names(verdict.players)[side], words=words)


def details(verdict: Verdict) -> Iterator[str]:
    """The findings that explain the headline, and what each side still owes."""
    called = names(verdict.players)
    for found in verdict.findings:
        # Leaving matters only if it left the match unfinished.
        is_routine = found.kind == "left" and verdict.verdict != "unfinished"
        # The headline already tells of this resignation.
        is_routine |= found.kind == "resigned" and bool(verdict.winner) and not verdict.cheater
        # Players who share a key already know it.
        is_routine |= found.kind == "same_key"
        if not is_routine:
            yield finding(found, called)
    if any((found.cause, found.line) == ("not_json", 1) for found in verdict.findings):
        yield _(OTHER_KIND_OF_FILE)
    for side, debt in verdict.owes.items():
        yield _(DEBTS[debt], name=called.get(side, ""))


def finding(found: Finding, called: Mapping[SideName, str]) -> str:
    fields = {name: getattr(found, name) for name in found.__struct_fields__}
    template = CAUSES[found.cause] if found.cause else FINDINGS[found.kind]
    sides = {"name": found.side, "other": OTHER[found.side]} if found.side else {}
    return _(template, **{slot: called.get(side, "") for slot, side in sides.items()}, **fields)


def _kind(verdict: Verdict) -> str:
    if verdict.verdict == "invalid":
        return "invalid"
    if verdict.winner:
        has_resigned = any(found.kind == "resigned" for found in verdict.findings)
        is_resignation = has_resigned and not verdict.cheater
        return f"{verdict.verdict}_{'resignation' if is_resignation else 'win'}"
    if len({found.side for found in verdict.findings if found.is_proof}) > 1:
        return "both_cheated"
    return verdict.verdict

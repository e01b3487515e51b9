"""A verdict and its findings, in sentences."""

from collections.abc import Iterator, Mapping

from torosnet.core.entries import Cause
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Debt, Finding, Player, Verdict
from torosnet.errors import N_
from torosnet.ui.present.i18n import _, as_text

_FINDINGS = {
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
_CAUSES: dict[Cause, str] = {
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
_DEBTS: dict[Debt, str] = {
    "accept": N_("Nobody accepted the offer."),
    "commit": N_("{name} owes the commitment to a secret."),
    "guess": N_("{name} owes a guess."),
    "answer": N_("{name} owes an answer."),
    "reveal": N_("{name} owes the reveal of a secret, and cannot win without it."),
    "close": N_("{name} has yet to sign the end of the match."),
}


def names(players: Mapping[SideName, Player]) -> dict[SideName, str]:
    """What to call each side. Twins are told apart."""
    called = {side: as_text(player.name) for side, player in players.items()}
    if len(called) == len(SIDES) and called["host"] == called["guest"]:
        name = called["host"]
        return {"host": _("{name} (host)", name=name), "guest": _("{name} (guest)", name=name)}
    return called


def headline(verdict: Verdict) -> str:
    """The verdict in one sentence."""
    called = names(verdict.players)
    if verdict.verdict == "invalid":
        return _("This record is invalid, and that blames nobody.")
    if verdict.winner:
        return _(
            _winning(verdict), winner=called[verdict.winner], loser=called[OTHER[verdict.winner]]
        )
    if len({finding.side for finding in verdict.findings if finding.is_proof}) > 1:
        return _("Both sides cheated, so nobody wins.")
    if verdict.cheater:
        return _("{name} cheated, and the record proves it.", name=called[verdict.cheater])
    if verdict.verdict == "verified":
        return _("It is a draw, and the scoring is verified.")
    return _("The match is unfinished, and nobody has won.")


def details(verdict: Verdict) -> Iterator[str]:
    """What stands behind the headline. That both sides share a key is no news to them."""
    called = names(verdict.players)
    for found in verdict.findings:
        # A side that closes in reply to the end has not walked off.
        is_routine = found.kind == "left" and verdict.verdict != "unfinished"
        # The headline has said it.
        is_routine |= found.kind == "resigned" and bool(verdict.winner) and not verdict.cheater
        if not is_routine and found.kind != "same_key":
            yield finding(found, called)
    for side, debt in verdict.owes.items():
        yield _(_DEBTS[debt], name=called.get(side, ""))


def finding(found: Finding, called: Mapping[SideName, str]) -> str:
    fields = {name: getattr(found, name) for name in found.__struct_fields__}
    template = _CAUSES[found.cause] if found.cause else _FINDINGS[found.kind]
    sides = {"name": found.side, "other": OTHER[found.side]} if found.side else {}
    return _(template, **{slot: called.get(side, "") for slot, side in sides.items()}, **fields)


def _winning(verdict: Verdict) -> str:
    if verdict.cheater:
        return N_("{loser} cheated, so {winner} wins.")
    has_resigned = any(found.kind == "resigned" for found in verdict.findings)
    if verdict.verdict == "verified":
        if has_resigned:
            return N_("{loser} resigned, so {winner} wins, and the scoring is verified.")
        return N_("{winner} wins, and the scoring is verified.")
    if has_resigned:
        return N_("The match is unfinished, but {winner} wins, because {loser} resigned.")
    return N_("The match is unfinished, but {winner} wins, because {loser} cannot catch up.")

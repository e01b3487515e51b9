"""What `verify` prints about one match."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from torosnet.core import wordlist
from torosnet.core.rules import OTHER, SIDES, SideName, score
from torosnet.core.verdict import EXIT_CODES, Round
from torosnet.errors import N_
from torosnet.ui.present import i18n, rule_words, verdicts
from torosnet.ui.present.i18n import _, as_text
from torosnet.verifier.verification import MatchResult


def as_json(result: MatchResult) -> dict[str, Any]:
    verdict = result.verdict
    value: dict[str, Any] = msgspec.to_builtins(verdict)
    for side, player in verdict.players.items():
        value["players"][side] |= {
            "words": wordlist.key_words(player.key),
            "known": side in result.known,
        }
    with i18n.speaking("en"):
        called = verdicts.names(verdict.players)
        for finding, shown in zip(verdict.findings, value["findings"], strict=True):
            shown["message"] = verdicts.finding(finding, called)
    return value | {"sources": result.sources}


def lines(result: MatchResult, *, explain: bool) -> Iterator[str]:
    verdict = result.verdict
    called = verdicts.names(verdict.players)
    yield as_text(", ".join(result.sources))
    if verdict.match and verdict.rules:
        yield "  " + _(
            "Match {match}: {rules}", match=verdict.match[:8], rules=rule_words.line(verdict.rules)
        )
    for side, player in verdict.players.items():
        if side in result.known:
            said = N_("{name} signs with a key that you know: {words}")
        else:
            said = N_("{name} signs with a key unknown here: {words}")
        yield "  " + _(said, name=called[side], words=wordlist.key_words(player.key))
    for found in verdict.findings:
        if found.kind == "same_key":
            yield f"  {verdicts.finding(found, called)}"
    if verdict.one_computer or result.has_both_keys:
        yield "  " + _(verdicts.REMARKS["one_computer"])
    if explain:
        yield from _explanation(result, called)
    elif verdict.rounds and not verdict.is_a_run:
        winners = [round.winner for round in verdict.rounds if round.is_checked]
        wins = {side: winners.count(side) for side in SIDES}
        yield "  " + _(
            "Rounds won on the board: {host} {host_wins}, {guest} {guest_wins}.",
            host=called["host"],
            guest=called["guest"],
            host_wins=wins["host"],
            guest_wins=wins["guest"],
        )
    unknown = [side for side in verdict.players if side not in result.known]
    yield verdicts.headline(verdict, unknown)
    for found in verdict.findings:
        if found.file and len(result.sources) > 1:
            yield "  " + _("The damage is in {file}.", file=found.file)
    yield from (f"  {detail}" for detail in verdicts.details(verdict))
    yield from (f"  {line}" for line in verdicts.how_to_check(verdict, unknown))
    if explain:
        yield from _limits()


def total(outcomes: Counter[str]) -> str:
    return _(
        "Verified: {verified}. Cheated: {cheated}. Unfinished: {unfinished}. Invalid: {invalid}.",
        **{outcome: outcomes[outcome] for outcome in EXIT_CODES},
    )


def _explanation(result: MatchResult, called: dict[SideName, str]) -> Iterator[str]:
    first = next((found for found in result.verdict.findings if found.is_proof), None)
    for round in result.verdict.rounds:
        yield ""
        yield _("Round {round}", round=round.round)
        for side in SIDES:
            is_here = first and (first.side, first.round) == (side, round.round)
            marked = first.attempt if first and is_here and first.given else None
            yield from (f"  {line}" for line in _one_secret(round, side, called, marked))
    yield ""


def _one_secret(
    round: Round, owner: SideName, called: dict[SideName, str], first_lie: int | None
) -> Iterator[str]:
    kept, guessing = round.hand(owner), round.hand(OTHER[owner])
    if not kept.commitment:
        return
    yield _("{name} committed to a secret with the hash", name=called[owner])
    yield f"    {kept.commitment}"
    if kept.secret:
        yield _("It opens to the secret {secret}, with the salt", secret=kept.secret)
        yield f"    {kept.salt}"
    else:
        yield _("It has not been opened, so these answers cannot be compared with the truth.")
    if guessing.attempts or guessing.unanswered:
        headings = (_("attempt"), _("guess"), _("answer"), _("true"))
        yield "    " + "".join(f"{heading:<11}" for heading in headings).rstrip()
    for number, given in enumerate(guessing.attempts, 1):
        true = score(kept.secret, given.guess).answer if kept.secret else "?"
        is_lie = true not in ("?", given.answer)
        mark = _("<- the first lie") if number == first_lie else _("<- a lie") if is_lie else ""
        yield f"    {number:<11}{given.guess:<11}{given.answer:<11}{true:<6}{mark}".rstrip()
    if guess := guessing.unanswered:
        true = score(kept.secret, guess).answer if kept.secret else "?"
        number, mark = len(guessing.attempts) + 1, _("<- not answered")
        yield f"    {number:<11}{guess:<11}{'-':<11}{true:<6}{mark}"
    if guessing.state == "gave_up":
        yield "    " + _("{name} gives up this round.", name=called[OTHER[owner]])


def _limits() -> Iterator[str]:
    yield ""
    yield _(
        "What a record proves: which key signed each move, and whether each answer fits the "
        "secret that was committed to before the first guess."
    )
    yield _(
        "What it cannot prove: that a player had no help, whose fault a broken connection was, "
        "or who holds a key. For that, compare the words above with those that "
        "`torosnet whoami` shows on the player's machine."
    )

"""Writes a receipt. What it shows with no script is told here, and again in `telling.js`."""

import html
from collections.abc import Iterable, Iterator

from torosnet.core import wordlist
from torosnet.core.rules import OTHER, SIDES, SideName, score
from torosnet.core.standings import Standing
from torosnet.core.verdict import Round, Verdict
from torosnet.errors import N_, InputError
from torosnet.party.stored import StoredParty
from torosnet.ui.present import i18n, pegs, rule_words, ties, verdicts
from torosnet.ui.present.i18n import _, as_name, as_text
from torosnet.ui.receipt import script
from torosnet.ui.receipt.sentences import WORDS
from torosnet.verifier import files, receipts
from torosnet.verifier.sources import Sources

# With more rounds than this, each is folded unless it has a lie.
MOST_UNFOLDED = 20
_FOOTER = ("legend", "limits", "not_proved", "where_key")

_PAGE = """<!doctype html>
<html lang="{language}" class="{mark}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<main>
<p id="state">{state}</p>
<h1>{title}</h1>
{told}
<footer>{footer}</footer>
</main>
{records}
{ending}"""


def of(source: str) -> bytes:
    """The receipt of a stored match, a record, another receipt, or a folder."""
    sources = Sources([source])
    if len(sources.logs) == 1 and (stored := sources.party_of(sources.logs[0])).party:
        return _of_a_party(sources, stored)
    found = [files.merged(copies) for copies in sources.copies.values()]
    if not (matches := [each for each in found if len(each.referee)]):
        why = verdicts.finding(found[0].damage[0], {}) if found else ""
        raise InputError("no_records", N_("{path} holds no record. {why}"), path=source, why=why)
    judged = [each.referee.verdict(each.damage) for each in matches]
    told = [part for each in judged for part in _match(each, folded=len(judged) > 1)]
    elements = [receipts.element_for(text) for each in matches for text in each.texts]
    return _page(_title(judged[0]) if len(judged) == 1 else _say("untitled"), told, elements)


def ending() -> str:
    """The end of every receipt, which is most of a short one."""
    return f"<script>{script.text()}</script>\n</body>\n</html>\n"


def _of_a_party(sources: Sources, stored: StoredParty) -> bytes:
    party = stored.party
    assert party
    told, elements = list(_party(stored)), [receipts.element_for_log(sources.logs[0].text)]
    for pairing in party.ended:
        if pairing.verdict:
            told += _match(pairing.verdict, folded=True)
            elements += map(receipts.element_for, files.merged(sources.copies[pairing.match]).texts)
    return _page(_say("party", name=party.opened.name), told, elements)


def _page(title: str, told: Iterable[str], elements: Iterable[str]) -> bytes:
    return _PAGE.format(
        language=i18n.current(),
        mark=receipts.MARK,
        policy=script.policy(),
        title=html.escape(title),
        style=script.style(),
        state=html.escape(_say("not_checked")),
        told="\n".join(told),
        footer="".join(_tag("p", _say(key)) for key in _FOOTER),
        records="\n".join(elements),
        ending=ending(),
    ).encode(errors="replace")


def _party(stored: StoredParty) -> Iterator[str]:
    party = stored.party
    assert party
    rules = rule_words.line(party.opened.rules, is_a_race=bool(party.keeper))
    yield _tag("p", f"{party.opened.time[:10]} · {rules}")
    yield _tag("p", _say("organiser", words=wordlist.key_words(party.opened.key)))
    if (table := stored.table) is None:
        yield _tag("h2", _say("no_table"))
    else:
        yield from _table(table, is_a_race=bool(party.keeper))
    for verdict in filter(None, (pairing.verdict for pairing in party.ended)):
        yield from (_tag("p", each) for each in verdicts.spoilt(verdict))
    if party.phase != "over":
        yield _tag("p", _say("unfinished_party"))
    if stored.has_damage:
        yield _tag("p", _say("damaged_log", line=len(stored.sound_lines) + 1))
    for pairing in stored.unproved:
        called = {side: party.player(key).name for side, key in pairing.keys.items()}
        yield _tag("p", _say("missing", **called))
    yield _tag("p", _say("names_are_labels"))


def _table(table: list[Standing], *, is_a_race: bool) -> Iterator[str]:
    """A reader knows none of the keys, so each name is given with its key's first words."""
    rows = [
        _row(
            str(row.rank),
            f"{as_name(row.name)} ({' '.join(wordlist.key_words(row.key).split()[:2])})",
            *(_of_a_runner(row) if is_a_race else _of_a_player(row)),
            _remarks(row),
        )
        for row in table
    ]
    figures = ("total", "heats", "time") if is_a_race else ("points", "results")
    headings = ("#", _say("name"), *map(_say, figures), "")
    yield f"<table>{_row(*headings, cell='th')}{''.join(rows)}</table>"
    if any(row.awarded for row in table):
        yield _tag("p", _say("awarded"))
    yield from (_tag("p", each) for each in ties.explained(table, is_a_race=is_a_race))


def _of_a_player(row: Standing) -> tuple[str, ...]:
    return f"{row.points}{'*' * bool(row.awarded)}", f"{row.wins}-{row.draws}-{row.losses}"


def _of_a_runner(row: Standing) -> tuple[str, ...]:
    return str(row.attempts), " + ".join(map(str, row.heats)), ties.time(row.seconds or 0)


def _remarks(row: Standing) -> str:
    cheated = _say("cheated") if row.cheated else ""
    head_starts = _say("head_starts", count=row.head_starts) if row.head_starts else ""
    return ", ".join(filter(None, [ties.figures(row), cheated, head_starts]))


def _match(verdict: Verdict, *, folded: bool) -> Iterator[str]:
    """The reader is taken to know neither key."""
    called, unknown = verdicts.names(verdict.players), list(verdict.players)
    yield f"<details>{_tag('summary', _title(verdict))}" if folded else "<section>"
    yield f'<div class="verdict {verdict.verdict}">'
    yield _tag("p", verdicts.caution(verdict, unknown))
    yield _tag("h2", verdicts.headline(verdict))
    yield from (_tag("p", each) for each in verdicts.details(verdict))
    if verdict.one_computer:
        yield _tag("p", _(verdicts.REMARKS["one_computer"]))
    yield "</div>"
    yield from (_tag("p", each) for each in verdicts.how_to_check(verdict, unknown))
    if verdict.match and verdict.rules:
        yield _tag(
            "p", _say("match", match=verdict.match[:8], rules=rule_words.line(verdict.rules))
        )
    if date := verdict.date:
        yield _tag("p", _say("when", date=f"{date[:10]} {date[11:16]} UTC"))
    lied_in = {each.round for each in verdict.findings if each.is_proof}
    for round in verdict.rounds:
        is_open = len(verdict.rounds) <= MOST_UNFOLDED or round.round in lied_in
        heading = _round_heading(round, called, is_fair=not verdict.cheater)
        heading, sides = (_say("the_run"), SIDES[1:]) if verdict.is_a_run else (heading, SIDES)
        yield f"<details{' open' * is_open}>{_tag('summary', heading)}<div class='round'>"
        yield from (_attempts(verdict, round, side, called) for side in sides)
        yield "</div></details>"
    yield "</details>" if folded else "</section>"


def _round_heading(round: Round, called: dict[SideName, str], *, is_fair: bool) -> str:
    if round.winner is None or not (is_fair and round.is_checked):
        return _say("round", round=round.round)
    if round.winner == "draw":
        return _say("round_drawn", round=round.round)
    return _say("round_won", round=round.round, name=called[round.winner])


def _attempts(verdict: Verdict, round: Round, side: SideName, called: dict[SideName, str]) -> str:
    hand, secret = round.hand(side), round.hand(OTHER[side]).secret
    names = {"name": called[side], "other": called[OTHER[side]]}
    lies = {
        each.attempt
        for each in verdict.findings
        if each.given and (each.round, each.side) == (round.round, OTHER[side])
    }
    rows = [
        _row(
            str(number),
            pegs.written(each.guess, verdict.rules),
            each.answer,
            score(secret, each.guess).answer if secret else "?",
            _say("lie") if number in lies else "",
            kind="lie" if number in lies else "",
        )
        for number, each in enumerate(hand.attempts, 1)
    ]
    if guess := hand.unanswered:
        true = score(secret, guess).answer if secret else "?"
        written = pegs.written(guess, verdict.rules)
        rows.append(_row(str(len(rows) + 1), written, "–", true, _say("unanswered")))
    shown = secret and pegs.written(secret, verdict.rules)
    caption = _say("attempts" if secret else "attempts_unrevealed", secret=shown, **names)
    headings = _row("#", _say("guess"), _say("answer"), _say("true"), "", cell="th")
    gave_up = _tag("p", _say("gave_up", **names)) if hand.state == "gave_up" else ""
    return f"<div><table>{_tag('caption', caption)}{headings}{''.join(rows)}</table>{gave_up}</div>"


def _title(verdict: Verdict) -> str:
    if not verdict.match:
        return _say("untitled")
    return _say("run" if verdict.is_a_run else "title", **verdicts.names(verdict.players))


def _say(key: str, **slots: object) -> str:
    return _(WORDS[key], **slots)


def _row(*texts: str, cell: str = "td", kind: str = "") -> str:
    cells = "".join(_tag(cell, text) for text in texts)
    return f'<tr class="{kind}">{cells}</tr>' if kind else f"<tr>{cells}</tr>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(as_text(text))}</{name}>"

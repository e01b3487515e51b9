"""Standings: players ranked by key, from verdicts. The order of the matches changes nothing.

A rank depends only on who won each match, and never on how. So giving up, stalling or vanishing
is never better than playing on and losing.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from math import inf, log10
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.core.verdict import Player, Verdict

WIN_POINTS, DRAW_POINTS = 2, 1
AVERAGE_RATING = 1500


class Tally(Struct, frozen=True, array_like=True):
    """What one key did against another, in one match or added up over several."""

    key: str
    # Empty where there was no match, as for a bye.
    opponent: str
    name: str
    # The date of the latest match, in ISO 8601 and UTC. It is empty if no match has a date.
    date: str
    # The results that a record proves.
    wins: int = 0
    draws: int = 0
    losses: int = 0
    cheated: int = 0
    # The rounds in which it cracked the secret, and the attempts that those took.
    solved: int = 0
    attempts: int = 0
    # The matches in which it had a head start, and those whose secrets were not of the usual kind.
    head_starts: int = 0
    other_rules: int = 0
    # The matches that it broke off before they had a result.
    abandoned: int = 0
    # The results that no record proves, and that rest on someone's word. `claims` are wins that the
    # player claimed, and `forfeits` are losses to a claim or to a walkover. `walkovers` and `byes`
    # were given to the player by a party's organiser.
    claims: int = 0
    forfeits: int = 0
    walkovers: int = 0
    byes: int = 0

    @property
    def is_proved(self) -> bool:
        return bool(self.wins or self.draws or self.losses or self.cheated)

    @property
    def all_wins(self) -> int:
        return self.wins + self.claims + self.walkovers

    @property
    def all_losses(self) -> int:
        return self.losses + self.forfeits

    @property
    def points(self) -> int:
        return WIN_POINTS * (self.all_wins + self.byes) + DRAW_POINTS * self.draws


class Standing(Struct, frozen=True, omit_defaults=True):
    """One player's row. `mean_attempts` is over the secrets cracked, and None if there are none.

    `awarded` is the points that an organiser gave for walkovers and byes. `claims` is the number of
    wins that rest only on the player's own claim. `head_to_head` and `opponents` are given only
    where they break a tie. In JSON, the fields from `head_starts` on are left out when they have
    their default values.

    A league that was cut short is ranked by `per_match`. A race is ranked by `attempts`, which is
    the sum of `heats`, and then by `seconds`; its rows have no points.
    """

    rank: int
    name: str
    key: str
    points: int
    played: int
    wins: int
    draws: int
    losses: int
    mean_attempts: float | None
    rating: int
    cheated: int
    head_starts: int = 0
    other_rules: int = 0
    abandoned: int = 0
    claims: int = 0
    awarded: int = 0
    head_to_head: int | None = None
    opponents: int | None = None
    per_match: float | None = None
    attempts: int | None = None
    heats: tuple[int, ...] = ()
    seconds: float | None = None


def counts(verdict: Verdict) -> bool:
    """Whether the record gives points: it has a winner or is a verified draw, between two keys."""
    return has_two_keys(verdict) and (verdict.winner is not None or verdict.verdict == "verified")


def has_two_keys(verdict: Verdict) -> bool:
    return len({player.key for player in verdict.players.values()}) == len(SIDES)


def cracks(verdict: Verdict, side: SideName) -> list[int]:
    """How many attempts the side took for each secret that it cracked.

    The list is empty if either side cheated, since the numbers then mean nothing.
    """
    hands = (round.hand(side) for round in verdict.rounds if not verdict.cheater)
    return [len(hand.attempts) for hand in hands if hand.state == "cracked"]


def tallies(verdict: Verdict, own: Collection[SideName] = ()) -> list[Tally]:
    """A tally for each side, or an empty list if the match adds nothing to the standings.

    `own` are the sides whose keys belong to whoever is asking for the standings. What those sides
    say about an unfinished match, such as a claim to have won it, is believed.
    """
    if not has_two_keys(verdict) or verdict.is_a_run:
        return []
    blank = {
        side: Tally(
            player.key,
            verdict.players[OTHER[side]].key,
            verdict.own_names.get(side, player.name),
            verdict.date or "",
        )
        for side, player in verdict.players.items()
    }
    if counts(verdict) or verdict.cheater:
        return [_proved(verdict, side, tally) for side, tally in blank.items()]
    if not (deserter := _deserter(verdict, own)):
        return []
    claims = int(verdict.claimant in own)
    blank[deserter] = replace(blank[deserter], abandoned=1, forfeits=claims)
    blank[OTHER[deserter]] = replace(blank[OTHER[deserter]], claims=claims)
    return list(blank.values())


def shared(tally: Tally, members: Iterable[Player]) -> list[Tally]:
    """A side's tally as each member of its team has it. The opponent's counts only once."""
    others = (each for each in members if each.key not in (tally.key, tally.opponent))
    return [replace(tally, key=each.key, name=each.name) for each in others]


def rank(every: Iterable[Tally], *, per_match: bool = False) -> list[Standing]:
    """Best first: by points, then head to head, then by the opponents' points.

    Head to head is the points that a player won against the others who have the same total. The
    last tie-break is a sum over the player's opponents: each opponent's total points, multiplied by
    the points won against that opponent. Players who are still level share a rank.

    With `per_match`, the mean points of a match take the place of the total. Everyone's mean counts
    two draws more, so that one lucky match does not outrank many good ones.
    """
    by_key = _by_key(every)
    rows = _rows(by_key)
    if per_match:
        rows = [replace(r, per_match=(r.points + 2 * DRAW_POINTS) / (r.played + 2)) for r in rows]
    points = {row.key: row.points for row in rows}
    merit = {row.key: row.per_match or row.points for row in rows}

    def head_to_head(row: Standing) -> int:
        return sum(t.points for t in by_key[row.key] if merit.get(t.opponent) == merit[row.key])

    def opponents(row: Standing) -> int:
        return sum(t.points * points.get(t.opponent, 0) for t in by_key[row.key])

    levels = _levels(rows, lambda row: -merit[row.key])
    for field, figure in (("head_to_head", head_to_head), ("opponents", opponents)):
        levels = [part for level in levels for part in _parted(level, field, figure)]
    return _ranked(levels)


def rank_by_attempts(every: Iterable[Tally]) -> list[Standing]:
    """The table of a party whose log has version 1. Fewer mean attempts break its ties."""

    def merit(row: Standing) -> tuple[int, Fraction | float]:
        total = added(by_key[row.key])
        return -row.points, Fraction(total.attempts, total.solved) if total.solved else inf

    by_key = _by_key(every)
    return _ranked(_levels([row for row in _rows(by_key) if row.played or row.points], merit))


def rank_runners(rows: Iterable[Standing]) -> list[Standing]:
    """The table of a race: the fewest attempts first, and then the least time."""
    by_name = sorted(rows, key=lambda row: (row.name.casefold(), row.key))
    return _ranked(_levels(by_name, lambda row: (row.attempts, row.seconds)))


def champions(table: Iterable[Standing]) -> list[Standing]:
    return [row for row in table if row.rank == 1 and row.points]


def streaks(results: Sequence[bool]) -> tuple[int, int]:
    """The present run of wins and the longest, given whether each match was won, oldest first."""
    runs = [len(list(run)) * won for won, run in groupby(results)]
    return (runs[-1], max(runs)) if runs else (0, 0)


def _proved(verdict: Verdict, side: SideName, blank: Tally) -> Tally:
    rules, usual, cracked = verdict.rules or Rules(), Rules(), cracks(verdict, side)
    kinds = {(each.digits, each.symbols, each.repeats) for each in (rules, usual)}
    return replace(
        blank,
        wins=int(verdict.winner == side),
        draws=int(verdict.winner is None and not verdict.cheater),
        losses=int(verdict.winner == OTHER[side]),
        cheated=int(side in verdict.cheats),
        solved=len(cracked),
        attempts=sum(cracked),
        head_starts=int(rules.head_start is not None and rules.head_start[0] == side),
        other_rules=int(len(kinds) > 1),
    )


def _deserter(verdict: Verdict, own: Collection[SideName]) -> SideName | None:
    """The side that abandoned a match after play had begun, or None if that is not clear.

    A side is blamed only if its own signed close admits it, or if a side in `own` says so.
    """
    left = {f.side: f for f in verdict.findings if f.kind == "left" and f.side}
    has_attempts = any(round.hand(side).attempts for round in verdict.rounds for side in SIDES)
    accusers = [side for side, f in left.items() if f.why in ("waited", "claim")]
    if not has_attempts or len(accusers) > 1 or verdict.is_disputed:
        return None
    if verdict.claimant and verdict.claimant in own:
        return OTHER[verdict.claimant]
    blamed = {OTHER[side] for side in accusers if side in own}
    for side, found in left.items():
        owed_a_move = verdict.owes.get(side) in ("commit", "guess", "answer")
        if found.why == "disconnected" and not owed_a_move:
            blamed |= {OTHER[side]} if side in own else set()
        elif found.why in ("quit", "disconnected") or (found.acknowledged and not found.why):
            blamed.add(side)
    return blamed.pop() if len(blamed) == 1 else None


def _by_key(every: Iterable[Tally]) -> dict[str, list[Tally]]:
    by_key: dict[str, list[Tally]] = defaultdict(list)
    for tally in every:
        by_key[tally.key].append(tally)
    return by_key


def added(several: list[Tally]) -> Tally:
    """Add up one key's tallies, under the name that the key used most recently."""
    latest = max(several, key=lambda tally: (tally.date, tally.name))
    figures = (astuple(tally)[4:] for tally in several)
    return Tally(latest.key, "", latest.name, latest.date, *map(sum, zip(*figures, strict=True)))


def _rows(by_key: dict[str, list[Tally]]) -> list[Standing]:
    """In the order of their names, and with no rank yet."""
    ratings = _ratings(by_key)
    totals = sorted(map(added, by_key.values()), key=lambda t: (t.name.casefold(), t.key))
    return [
        Standing(
            rank=0,
            name=total.name,
            key=total.key,
            points=total.points,
            played=total.all_wins + total.draws + total.all_losses,
            wins=total.all_wins,
            draws=total.draws,
            losses=total.all_losses,
            mean_attempts=total.attempts / total.solved if total.solved else None,
            rating=ratings[total.key],
            cheated=total.cheated,
            head_starts=total.head_starts,
            other_rules=total.other_rules,
            abandoned=total.abandoned,
            claims=total.claims,
            awarded=WIN_POINTS * (total.walkovers + total.byes),
        )
        for total in totals
    ]


def _levels(rows: list[Standing], order: Callable[[Standing], Any]) -> list[list[Standing]]:
    """Sort the rows by `order`, and group together those that it leaves tied."""
    return [list(level) for _, level in groupby(sorted(rows, key=order), order)]


def _parted(
    level: list[Standing], field: str, figure: Callable[[Standing], int]
) -> Iterator[list[Standing]]:
    """Split a group of tied rows by a tie-break, the highest `figure` first.

    If the figure separates any of them, every row of the group records its figure in `field`.
    """
    marked = [replace(row, **{field: figure(row)}) for row in level]
    parts = _levels(marked, lambda row: -getattr(row, field))
    yield from parts if len(parts) > 1 else [level]


def _ranked(levels: list[list[Standing]]) -> list[Standing]:
    table: list[Standing] = []
    for level in levels:
        table += [replace(row, rank=len(table) + 1) for row in level]
    return table


def _ratings(by_key: dict[str, list[Tally]]) -> dict[str, int]:
    """The Bradley-Terry strengths that fit all the results at once, on Elo's scale.

    Only proved results count. Everyone is also given two draws against an average player, so a
    short or perfect run does not give an extreme rating. The iteration is Newman's (JMLR 24, 2023).
    """
    # Each player's own wins and losses, since an opponent has no tally against a team's members.
    scores: dict[str, dict[str, tuple[float, float]]] = {key: {} for key in sorted(by_key)}
    for key, own in scores.items():
        for tally in sorted(by_key[key], key=lambda tally: tally.opponent):
            if tally.wins or tally.draws or tally.losses:
                won, ceded = own.get(tally.opponent, (0.0, 0.0))
                half = tally.draws / 2
                own[tally.opponent] = (won + tally.wins + half, ceded + tally.losses + half)
    strength = dict.fromkeys(scores, 1.0)
    # With many results, the ratios between the strengths converge quickly, but their common scale
    # converges slowly. So the scale is corrected directly at each step. That correction is exact
    # only if every result is counted for both sides, so the last steps go without it.
    for corrects_scale in (True, False):
        for _ in range(200):
            before = dict(strength)
            for key, own in scores.items():
                ours = strength[key]
                gained = lost = 1 / (ours + 1)
                for other, (won, ceded) in own.items():
                    gained += won * strength[other] / (ours + strength[other])
                    lost += ceded / (ours + strength[other])
                strength[key] = gained / lost
            if corrects_scale:
                pull = sum(1 / (each + 1) for each in strength.values())
                strength = {k: each * pull / (len(strength) - pull) for k, each in strength.items()}
            if all(abs(strength[key] / before[key] - 1) < 1e-6 for key in strength):
                break
    return {key: round(AVERAGE_RATING + 400 * log10(each)) for key, each in strength.items()}

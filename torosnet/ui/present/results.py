"""How a pairing of a party ended: in a sentence, and as a moment with both secrets."""

from msgspec import Struct

from torosnet.core.rules import OTHER, SIDES, Rules, SideName
from torosnet.party.views import PairingResult, Reveal
from torosnet.ui.present import cast, race
from torosnet.ui.present.cast import Cast, Number, Who
from torosnet.ui.present.i18n import _


class Effort(Struct, frozen=True):
    """One player in a moment: the `secret` that they were after, and how that went."""

    who: Who
    secret: Number | None
    remark: str
    has_won: bool


class Moment(Struct, frozen=True):
    pairing: int
    headline: str
    efforts: list[Effort]
    # The rounds that each has won, if the match had several.
    score: str


def moment(ended: PairingResult, rules: Rules, who: Cast) -> Moment:
    """A run has only its runner."""
    is_a_run = ended.cost is not None

    def effort(side: SideName) -> Effort:
        reveal = None if ended.cheater else ended.reveals.get(side)
        return Effort(
            who[ended.names[side]],
            cast.number(reveal.secret, rules) if reveal else None,
            _remark(reveal) if reveal else "",
            bool(ended.cracked_in) if is_a_run else ended.winner == side,
        )

    has_rounds = rules.rounds > 1 and any(ended.wins)
    score = _("Rounds: {one}–{other}. In the last:", one=ended.wins[0], other=ended.wins[1])
    efforts = [*map(effort, SIDES[is_a_run:])]
    return Moment(ended.pairing, sentence(ended), efforts, score if has_rounds else "")


def sentence(ended: PairingResult) -> str:
    one, other = ended.names["host"], ended.names["guest"]
    if ended.cost is not None and ended.cheater:
        return _("{name} cheated, and the record proves it.", name=ended.names[ended.cheater])
    if ended.cracked_in:
        return race.cracked(other, ended.cracked_in)
    if ended.cost is not None:
        return _("{name} did not crack it.", name=other)
    if ended.both_cheated:
        return _("{one} and {other} both cheated, so nobody wins.", one=one, other=other)
    if ended.cheater:
        loser, winner = ended.names[ended.cheater], ended.names[OTHER[ended.cheater]]
        return _("{loser} cheated, so {winner} wins.", loser=loser, winner=winner)
    if ended.winner is None and ended.is_walkover:
        return _("The match of {one} and {other} counts for nobody.", one=one, other=other)
    if ended.winner is None:
        return _("{one} and {other} drew.", one=one, other=other)
    names = {"winner": ended.names[ended.winner], "loser": ended.names[OTHER[ended.winner]]}
    if ended.is_walkover:
        return _("{winner} beat {loser} by a walkover.", **names)
    return _("{winner} beat {loser}.", **names)


def _remark(reveal: Reveal) -> str:
    if not reveal.is_cracked:
        return _("not cracked")
    if reveal.head_start:
        cost = reveal.attempts - reveal.head_start
        return _(
            "cracked in {count}; with the head start, {cost}", count=reveal.attempts, cost=cost
        )
    return _("cracked in {count}", count=reveal.attempts)

"""A party before it starts: who has come, the teams, how to play, and the last evening."""

from msgspec import Struct

from torosnet.core.rules import Rules, score
from torosnet.party.views import PartyView
from torosnet.ui.present import cast, podium, race, rule_words
from torosnet.ui.present.cast import Answered, Number, Who
from torosnet.ui.present.i18n import _


class Guest(Struct, frozen=True):
    who: Who
    remark: str = ""


class Group(Struct, frozen=True):
    """A team, by its number; or, with 0, those who are in none."""

    team: int
    title: str
    guests: list[Guest]
    is_full: bool = False


class HowToPlay(Struct, frozen=True):
    aim: str
    secret: Number
    example: Answered
    bull: str
    cow: str


class PastPlace(Struct, frozen=True):
    rank: int
    who: Who
    score: str


class Lobby(Struct, frozen=True):
    groups: list[Group]
    how_to_play: HowToPlay
    last_evening: list[PastPlace]


def of(view: PartyView) -> Lobby:
    past = cast.among((each.name, each.looks) for each in view.last_evening)
    last = [
        PastPlace(
            each.rank,
            past[each.name],
            race.in_attempts(each.score) if each.is_a_race else podium.in_points(each.score),
        )
        for each in view.last_evening
    ]
    return Lobby(_groups(view), _how_to_play(view), last)


def team_name(number: int) -> str:
    return _("Team {number}", number=number)


def _groups(view: PartyView) -> list[Group]:
    who, remarks = cast.of(view), {"away": _("on a break"), "absent": _("away")}

    def guest(name: str, presence: str, head_start: int = 0) -> Guest:
        start = _("head start: {count}", count=head_start) if head_start else ""
        return Guest(who[name], remarks.get(presence, start))

    teams: dict[int, list[Guest]] = {number: [] for number in (*view.teams, 0)}
    for each in (each for each in view.teammates if each.presence != "left"):
        teams[each.team].append(guest(each.name, each.presence, each.head_start))
    groups = [
        Group(number, team_name(number), guests, len(guests) >= (view.team_size or 0))
        for number, guests in teams.items()
        if number
    ]
    if teams[0]:
        groups.append(Group(0, _("To be dealt at the start"), teams[0]))
    rows = (row for row in view.rows if row.presence not in ("left", "removed"))
    if alone := [guest(row.name, row.presence, row.head_start) for row in rows]:
        groups.append(Group(0, _("On their own") if view.team_size else "", alone))
    return groups


def _how_to_play(view: PartyView) -> HowToPlay:
    rules, form = view.rules, rule_words.form(view.rules)
    if view.race:
        aim = _("Find your secret of {form}, in as few attempts as you can.", form=form)
    else:
        aim = _("Choose a secret of {form}, and find your rival's in fewer attempts.", form=form)
    secret, guess = _example(rules)
    example = cast.answered(1, score(secret, guess), rules)
    bull, cow = _("Toro: right, and in its place."), _("Vaca: right, but in another place.")
    return HowToPlay(aim, cast.number(secret, rules), example, bull, cow)


def _example(rules: Rules) -> tuple[str, str]:
    """A secret, and a guess that gets both a bull and a cow."""
    symbols = (rules.alphabet[1:] + rules.alphabet) * rules.digits
    secret = symbols[: rules.digits]
    return secret, secret[0] + secret[2:] + symbols[rules.digits]

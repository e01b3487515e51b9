"""What people see of a race: the street, and what each run costs."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from msgspec import Struct

from torosnet.core import runs
from torosnet.core.rules import Rules
from torosnet.party import events
from torosnet.party.views import PartyView, Runner
from torosnet.ui.present import cast, situation
from torosnet.ui.present.cast import Answered, Cast, Who
from torosnet.ui.present.i18n import _, ngettext

# With more runners than this, the leaders have lanes, and the others are the pack.
MOST_LANES, LEADERS = 12, 10


class Lane(Struct, frozen=True):
    """`distance` is in thousandths. `remark` takes the place of the `latest` attempt."""

    member: int
    who: Who
    distance: int
    remark: str
    state: Literal["running", "cracked", "stopped"]
    latest: Answered | None = None


class Street(Struct, frozen=True):
    """The best lane is first. `pack` is how far each of the others is, the furthest first."""

    lanes: list[Lane]
    pack: list[int]
    pack_name: str


def cracked(name: str, attempts: int) -> str:
    return ngettext(
        "{name} cracked it in {count} attempt.",
        "{name} cracked it in {count} attempts.",
        attempts,
        name=name,
    )


def cost_of_the_heat(rules: Rules, attempts: int | None) -> str:
    cost = runs.cost(rules, attempts)
    if attempts is None:
        return _("A run that is not cracked counts as {count} attempts.", count=cost)
    if rules.head_start:
        return _("With your head start, it counts as {count}.", count=cost)
    return ngettext("It counts as {count} attempt.", "It counts as {count} attempts.", cost)


def status(view: PartyView) -> str:
    """Of a race that is being played."""
    assert view.race
    race = view.race
    if race.is_running:
        return situation.heat_title((race.heat, race.heats))
    return _("Heat {heat} of {heats} is about to start.", heat=race.heat + 1, heats=race.heats)


def leader(view: PartyView) -> str:
    """Who is winning: over the heats that have ended, or else in the first."""
    assert view.race
    if first := [row for row in view.rows if row.rank == 1]:
        names = ", ".join(row.name for row in first[:3]) + ("…" if len(first) > 3 else "")
        return ngettext(
            "{names} leads the race, with {attempts}.",
            "{names} lead the race, with {attempts}.",
            len(first),
            names=names,
            attempts=in_attempts(sum(first[0].heats)),
        )
    best = next(iter(view.race.runners), None)
    if best and best.attempts and (best.is_cracked or best.cost is None):
        return _("{name} is ahead.", name=best.name)
    return _("The fewest attempts over all heats wins.")


def in_attempts(count: int) -> str:
    return ngettext("{count} attempt", "{count} attempts", count)


def street(view: PartyView, who: Cast) -> Street | None:
    if not (view.race and view.race.runners) or view.phase == "over":
        return None
    runners = view.race.runners
    count = len(runners) if len(runners) <= MOST_LANES else LEADERS
    away = {row.member for row in view.rows if row.presence == "absent"}
    pack = [each.distance for each in runners[count:]]
    return Street(
        [
            _lane(each, who[each.name], view.rules, is_away=each.member in away)
            for each in runners[:count]
        ],
        pack,
        _("and {count} more", count=len(pack)) if pack else "",
    )


def news(event: events.HeatStarted | events.HeatOver) -> Iterator[str]:
    if isinstance(event, events.HeatStarted):
        yield _("Heat {heat} has started.", heat=event.heat)
    elif (best := event.results[0]).cracked:
        yield _("Heat {heat} is over. {name} was the best.", heat=event.heat, name=best.name)
    else:
        yield _("Heat {heat} is over. Nobody cracked their secret.", heat=event.heat)


def _lane(runner: Runner, who: Who, rules: Rules, *, is_away: bool) -> Lane:
    lane = partial(Lane, runner.member, who, runner.distance)
    if runner.is_cracked and runner.cost == runner.attempts:
        return lane(_("cracked in {count}", count=runner.attempts), "cracked")
    if runner.is_cracked:
        said = _("in {count}, counts {cost}", count=runner.attempts, cost=runner.cost)
        return lane(said, "cracked")
    if runner.cost is not None:
        return lane(_("not cracked"), "stopped")
    if is_away or not runner.latest:
        return lane(_("away") if is_away else "", "running")
    return lane("", "running", cast.answered(runner.attempts, runner.latest, rules))

"""What people see of a party: on a phone, on the television, on the full screen and in lines."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct
from msgspec.structs import replace

from torosnet.core.rules import SIDES, Rules
from torosnet.endpoint import worth_typing
from torosnet.party import actions, events
from torosnet.party.stalling import Cause
from torosnet.party.views import (
    LiveMatch,
    MemberRow,
    PairingResult,
    PartyView,
    Place,
    attempts_shown,
)
from torosnet.ui.present import (
    cast,
    formats,
    i18n,
    lobby,
    messages,
    podium,
    race,
    results,
    rule_words,
    ties,
)
from torosnet.ui.present.cast import Answered, Cast, Who
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.present.lobby import Lobby
from torosnet.ui.present.podium import Podium
from torosnet.ui.present.race import Street
from torosnet.ui.present.results import Moment

_MOST_HEATS = 5


class TableRow(Struct, frozen=True):
    member: int
    rank: str
    who: Who
    # Any head start, such as "+2".
    mark: str
    points: str
    # Wins, draws and losses. In a race, `points` are attempts, and these are each heat's.
    results: str
    remark: str
    is_here: bool
    # The figures that part this row from others with the same points.
    tie: str = ""


class LivePlayer(Struct, frozen=True):
    """`latest` are the last few of its attempts."""

    who: Who
    latest: list[Answered]
    is_on_turn: bool


class Match(Struct, frozen=True):
    """There is `room` for this many attempts of each side."""

    sides: list[LivePlayer]
    room: int
    remark: str
    # What is happening, while the boards do not show it.
    activity: str


class Overview(Struct, frozen=True):
    """The same for everyone who speaks one language.

    Between the last result and the podium, its `phase` is "revealing", and it has no table.
    """

    phase: str
    title: str
    status: str
    rules: str
    digits: int
    last_champion: str
    # Calls those whose phones are asleep, and who are needed.
    call: str
    table: list[TableRow]
    footnote: str
    matches: list[Match]
    results: list[str]
    next: list[str]
    # The result that has just come, and the last before it.
    moment: Moment | None
    last_result: Moment | None
    lobby: Lobby | None
    podium: Podium | None
    # How much of the evening has been played, of how much; and that in words.
    progress: tuple[int, int]
    to_go: str
    # The headings of a row's name, `points` and `results`.
    headings: tuple[str, str, str]
    # Who is winning a race, or what is wrong with the format.
    remark: str
    # The time that is left, and whether it is counting down in seconds.
    clock: str
    is_counting_down: bool
    street: Street | None
    # In the lobby: how long each format would take, and whether it is the chosen one.
    formats: list[tuple[str, bool]]


class Choice(Struct, frozen=True):
    status: Literal["in", "away", "left"]
    label: str
    question: str | None = None


class Own(Struct, frozen=True):
    """What one player is told between their matches."""

    member: int
    greeting: str
    status: str
    last_result: str
    # Their place in the table.
    standing: str
    choices: list[Choice]


def overview(view: PartyView) -> Overview:
    rules = [rule_words.line(view.rules, is_a_race=bool(view.race))]
    if view.clock:
        rules.append(_("{count} s for a move", count=view.clock))
    who, is_revealing = cast.of(view), view.phase == "over" and view.moment is not None
    if is_revealing:
        view = replace(view, rows=(), awards=())
    footnotes = []
    if any(row.awarded for row in view.rows):
        footnotes.append(awarded_footnote())
    if any(map(_has_head_start, view.rows)):
        footnotes.append(_("+ marks a head start, in attempts."))
    if view.phase == "over" or view.race:
        footnotes += ties.explained(view.rows)
    waits = [_("{one} waits for {other}.", one=one, other=other) for one, other in view.next]
    waits += _resting(view)
    if _is_stalled(view) and view.asleep:
        waits.append(_("If they have gone home, the organiser can take them out of the party."))
    elif _is_stalled(view):
        waits.append(_("If nobody comes back within five minutes, the party ends."))
    waits[:0] = [
        held_up(live.halves[SIDES.index(late.side)].name, late.cause, late.seconds_left)
        for live in view.live
        if (late := live.countdown)
    ]
    return Overview(
        phase="revealing" if is_revealing else view.phase,
        title=_("The party of {name}", name=view.organiser),
        status=_("The last result! The podium is next…") if is_revealing else _status(view),
        rules=" · ".join(rules),
        digits=view.rules.digits,
        last_champion=last_champion(view.last_champions) if view.phase == "gathering" else "",
        call=_call(view),
        table=_table(view.rows, view.phase == "over", i18n.current()),
        footnote=" ".join(footnotes),
        matches=[
            _match(each, view.rules, who, attempts_shown(len(view.live))) for each in view.live
        ],
        results=[*map(results.sentence, view.results)],
        next=waits,
        moment=results.moment(view.moment, view.rules, who) if view.moment else None,
        last_result=results.moment(view.results[0], view.rules, who)
        if view.results and not view.race
        else None,
        lobby=lobby.of(view) if view.phase == "gathering" else None,
        podium=podium.of(view) if view.phase == "over" else None,
        progress=view.progress,
        to_go=_to_go(view),
        headings=(
            _("Team") if view.team_size else _("Player"),
            *((_("Attempts"), _("By heat")) if view.race else (_("Points"), _("W-D-L"))),
        ),
        remark=_remark(view),
        clock=_clock(view),
        is_counting_down=view.seconds_left is not None,
        street=race.street(view, who),
        formats=[
            (each.text, each.is_chosen)
            for each in (formats.on_offer(view) if view.phase == "gathering" else ())
        ],
    )


def own(place: Place, view: PartyView | None = None) -> Own:
    leave = Choice(
        "left",
        _("Leave the party"),
        _(
            "Leave the party? Your results stay, and you can come back while it lasts. "
            "The matches that you miss go to your opponents."
        ),
    )
    if view and view.team_size:
        said = _("Leave the party? Your team plays on without you, and you can come back.")
        leave = replace(leave, question=said)
    choices = {
        "in": [Choice("away", _("Take a break")), leave],
        "away": [Choice("in", _("I am back")), leave],
        "left": [Choice("in", _("Come back in"))],
        "removed": [],
    }
    return Own(
        place.member,
        _("Hello, {name}.", name=place.name),
        _own_status(place),
        results.sentence(place.last_result) if place.last_result else "",
        standing(place.member, view) if view else "",
        [] if place.phase == "over" else choices[place.status],
    )


def standing(member: int, view: PartyView) -> str:
    row = next((row for row in view.rows if row.member == member and row.rank), None)
    if not row or (view.phase == "over" and view.moment):
        return ""
    said = {"rank": row.rank, "count": len(view.rows) + view.left_out, "score": podium.score(row)}
    if view.team_size:
        return _("Your team is in place {rank} of {count}, with {score}.", **said)
    return _("You are in place {rank} of {count}, with {score}.", **said)


def earlier_evenings(places: list[tuple[int, int]]) -> str:
    """From a player's rank at each, and how many were ranked. The latest is last."""
    each = (_("{rank} of {count}", rank=rank, count=count) for rank, count in reversed(places))
    if not places:
        return ""
    return ngettext(
        "Your place at your last evening here: {places}.",
        "Your places at earlier evenings, the latest first: {places}.",
        len(places),
        places=", ".join(each),
    )


def record_against(name: str, wins: int, draws: int, losses: int) -> str:
    if not wins + draws + losses:
        return _("This is your first match against {name} here.", name=name)
    return _(
        "So far against {name}: won {wins}, drawn {draws}, lost {losses}.",
        name=name,
        wins=wins,
        draws=draws,
        losses=losses,
    )


def last_champion(names: tuple[str, ...]) -> str:
    if not names:
        return ""
    return ngettext(
        "Last time's champion: {names}.",
        "Last time's champions: {names}.",
        len(names),
        names=_listed(names),
    )


def champion(names: tuple[str, ...]) -> str:
    if not names:
        return _("The party is over, with no results.")
    if len(names) > 3:
        return _("{count} players share the win!", count=len(names))
    return ngettext(
        "{names} wins the party!", "{names} share the win!", len(names), names=_listed(names)
    )


def awarded_footnote() -> str:
    return _("* Includes walkovers or byes. Those are the organiser's word, and are not proved.")


def held_up(name: str, cause: Cause, seconds: int) -> str:
    what = {
        "answer": messages.overdue(name, "answer"),
        "reveal": messages.overdue(name, "reveal"),
        "beaten": _("{name} cannot catch up, and is not playing on.", name=name),
        "gone": _("{name} is not connected.", name=name),
    }.get(cause, _("{name} has yet to move.", name=name))
    return " ".join([what, _("The match ends in {count} s.", count=seconds)])


def news(event: events.PartyEvent) -> Iterator[str]:
    """A sentence for what the organiser is told. The opening and the end take more than that."""
    match event:
        case events.Entered(name):
            yield _("{name} has come in.", name=name)
        case events.PlayerChanged(name, status="left", idle=True):
            yield _("{name} stopped playing, and gets no match until they are back.", name=name)
        case events.PlayerChanged(name, status=status):
            yield {
                "in": _("{name} is in.", name=name),
                "away": _("{name} is taking a break.", name=name),
                "left": _("{name} has left.", name=name),
                "removed": _("{name} is out of the party.", name=name),
            }[status]
        case events.HeadStartGiven(name, attempts=attempts) if attempts:
            yield _("{name} has a head start of {count}.", name=name, count=attempts)
        case events.HeadStartGiven(name):
            yield _("{name} has no head start.", name=name)
        case events.PhaseChanged(phase):
            yield _("Let's play!") if phase == "playing" else _paused()
        case events.Paired(players=players):
            yield _("{one} plays {other}.", one=players["host"].name, other=players["guest"].name)
        case events.Bye(name=name):
            yield _has_a_bye(name)
        case events.HeldUp(name=name, cause=cause, seconds=seconds):
            yield held_up(name, cause, seconds)
        case events.Result(number, players, winner, is_walkover, cheater, both_cheated=both):
            names = {side: player.name for side, player in players.items()}
            yield results.sentence(PairingResult(number, names, winner, is_walkover, cheater, both))
        case events.Error(details={"player": name}):
            yield f"{as_text(name)}: {messages.error(event)}"
        case events.Error():
            yield messages.error(event)
        case _:
            yield from _of_the_phones(event)
            yield from _of_the_game(event)


def _of_the_game(event: events.PartyEvent) -> Iterator[str]:
    match event:
        case events.GameChanged(rules, heats, swiss_rounds):
            name = formats.name_of(actions.Format(heats, swiss_rounds))
            yield f"{name} · {rule_words.line(rules, is_a_race=bool(heats))}"
        case events.TeamFormed(players=players):
            yield _("A team: {names}.", names=", ".join(each.name for each in players))
        case events.DoorChanged(door):
            yield about_the_door(door)
        case events.LongLeague(minutes):
            yield formats.too_long(minutes)
        case events.Countdown(seconds):
            yield _("All that is under way ends in {count} s.", count=seconds)
        case events.HeatStarted() | events.HeatOver():
            yield from race.news(event)


def _of_the_phones(event: events.PartyEvent) -> Iterator[str]:
    match event:
        case events.Asleep(players) if players:
            yield messages.unlock(players)
        case events.Closing(players, seconds):
            yield _(
                "Waiting up to {seconds} s for these phones to have the result and the proof: "
                "{names}. Quit again, or press Ctrl-C, not to wait for them.",
                seconds=seconds,
                names=_listed(players),
            )
        case events.MaySleep():
            yield messages.may_sleep()


def about_the_door(door: actions.Door) -> str:
    return {
        "open": _("The door is open."),
        "ask": _("The organiser agrees to each name first."),
        "locked": _("The door is locked. Nobody new can come in."),
    }[door]


def directions(event: events.PartyOpen) -> Iterator[str]:
    """How to reach the party without scanning its code."""
    page = urlsplit(event.url).netloc
    yield _("No camera? Open {address}, and type the PIN: {pin}", address=page, pin=event.pin)
    yield _("For a television, open {address}, with the same PIN.", address=page + "/tv")
    address = worth_typing(event.addresses, event.port)[0]
    yield _("A computer comes in with: torosnet enter {address}", address=address)
    if event.code:
        yield _("Computers also need the code: {code}", code=event.code)


def how_to_check(folder: str) -> str:
    return _("Anyone can check the table with: torosnet standings {folder}", folder=folder)


def trouble(event: object) -> str:
    """Why a computer has not come in yet."""
    if isinstance(event, events.Error):
        return messages.error(event)
    return _(
        "No party yet; still looking. Is it on this network? Some routers hide it: then use the "
        "address that the organiser's screen shows."
    )


def unreachable() -> str:
    return _("The party does not answer. Trying again…")


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(names[:5]) + ("…" if len(names) > 5 else "")


def _paused() -> str:
    return _("Paused. The clocks are stopped, and no new match begins.")


def _status(view: PartyView) -> str:
    if view.phase == "over":
        return champion(tuple(row.name for row in view.rows if row.rank == 1))
    if view.phase == "paused":
        return _paused()
    if view.phase == "gathering":
        count = sum(row.presence not in ("left", "removed") for row in view.rows)
        count += sum(each.presence != "left" for each in view.teammates)
        if view.wanted:
            return _("{count} of {wanted} are in.", count=count, wanted=view.wanted)
        if not count:
            return _("Nobody has come in yet.")
        return ngettext("{count} player is in.", "{count} players are in.", count)
    if _is_stalled(view):
        return _("Waiting for someone to come back.")
    if view.race:
        return race.status(view)
    if view.swiss_rounds:
        said = {"round": max(view.round, 1), "rounds": view.swiss_rounds}
        return _("Swiss round {round} of {rounds}", **said)
    return _("Everyone plays everyone.")


def _call(view: PartyView) -> str:
    if view.phase == "over" and view.asleep:
        return _("Unlock your phone to get the result: {names}.", names=_listed(view.asleep))
    return messages.unlock(view.asleep)


def _to_go(view: PartyView) -> str:
    if view.phase not in ("playing", "paused"):
        return ""
    (done, total), parts = view.progress, []
    if not (view.race or view.swiss_rounds):
        parts.append(_("Matches played: {done} of {total}", done=done, total=total))
    # With --minutes, the clock says it better.
    if (view.estimate or 0) > 1 and view.minutes_left is None:
        parts.append(_("{time} to go", time=formats.duration(view.estimate or 0)))
    return " · ".join(parts)


def _resting(view: PartyView) -> list[str]:
    """Those who have no match now, and are not said to be waiting for someone."""
    said = [_has_a_bye(view.bye)] if view.bye else []
    told = {view.bye, *(one for one, _other in view.next)}
    idle = tuple(r.name for r in view.rows if r.presence == "waiting" and r.name not in told)
    if idle and view.live:
        said.append(_("Resting: {names}.", names=_listed(idle)))
    return said


def _has_a_bye(name: str) -> str:
    return _("{name} sits this round out, and gets a win's points.", name=name)


def _remark(view: PartyView) -> str:
    if view.too_long:
        return formats.too_long(view.too_long)
    return race.leader(view) if view.race and view.phase != "over" else ""


def _clock(view: PartyView) -> str:
    if view.phase == "over" or (view.seconds_left is None and view.minutes_left is None):
        return ""
    if view.phase == "gathering":
        return _("at most {count} min", count=view.minutes_left)
    if view.seconds_left is not None:
        return _("{time} left", time=messages.minutes_and_seconds(view.seconds_left))
    return _("{count} min left", count=view.minutes_left)


def _own_status(place: Place) -> str:
    if place.phase == "over":
        return ""
    if place.status == "away":
        return _("You are taking a break.")
    if place.is_idle:
        return _("Your match went on too long without you. Come back in to get another.")
    if place.status == "removed":
        return _("You are out of the party.")
    if place.status != "in":
        return _("You have left the party.")
    if place.outlook == "next_match":
        return _("Your team is playing. You join it when it next plays.")
    if place.phase == "paused" and not place.assignment:
        return _("The party is paused.")
    if place.outlook == "no_time":
        return _("There is no time for you to play again. The podium comes next.")
    if place.heat:
        return _own_status_in_a_race(place, *place.heat)
    if place.assignment:
        return _("Next, you play {name}.", name=place.assignment.opponent_name)
    if place.phase == "gathering":
        return _("You are in. Your match will open when the party starts.")
    if place.outlook == "bye":
        return _("You sit this round out, and get a win's points.")
    if place.outlook == "done":
        return _("You have no match left to play. The podium comes when the others finish.")
    return _("You rest until an opponent is free. Your next match will start by itself.")


def _own_status_in_a_race(place: Place, heat: int, heats: int) -> str:
    if place.assignment:
        return _("On your marks…")
    if not heat:
        return _("You are in. Your run will open when the race starts.")
    if heat == heats:
        return _("That was the last heat. The podium comes when it ends.")
    return _("Any further heat will start by itself.")


def _is_stalled(view: PartyView) -> bool:
    """Whether the matches that are left all need someone who is away."""
    if view.race:
        return view.phase == "playing" and not any(map(_is_here, view.rows))
    return view.phase == "playing" and not view.live


def _is_here(row: MemberRow) -> bool:
    return row.presence in ("playing", "waiting")


def _has_head_start(row: MemberRow) -> bool:
    return bool(row.head_start or row.head_starts)


@lru_cache(maxsize=4)
def _table(rows: tuple[MemberRow, ...], is_final: bool, language: str) -> list[TableRow]:
    """It changes far less often than the boards do."""
    who = cast.among((row.name, row.looks) for row in rows)
    return [_table_row(row, who[row.name], is_final=is_final) for row in rows]


def _table_row(row: MemberRow, who: Who, *, is_final: bool) -> TableRow:
    remark = {
        "away": _("on a break"),
        "left": _("not playing") if row.is_idle else _("left"),
        "absent": _("phone away") if row.is_a_phone else _("not connected"),
        "removed": _("removed"),
    }.get(row.presence, "")
    points, results = f"{row.points}{'*' if row.awarded else ''}", "-".join(map(str, row.results))
    if row.heats:
        points, results = str(sum(row.heats)), " + ".join(map(str, row.heats[-_MOST_HEATS:]))
        results = f"… + {results}" if len(row.heats) > _MOST_HEATS else results
    return TableRow(
        member=row.member,
        rank=str(row.rank or ""),
        who=who,
        mark=f"+{row.head_start or ''}" if _has_head_start(row) else "",
        points=points if row.rank else "",
        results=results if row.rank else "",
        remark=_("cheated") if row.cheated else remark,
        is_here=not remark,
        tie=podium.tie(row) if is_final or row.heats else "",
    )


def _match(live: LiveMatch, rules: Rules, who: Cast, room: int) -> Match:
    sides = [
        LivePlayer(
            who[half.name],
            [
                cast.answered(number, attempt, rules)
                for number, attempt in enumerate(half.latest, half.attempts - len(half.latest) + 1)
            ],
            half.is_on_turn and live.is_linked and not live.is_choosing,
        )
        for half in live.halves
    ]
    remarks = ["–".join(str(half.wins) for half in live.halves)] if rules.rounds > 1 else []
    if not live.is_linked:
        has_begun = any(half.attempts or half.wins for half in live.halves)
        remarks.append(_("waiting") if has_begun else _("about to start"))
    elif live.seconds_left is not None:
        remarks.append(messages.minutes_and_seconds(live.seconds_left))
    return Match(
        sides, room, " · ".join(remarks), _("choosing their secrets") if live.is_choosing else ""
    )

"""What people see of a party: on a phone, on the television, on the full screen and in lines."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from torosnet.core.rules import OTHER, SIDES, Rules
from torosnet.endpoint import worth_typing
from torosnet.party import actions, events
from torosnet.party.stalling import Cause
from torosnet.party.views import LiveMatch, MemberRow, PairingResult, PartyView, Place
from torosnet.ui.present import formats, i18n, messages, pegs, race, rule_words, ties
from torosnet.ui.present.i18n import _, as_text, ngettext
from torosnet.ui.present.race import Street

_PODIUM_PLACES = 3
_MOST_HEATS = 5


class TableRow(Struct, frozen=True):
    member: int
    rank: str
    name: str
    points: str
    # Wins, draws and losses. In a race, `points` are attempts, and these are each heat's.
    results: str
    remark: str
    is_here: bool
    # The figures that part this row from others with the same points.
    tie: str = ""


class LivePlayer(Struct, frozen=True):
    """`latest` are the last few of its `attempts`: each a number, a guess and an answer."""

    name: str
    attempts: int
    latest: list[tuple[int, str, str]]
    is_on_turn: bool


class Match(Struct, frozen=True):
    sides: list[LivePlayer]
    remark: str


class Podium(Struct, frozen=True):
    rank: int
    name: str
    points: str
    tie: str


class Overview(Struct, frozen=True):
    """The same for everyone who speaks one language."""

    phase: str
    title: str
    status: str
    rules: str
    last_champion: str
    # Calls those whose phones are asleep, and who are needed.
    call: str
    table: list[TableRow]
    footnote: str
    matches: list[Match]
    results: list[str]
    next: list[str]
    podium: list[Podium]
    # The headings of a row's `points` and `results`.
    headings: tuple[str, str]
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
    choices: list[Choice]


def overview(view: PartyView) -> Overview:
    rules = [rule_words.line(view.rules, is_a_race=bool(view.race))]
    if view.clock:
        rules.append(_("{count} s for a move", count=view.clock))
    footnotes = []
    if any(row.awarded for row in view.rows):
        footnotes.append(awarded_footnote())
    if any(map(_has_head_start, view.rows)):
        footnotes.append(_("+ marks a head start, in attempts."))
    if view.phase == "over" or view.race:
        footnotes += ties.explained(view.rows)
    waits = [_("{one} waits for {other}.", one=one, other=other) for one, other in view.next]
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
        phase=view.phase,
        title=_("The party of {name}", name=view.organiser),
        status=_status(view),
        rules=" · ".join(rules),
        last_champion=last_champion(view.last_champions) if view.phase == "gathering" else "",
        call=messages.unlock(view.asleep),
        table=_table(view.rows, view.phase == "over", i18n.current()),
        footnote=" ".join(footnotes),
        matches=[_match(each, view.rules) for each in view.live],
        results=[result(each) for each in view.results],
        next=waits,
        podium=[
            Podium(row.rank, as_text(row.name), _points(row), _tie(row))
            for row in view.rows[:_PODIUM_PLACES]
            if row.rank and view.phase == "over"
        ],
        headings=(_("Attempts"), _("Heats")) if view.race else (_("Points"), _("W-D-L")),
        remark=_remark(view),
        clock=_clock(view),
        is_counting_down=view.seconds_left is not None,
        street=race.street(view),
        formats=[
            (each.text, each.is_chosen)
            for each in (formats.on_offer(view) if view.phase == "gathering" else ())
        ],
    )


def own(place: Place) -> Own:
    leave = Choice(
        "left",
        _("Leave the party"),
        _(
            "Leave the party? Your results stay, and you can come back while it lasts. "
            "The matches that you miss go to your opponents."
        ),
    )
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
        result(place.last_result) if place.last_result else "",
        [] if place.phase == "over" else choices[place.status],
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
    return ngettext(
        "{names} wins the party!", "{names} share the win!", len(names), names=_listed(names)
    )


def awarded_footnote() -> str:
    return _("* Includes walkovers or byes. Those are the organiser's word, and are not proved.")


def result(ended: PairingResult) -> str:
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
            yield _("{name} sits this round out, and gets a win's points.", name=name)
        case events.HeldUp(name=name, cause=cause, seconds=seconds):
            yield held_up(name, cause, seconds)
        case events.Result(number, players, winner, is_walkover, cheater, both_cheated=both):
            names = {side: player.name for side, player in players.items()}
            yield result(PairingResult(number, names, winner, is_walkover, cheater, both))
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


def directions(event: events.PartyOpen) -> Iterator[str]:
    """How to reach the party without scanning its code."""
    page = urlsplit(event.url).netloc
    yield _("No camera? Open {address}, and type the PIN: {pin}", address=page, pin=event.pin)
    yield _("For a television, open {address}, with the same PIN.", address=f"{page}/tv")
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
        return _("Round {round} of {rounds}", round=max(view.round, 1), rounds=view.swiss_rounds)
    return _("Everyone plays everyone.")


def _remark(view: PartyView) -> str:
    if view.too_long:
        return formats.too_long(view.too_long)
    return race.leader(view) if view.race and view.phase != "over" else ""


def _clock(view: PartyView) -> str:
    if view.phase == "over" or (view.seconds_left is None and view.minutes_left is None):
        return ""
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
    if place.heat:
        return _own_status_in_a_race(place, *place.heat)
    if place.assignment:
        return _("Next, you play {name}.", name=place.assignment.opponent_name)
    if place.phase == "gathering":
        return _("You are in. Your first match will start by itself.")
    return _("Your next match will start by itself.")


def _own_status_in_a_race(place: Place, heat: int, heats: int) -> str:
    if place.assignment:
        return _("On your marks…")
    if not heat:
        return _("You are in. The race will start by itself.")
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
    return [_table_row(row, is_final=is_final) for row in rows]


def _tie(row: MemberRow) -> str:
    return ties.figures(row) if row.ms is None else ties.time(row.ms / 1000)


def _table_row(row: MemberRow, *, is_final: bool) -> TableRow:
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
        name=as_text(row.name) + (f" +{row.head_start or ''}" if _has_head_start(row) else ""),
        points=points if row.rank else "",
        results=results if row.rank else "",
        remark=_("cheated") if row.cheated else remark,
        is_here=not remark,
        tie=_tie(row) if is_final or row.heats else "",
    )


def _match(live: LiveMatch, rules: Rules) -> Match:
    sides = [
        LivePlayer(
            as_text(half.name),
            half.attempts,
            [
                (number, as_text(pegs.written(attempt.guess, rules)), attempt.answer)
                for number, attempt in enumerate(half.latest, half.attempts - len(half.latest) + 1)
            ],
            half.is_on_turn and live.is_linked,
        )
        for half in live.halves
    ]
    remarks = ["–".join(str(half.wins) for half in live.halves)] if rules.rounds > 1 else []
    if not live.is_linked:
        remarks.append(_("waiting"))
    elif live.seconds_left is not None:
        remarks.append(messages.minutes_and_seconds(live.seconds_left))
    return Match(sides, " · ".join(remarks))


def _points(row: MemberRow) -> str:
    if row.heats:
        return race.in_attempts(sum(row.heats))
    return ngettext("{count} point", "{count} points", row.points)

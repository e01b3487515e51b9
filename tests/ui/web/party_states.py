"""Every state of a party's pages, as the presenter gives it, for any number of players."""

import msgspec
from msgspec.structs import replace

from torosnet.core.rules import MASTERMIND, Attempt, Rules
from torosnet.engine.name_questions import NameQuestions
from torosnet.events import NameAsked
from torosnet.party import log, views
from torosnet.party.awards import Feat
from torosnet.party.state import Party
from torosnet.ui.present import cast, party, results
from torosnet.ui.present.organiser_menu import Menus
from torosnet.ui.web import invitation
from torosnet.ui.web.page_state import LobbyState, RemoteState, TelevisionState

FAMILY = ("Lucía", "Abuela Concha", "<b>Íñigo</b>", "Papá", "María del Carmen Fernández", "Teo")
FEATS = (
    *(Feat("deduction", 5), Feat("luck", 72), Feat("question", 1440, 12)),
    *(Feat("secret", 9), Feat("grit", 11)),
)
CODE = invitation.outline("http://192.168.100.200:4272/#abcdefghijkmnpqrstuv")


def usual_names(count):
    return [f"{FAMILY[n % 6]} {n // 6 or ''}".strip() for n in range(count)]


def long_names(count):
    """Of 40 letters, and different only at the end."""
    return [f"María del Carmen Fernández de Córdoba{n:03}" for n in range(count)]


def league(names, rules):
    """In mid-evening."""
    count, secret = len(names), rules.alphabet[: rules.digits]
    attempt = Attempt(secret[::-1], 1, 2)
    rows = tuple(
        views.MemberRow(
            *(n + 1, name, "absent" if n == 4 else "playing", n + 1, 2 * (count - n), n % 5 == 1),
            results=(3, 1, 2),
            looks=(n,),
            head_start=2 * (n == 3),
        )
        for n, name in enumerate(names)
    )
    latest = (attempt,) * min(5, views.attempts_shown(count // 2))
    halves = [views.Half(name, 0, 12, latest, n % 2 == 0) for n, name in enumerate(names)]
    live = (views.LiveMatch(n, halves[n : n + 2], True, 25) for n in range(0, count - 1, 2))
    reveals = {"host": views.Reveal(secret, 4, True), "guest": views.Reveal(secret[::-1], 6, True)}
    result = views.PairingResult(1, {"host": names[0], "guest": names[-1]}, "host", False, None)
    return views.PartyView(
        *("Marta", "playing", rules, 30, 0, None, None, rows, tuple(live)),
        *((replace(result, reveals=reveals),), ((names[-1], names[0]),) * (count % 2), ("Teo",)),
        asleep=tuple(names[4::100]),
        progress=(3, 10),
        estimate=25,
    )


def race(view):
    # Each kind of lane: cracked, cracked with a head start, stopped, and still running.
    ends, latest = (
        [(12, True), (10, True), (13, False), (None, False)],
        view.live[0].halves[0].latest,
    )
    runners = tuple(
        views.Runner(
            row.member, row.name, 1000 - 770 * n // len(view.rows), 12, latest[0], *ends[n % 4]
        )
        for n, row in enumerate(view.rows)
    )
    rows = tuple(
        replace(row, heats=(12, 13), ms=125_400 + n, awarded=0) for n, row in enumerate(view.rows)
    )
    moment = replace(view.results[0], cost=6, cracked_in=6)
    street = views.Race(3, 3, True, runners)
    return replace(view, race=street, rows=rows, live=(), next=(), seconds_left=85, moment=moment)


def gathering(view):
    rows = tuple(views.MemberRow(r.member, r.name, r.presence, looks=r.looks) for r in view.rows)
    last = tuple(views.PastPlace(r.rank, r.name, r.points, False, r.looks) for r in view.rows[:5])
    empty = {"live": (), "results": (), "next": (), "asleep": (), "moment": None}
    return replace(
        view, phase="gathering", rows=rows, last_evening=last, seconds_left=None, **empty
    )


def in_teams(view):
    teams = max(2, -(-len(view.rows) // 3))
    people = tuple(
        views.Teammate(row.name, n, n % teams + 1 if n != 3 else 0, row.presence)
        for n, row in enumerate(view.rows)
    )
    return replace(view, rows=(), team_size=3, teammates=people, teams=(*range(1, teams + 1),))


def with_teams_playing(view):
    return replace(
        view, team_size=3, rows=tuple(replace(r, looks=(r.member, 7, 9)) for r in view.rows)
    )


def over(view):
    awards = tuple(map(views.Award, (row.name for row in view.rows[::-1]), FEATS))
    empty = {"live": (), "next": (), "asleep": (), "moment": None}
    return replace(view, phase="over", awards=awards, **empty)


def tied(view):
    """Half of them, and at least two, share the win."""
    half = max(2, len(view.rows) // 2)
    rows = (replace(r, rank=1, points=2) if r.rank <= half else r for r in view.rows)
    return replace(view, rows=tuple(rows))


def parted_by_a_tie_break(view):
    rows = (replace(r, points=3, head_to_head=2, opponents=300 - r.rank) for r in view.rows)
    return replace(view, rows=tuple(rows))


def views_of(names, rules):
    playing = league(names, rules)
    return {
        "lobby": gathering(playing),
        "teams": in_teams(gathering(playing)),
        "playing": playing,
        "teams-playing": with_teams_playing(playing),
        "moment": replace(playing, moment=playing.results[0]),
        "race": race(playing),
        "first-heat": replace(race(playing), rows=gathering(playing).rows),
        "revealing": replace(over(playing), moment=playing.results[0]),
        "podium": over(playing),
        "podium-tie-break": parted_by_a_tie_break(over(playing)),
        "podium-shared": tied(over(playing)),
        "podium-race": over(race(playing)),
    }


def television(view):
    typed = ["192.168.100.200:4272", "PIN: 123456"] * (view.phase != "over")
    return TelevisionState(party.overview(view), CODE, typed)


def phone(view, name, remote=None):
    place = views.Place("", view.phase, view.rules, 30, 2, name, "in", None, None)
    who = cast.of(view)
    result = results.moment(view.results[0], view.rules, who) if view.results else None
    earlier = party.earlier_evenings([(1, 5), (3, 30)])
    own = party.own(place, view)
    return LobbyState(party.overview(view), own, who[name], result, earlier, 2, remote=remote)


def remotes(view, names):
    opened = log.Opened("0" * 64, "Marta", "0" * 64, "", view.rules, None, None)
    state, questions = Party(opened, ""), NameQuestions(lambda event: None)
    for n, name in enumerate(names[:30]):
        state.apply(log.Entered(key := f"{n:064}", name, "phone"))
    for name in names[:2]:
        questions.ask(name, NameAsked(name, "phone"), 0, insists=True)
    menus = Menus(state, view, questions)
    for path in (
        None,
        "",
        "game",
        "door",
        "players",
        "end",
        *(f"{w} {key}" for w in ("player", "rename", "remove")),
    ):
        menu = None if path is None else menus.at(path)
        remote = RemoteState(menus.next_step(), 2, path, menu, "")
        yield f"remote-{str(path).partition(' ')[0]}", phone(view, names[1], remote)


def every_state(*, is_television):
    """In the current language: the name of each, and the message that shows it."""
    crowds = [
        *((f"{count}-long", long_names(count), Rules(digits=6)) for count in (2, 5, 30, 200)),
        *((f"{count}", usual_names(count), MASTERMIND) for count in (2, 5)),
        *((f"{count}", usual_names(count), Rules()) for count in (8, 30)),
    ]
    for label, names, rules in crowds:
        each = views_of(names, rules)
        states = {
            n: television(v) if is_television else phone(v, names[1]) for n, v in each.items()
        }
        if not is_television and len(names) == 5:
            states |= remotes(each["lobby"], names)
        for name, state in states.items():
            yield f"{name}-{label}", msgspec.json.encode(state).decode()

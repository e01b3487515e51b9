"""Events, errors and rules in sentences, for every interface that a person reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from torosnet import events
from torosnet.core.rules import OTHER, Attempt, Rules, SideName, score
from torosnet.endpoint import Endpoint, worth_typing
from torosnet.engine.views import View
from torosnet.errors import N_, TorosnetError
from torosnet.ui.present import hint_words, pegs, puzzles, rule_words, situation, verdicts
from torosnet.ui.present.i18n import _, as_name, as_text, ngettext

_MOST_CALLED = 5
KNOWN = (
    N_("No such file or directory"),
    N_("Permission denied"),
    N_("Operation not permitted"),
    N_("Is a directory"),
    N_("Not a directory"),
    N_("File exists"),
    N_("File name too long"),
    N_("File too large"),
    N_("Too many open files"),
    N_("Too many levels of symbolic links"),
    N_("No space left on device"),
    N_("Disk quota exceeded"),
    N_("Read-only file system"),
    N_("Input/output error"),
    N_("Bad file descriptor"),
    N_("Invalid or incomplete multibyte or wide character"),
    N_("Address already in use"),
    N_("Cannot assign requested address"),
    N_("database or disk is full"),
    N_("database is locked"),
    N_("disk I/O error"),
    N_("unable to open database file"),
    N_("attempt to write a readonly database"),
)


def error(problem: TorosnetError | events.Error) -> str:
    details = {
        name: _(value) if name == "cause" and value in KNOWN else value
        for name, value in problem.details.items()
    }
    return as_text(_(problem.template, **details))


def local_opponent(spelling: str) -> str:
    """What to call the other side of a match on this machine."""
    known = {
        "easy": _("Easy bot"),
        "medium": _("Medium bot"),
        "hard": _("Hard bot"),
        "optimal": _("Optimal bot"),
        "phone": _("Phone"),
    }
    return known.get(spelling, spelling)


def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def game_state(state: str) -> str:
    said = {
        "waiting": _("waiting"),
        "playing": _("playing"),
        "gathering": _("gathering a team"),
        "party": _("a party: torosnet enter"),
    }
    return said.get(state, as_text(state))


def score_of(view: View) -> str:
    called = verdicts.names(view.players)
    return _(
        "Rounds won on the board: {host} {host_wins}, {guest} {guest_wins}.",
        host=called["host"],
        guest=called["guest"],
        host_wins=view.wins["host"],
        guest_wins=view.wins["guest"],
    )


def decided(view: View, winner: SideName) -> str:
    return _(
        "{name} has won the match, {won}–{lost}.",
        name=situation.names(view)[winner],
        won=view.wins[winner],
        lost=view.wins[OTHER[winner]],
    )


def stopping_a_decided_match(view: View) -> tuple[str, str]:
    """The label of the control, and its question."""
    assert view.decided
    question = _("End it here? The rest cannot change who wins.")
    return _("End the match here"), f"{decided(view, view.decided)} {question}"


def playing_on(view: View) -> str:
    """For plain lines. At a party, the side that has lost cannot leave."""
    if "leave" in view.actions:
        return _("Play on for fun, or type /leave to end the match here.")
    return _("Play on for fun, or type /resign to end the match here.")


def matches_won(view: View) -> str:
    called = situation.names(view)
    return _(
        "Matches won: {host} {host_wins} – {guest} {guest_wins}.",
        host=called["host"],
        guest=called["guest"],
        host_wins=view.tally["host"],
        guest_wins=view.tally["guest"],
    )


def rematch(view: View) -> str:
    """Who is waiting for whom, once a rematch has been offered."""
    name = situation.opponent(view)
    if view.rematch == (view.side,):
        return _("Waiting for {name} to agree to a rematch…", name=name)
    return _("{name} wants a rematch.", name=name)


def can_claim(view: View) -> str:
    return _(
        "{name} has been gone for a minute, and is behind. You can claim the win.",
        name=situation.opponent(view),
    )


def overdue(name: str, due: str) -> str:
    if due == "answer":
        return _("{name} has not answered the last guess.", name=name)
    return _("{name} has not revealed the secret.", name=name)


def unlock(names: Sequence[str]) -> str:
    """Calls those whose phones are locked."""
    if not names:
        return ""
    called = ", ".join(names[:_MOST_CALLED]) + ("…" if len(names) > _MOST_CALLED else "")
    return ngettext(
        "{names}, unlock your phone.", "{names}: unlock your phones.", len(names), names=called
    )


def opponent_away(view: View) -> str:
    return _("{name}'s phone is locked, or out of reach.", name=situation.opponent(view))


def may_sleep() -> str:
    return _(
        "This computer may go to sleep, which would cut the phones off. "
        "Turn that off in its power settings."
    )


def hand_over(event: events.HandOver) -> str:
    return _("Pass the keyboard to {name}.", name=event.player)


def how_to_play() -> list[str]:
    """Paragraphs, one of them a worked example whose lines must stay as they are."""
    secret = "4271"
    example = [
        ("1234", _("the 2 is in its place; the 1 and the 4 are elsewhere")),
        ("5678", _("the 7 is in its place")),
        ("9012", _("the 1 and the 2 are elsewhere")),
        (secret, _("cracked, in 4 attempts")),
    ]
    return [
        _(
            "Each player keeps a secret number of 4 digits, all different, and tries to crack "
            "the other's. A guess is such a number too."
        ),
        _(
            "Every guess gets an answer. A toro (bull, T) is a right digit in the right place. "
            "A vaca (cow, V) is a right digit in a wrong place. If the secret is {secret}:",
            secret=secret,
        ),
        "\n".join(f"  {guess}  {score(secret, guess).answer}  {why}" for guess, why in example),
        _(
            "Whoever needs fewer attempts wins the round; equal attempts are a draw. "
            "Whoever wins more rounds wins the match."
        ),
        _(
            "The program gives the answers. At the end both secrets are revealed and every "
            "answer is checked, so nobody can win by lying."
        ),
    ]


def news(event: events.Event, view: View) -> list[str]:
    """What there is to say about an event: no lines, one, or a few."""
    return [
        *_before_the_match(event, view),
        *in_play(event, view),
        *_at_any_time(event, view),
    ]


def in_play(event: events.Event, view: View) -> Iterator[str]:
    """The part of `news` that is about the match or the run itself."""
    return (_in_a_run if view.is_solo else _in_the_match)(event, view)


def _before_the_match(event: events.Event, view: View) -> Iterator[str]:
    match event:
        case events.Listening(port, addresses, code):
            places = worth_typing(addresses, port)
            with_code = f" --code {code}" if code else ""
            if view.match:
                yield _(
                    "Waiting at {address} for {name} to come back.",
                    address=places[0],
                    name=situation.opponent(view),
                )
                return
            yield _("Waiting for an opponent. On the other machine, run:")
            yield f"    torosnet join{with_code}"
            yield _("If that finds nothing, give it this machine's address:")
            yield from (f"    torosnet join {_quoted(place)}{with_code}" for place in places[:4])
        case events.TeamOpen(code, port, addresses):
            yield _("To join your team, your teammates run:")
            yield f"    torosnet team {code}"
            yield _(
                "If that finds nothing, they add {address}",
                address=_quoted(Endpoint(addresses[0], port)),
            )
        case events.Looking(unreachable) if unreachable:
            yield _(
                "Nothing answers at {address}. If the host is waiting, a firewall on its machine "
                "may be in the way: allow torosnet there, or that TCP port. Still trying.",
                address=", ".join(unreachable),
            )
        case events.Looking():
            yield _(
                "No game yet; still looking. Is the host waiting, on the same network? Some "
                "routers hide games: then use the address that the host shows, or run: "
                "torosnet doctor"
            )


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(as_name, names))


def teammates(captain: str, names: Iterable[str]) -> str:
    return _("With {name}: {team}.", name=captain, team=_listed(names))


def _in_a_run(event: events.Event, view: View) -> Iterator[str]:
    match event:
        case events.MatchStarted():
            yield situation.heat_title(view.heat)
            yield rule_words.line(event.rules)
        case events.RoundOver():
            shown = pegs.written(event.secrets["host"], view.rules)
            yield _("The secret was {secret}.", secret=shown)
        case _:
            yield from _in_the_match(event, view)


def _in_the_match(event: events.Event, view: View) -> Iterator[str]:
    called = verdicts.names(view.players)
    match event:
        case events.MatchStarted():
            called = verdicts.names(event.players)
            yield _("{host} against {guest}.", host=called["host"], guest=called["guest"])
            for side, player in event.players.items():
                if player.team:
                    yield teammates(called[side], player.team)
            yield rule_words.line(event.rules)
            yield from head_start(event.rules, called)
            if view.friendly:
                yield _("This is a friendly match: one machine holds both secrets.")
            yield from _so_far(view)
        case events.KeyChanged():
            yield from situation.key_warning(view)
        case events.Answer():
            yield _(
                "{name}, attempt {attempt}: {guess}  {answer}",
                name=called[event.guesser],
                attempt=event.attempt,
                guess=pegs.written(event.guess, view.rules),
                answer=Attempt(event.guess, event.bulls, event.cows).answer,
            )
        case events.PuzzleStarted():
            yield puzzles.title(event.kind, event.date)
            yield puzzles.task(event.rules, event.kind)
        case events.Hint() if view.rules:
            yield hint_words.line(event, view.rules)
        case events.HintTaken(side, count):
            yield _("{name} takes a hint ({count} so far).", name=called[side], count=count)
        case events.GaveUp():
            yield _("{name} gives up this round.", name=called[event.side])
        case events.RoundOver():
            for side, secret in event.secrets.items():
                shown = pegs.written(secret, view.rules)
                yield _("{name}'s secret was {secret}.", name=called[side], secret=shown)
            attempts = event.attempts[event.winner] if event.winner else 0
            yield round_result(view, event.round, event.winner, attempts or 0)
            if event.decided:
                yield decided(view, event.decided)


def _so_far(view: View) -> Iterator[str]:
    if situation.is_a_rematch(view):
        yield matches_won(view)
    if view.decided and not view.verdict:
        yield decided(view, view.decided)


def head_start(rules: Rules | None, called: Mapping[SideName, str]) -> Iterator[str]:
    if rules and rules.head_start:
        side, count = rules.head_start
        yield ngettext(
            "In each round, {count} of {name}'s attempts does not count.",
            "In each round, {count} of {name}'s attempts do not count.",
            count,
            name=called[side],
        )


def round_result(view: View, number: int, winner: SideName | None, attempts: int) -> str:
    """Any head start is named, since the attempts alone would not explain the result."""
    called = situation.names(view)
    said = _("Round {round} is a draw.", round=number)
    if winner:
        said = ngettext(
            "{name} wins round {round}, with {count} attempt.",
            "{name} wins round {round}, with {count} attempts.",
            attempts,
            name=called[winner],
            round=number,
        )
    return " ".join([said, *verdicts.head_start(view.rules, called)])


def pause(view: View) -> str:
    if situation.is_stopped(view):
        return _("{name} has stopped the match.", name=situation.opponent(view))
    if view.role == "spectator":
        return _("Paused. The match goes on here as soon as both players are back.")
    if view.heat:
        return _("No link to the party. Nothing is lost: your run goes on when it is back.")
    if view.role == "teammate" and not view.actions:
        return _("No link to your captain. Nothing is lost: play goes on when it is back.")
    return _(
        "No link to {name}. Nothing is lost: play goes on when it is back.",
        name=situation.opponent(view),
    )


def _of_the_link(event: events.Event, view: View) -> Iterator[str]:
    match event:
        case events.Paused():
            yield pause(view)
        case events.Resumed():
            yield _("Connected again.")
        case events.OpponentAway(away=True):
            yield opponent_away(view)
        case events.OpponentAway():
            yield _("{name} is back.", name=situation.opponent(view))
        case events.MaySleep():
            yield may_sleep()
        case events.CanClaim():
            yield can_claim(view)


def _at_any_time(event: events.Event, view: View) -> Iterator[str]:
    yield from _of_the_link(event, view)
    match event:
        case events.HandOver():
            yield hand_over(event)
        case events.Chat() if event.to == "team":
            yield _("{name}, to the team: {text}", name=event.sender, text=event.text)
        case events.Chat():
            yield _("{name} says: {text}", name=event.sender, text=event.text)
        case events.Proposal():
            yield _(
                "{name} proposes {guess}.",
                name=event.sender,
                guess=pegs.written(event.guess, view.rules),
            )
        case events.Team(members):
            yield _("Your team: {names}.", names=_listed(members))
        case events.Watchers(names) if names:
            yield _("Watching: {names}.", names=_listed(names))
        case events.Watchers():
            yield _("Nobody is watching now.")
        case events.SecretShown(secret):
            yield _("Your secret is {secret}.", secret=pegs.written(secret, view.rules))
        case events.RematchOffered():
            yield rematch(view)
        case events.Error():
            yield error(event)


def _quoted(place: Endpoint) -> str:
    # A shell would take the brackets of an IPv6 address for a pattern.
    return f'"{place}"' if ":" in place.host else str(place)

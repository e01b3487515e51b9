"""What the organiser is told of each fact."""

from collections.abc import Callable, Iterator

from torosnet.core.rules import SideName
from torosnet.core.verdict import Player
from torosnet.party import events, log, views
from torosnet.party.state import Pairing, Party


def of(
    party: Party, fact: log.Fact, record_of: Callable[[str], str]
) -> Iterator[events.PartyEvent]:
    """Call it just after the fact is applied. `record_of` gives the path of a match's record."""
    match fact:
        case log.Entered(key, kind=kind):
            yield events.Entered(party.members[key].called, key, kind)
        case log.Renamed(key) | log.StatusChanged(key):
            member = party.members[key]
            yield events.PlayerChanged(member.called, key, member.status, member.is_idle)
        case log.HeadStartGiven(key, attempts):
            yield events.HeadStartGiven(party.members[key].called, key, attempts)
        case log.PhaseChanged("playing" | "paused" as phase):
            yield events.PhaseChanged(phase)
        case log.Paired(host):
            yield _paired(party, host)
        case log.Round(pairs, bye):
            yield from (_paired(party, host) for host, _guest in pairs)
            if bye:
                yield events.Bye(party.round, party.members[bye].called, bye)
        case log.Decided(number) | log.Walkover(number):
            yield _result(party, party.pairings[number], record_of)
        case log.Unplayed():
            yield _result(party, party.ended[-1], record_of)


def _result(party: Party, ended: Pairing, record_of: Callable[[str], str]) -> events.Result:
    result = views.result_of(ended, party.members)
    return events.Result(
        pairing=ended.number,
        players=_players(party, ended),
        winner=result.winner,
        walkover=result.is_walkover,
        cheater=result.cheater,
        match=ended.match,
        record=ended.match and record_of(ended.match),
        both_cheated=result.both_cheated,
    )


def _paired(party: Party, host: str) -> events.Paired:
    pairing = party.open_for(host)
    assert pairing
    return events.Paired(pairing.number, pairing.round, _players(party, pairing))


def _players(party: Party, pairing: Pairing) -> dict[SideName, Player]:
    return {side: Player(party.members[key].called, key) for side, key in pairing.keys.items()}

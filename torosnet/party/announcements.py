"""What the organiser is told of each fact."""

from collections.abc import Callable, Iterator

from torosnet.core.rules import SideName
from torosnet.core.verdict import Player
from torosnet.party import events, log
from torosnet.party.state import Pairing, Party


def of(
    party: Party, fact: log.Fact, record_of: Callable[[str], str]
) -> Iterator[events.PartyEvent]:
    """Call it just after the fact is applied. `record_of` gives the path of a match's record."""
    match fact:
        case log.Entered(key, kind=kind):
            yield events.Entered(party.members[key].called, key, kind)
        case log.Renamed(key) | log.StatusChanged(key):
            yield events.PlayerChanged(party.members[key].called, key, party.members[key].status)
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
            ended = party.pairings[number]
            yield events.Result(
                pairing=number,
                players=_players(party, ended),
                winner=ended.winner,
                walkover=ended.is_walkover,
                cheater=ended.verdict.cheater if ended.verdict else None,
                match=ended.match,
                record=ended.match and record_of(ended.match),
            )


def _paired(party: Party, host: str) -> events.Paired:
    pairing = party.open_for(host)
    assert pairing
    return events.Paired(pairing.number, pairing.round, _players(party, pairing))


def _players(party: Party, pairing: Pairing) -> dict[SideName, Player]:
    return {side: Player(party.members[key].called, key) for side, key in pairing.keys.items()}

"""The public calls that need no network."""

import logging
import os
from contextlib import closing
from datetime import date
from pathlib import Path

from torosnet import dates
from torosnet.api.bots import as_bot
from torosnet.bots.levels import Strategy
from torosnet.core.rules import Rules
from torosnet.core.standings import Standing
from torosnet.core.verdict import Verdict
from torosnet.modes.duel import Contender, play_out
from torosnet.store import records
from torosnet.verifier.files import verify_files


def verify(record: str | os.PathLike[str], *copies: str | os.PathLike[str]) -> Verdict:
    """Judge a record, merged with any other copies of the same match."""
    return verify_files([Path(path) for path in (record, *copies)])


def duel(
    host: Strategy,
    guest: Strategy,
    rules: Rules | None = None,
    *,
    move_time: float | None = None,
    record: str | os.PathLike[str] | None = None,
) -> Verdict:
    """Play two strategies against each other in this process, on secrets drawn at random."""
    with closing(as_bot(host)) as hosting, closing(as_bot(guest)) as joining:
        contenders = Contender("host", hosting), Contender("guest", joining)
        referee = play_out(*contenders, rules or Rules(), move_time)
    if record is not None:
        records.write(records.RecordPaths(record).place_for(referee.position.match), referee)
    return referee.verdict()


def standings(*sources: str | os.PathLike[str], since: date | str | None = None) -> list[Standing]:
    """Rank the players of these files and folders, or of this computer's matches, best first.

    Every record is verified. One that is damaged is left out, with a warning to the logger.
    """
    from torosnet.verifier.standings import report

    day = dates.read_date(since) if isinstance(since, str) else since
    found = report([os.fspath(source) for source in sources], dates.start_of(day) if day else None)
    for problem in (*found.damaged, *found.party_damage, *found.unreadable):
        logging.getLogger("torosnet").warning("Left out of the standings: %s", problem)
    return found.table

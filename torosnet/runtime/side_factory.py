"""Makes a side and its driver: for a new match, or for a stored one that can safely go on."""

from msgspec.structs import replace

from torosnet.core.crypto import SigningKey
from torosnet.engine.config import SideConfig
from torosnet.engine.effects import SavedMatch
from torosnet.engine.side import Side
from torosnet.engine.signer import Signer
from torosnet.errors import N_, InputError, TorosnetError
from torosnet.runtime.driver import Driver, OnAnswer
from torosnet.runtime.writers import MatchWriter
from torosnet.store.data_dir import DataDir
from torosnet.store.matches import MatchSummary

_OTHER_KEY = N_(
    "That match was played with another key. Put back identity.key or players/ from a backup."
)


def drive(
    config: SideConfig,
    key: SigningKey,
    writer: MatchWriter,
    stored: MatchSummary | None = None,
    *,
    to_play: bool = True,
    on_answer: OnAnswer | None = None,
) -> Driver[Side]:
    """A `stored` match is locked and loaded. Only one that is `to_play` needs its secret."""
    saved = SavedMatch()
    if stored:
        saved = _load(writer, stored, key, to_play=to_play)
        # The signed entries are the truth, and the match's row may be damaged.
        referee = saved.referee
        assert referee.offer
        config = replace(
            config,
            name=referee.players[config.side].name,
            rules=referee.rules if config.side == "host" else None,
            clock=referee.offer.clock,
        )
    return Driver(Side(config, key, saved), writer, on_answer)


def find_stored(data_dir: DataDir, wanted: str | None, player: str | None) -> MatchSummary:
    """The match asked for, or else the latest open one, from a side that nobody is playing.

    With no `player`, it may be anyone's.
    """
    matches = (
        data_dir.matches_of(data_dir.local_players.named(player)) if player else data_dir.matches
    )
    sides = matches.find(wanted) if wanted else matches.latest_open()
    if not sides:
        # The other side may still lack the end of our last match.
        sides = [last for last in matches.recent(1) if last.standing == "undelivered"]
        sides = [last for last in sides if not last.stored_options.pairing]
    if not sides:
        raise InputError(
            "nothing_to_resume",
            N_("No match is waiting to go on. See them all with: torosnet history"),
        )
    sides.sort(key=lambda summary: summary.standing != "open")
    return next((each for each in sides if matches.open(each.match, each.side).is_free), sides[0])


def _load(
    writer: MatchWriter, stored: MatchSummary, key: SigningKey, *, to_play: bool
) -> SavedMatch:
    assert writer.side
    try:
        saved = writer.load(stored)
        if saved.referee.players[writer.side].key != key.public:
            raise InputError("other_identity", _OTHER_KEY)
        if to_play and not saved.referee.has_ended(writer.side):
            Signer(writer.side, key, saved).check_secret()
    except TorosnetError:
        writer.close()
        raise
    return saved

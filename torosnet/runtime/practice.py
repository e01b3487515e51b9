"""Makes the `Session` for practice, or for a game on paper."""

from datetime import date

from msgspec.structs import replace

from torosnet.bots import levels
from torosnet.core.rules import Rules
from torosnet.engine.paper import Guesser
from torosnet.engine.practice import Day, Practice, PracticeConfig
from torosnet.engine.practice_log import PracticeLog
from torosnet.errors import N_, InputError, StorageError
from torosnet.runtime.driver import Driver
from torosnet.runtime.options import Options
from torosnet.runtime.session import Session
from torosnet.runtime.writers import PracticeWriter
from torosnet.store import earlier_files
from torosnet.store.data_dir import DataDir


def practice(
    data_dir: DataDir,
    options: Options,
    rules: Rules,
    *,
    daily: bool = False,
    lesson: bool = False,
    in_party: bool = False,
) -> Session:
    """A person who asks for no particular puzzle, and has never had the lesson, starts with it."""
    is_usual = replace(rules, colours=False) == Rules()
    if daily and (lesson or not is_usual):
        said = N_("The daily puzzle is the same for everyone, so it takes no other rules.")
        raise InputError("bad_rules", said)
    key, options = options.identity(data_dir)
    writer = PracticeWriter(data_dir, key.public)
    log, unread = writer.load(), earlier_files.practice_file(data_dir.path, key.public)
    if daily and log == PracticeLog() and unread.exists():
        raise StorageError(
            "damaged_practice",
            N_(
                "{path} is damaged. It holds only the daily puzzle and its streak: "
                "put it back from a backup, or delete it to start them again."
            ),
            path=unread,
        )
    is_new = options.rematch and not log.has_had_lesson and not log.streaks
    today = date.today()
    config = PracticeConfig(
        options.player_name(),
        key.public,
        replace(rules, rounds=1, turns="alternate", head_start=None, hints=False),
        day=Day(today.isoformat(), today.toordinal()) if daily else None,
        starts_with_lesson=lesson or (is_new and (is_usual or in_party)),
        offers_another=options.rematch,
        in_party=in_party,
    )
    return Session(Driver(Practice(config, log), writer))


def paper(options: Options, rules: Rules, *, scores: bool, secret: str | None = None) -> Session:
    """The computer guesses, unless it `scores`. Nothing is stored either way."""
    name, again = options.player_name(), options.rematch
    if scores:
        config = PracticeConfig(name, "", rules, offers_another=again, scores=True, secret=secret)
        return Session(Driver(Practice(config, PracticeLog())))
    return Session(Driver(Guesser(name, rules, levels.bot("medium"), offers_another=again)))

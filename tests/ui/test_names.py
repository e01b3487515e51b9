"""Names that cannot be seen, or that look alike, wherever they are entered or shown."""

import pytest

from torosnet.core.names import UNSEEN
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.engine.team import Team
from torosnet.errors import InputError
from torosnet.modes.arena.entrants import ArenaBot, with_distinct_names
from torosnet.runtime.client import GameQuery
from torosnet.runtime.options import Options
from torosnet.store import preferences
from torosnet.store.data_dir import DataDir
from torosnet.store.local_players import usual_name
from torosnet.ui.present import verdicts
from torosnet.ui.present.i18n import _


def called(host, guest):
    players = {"host": Player(host, "1" * 64), "guest": Player(guest, "2" * 64)}
    return list(verdicts.names(players).values())


@pytest.mark.parametrize("name", ["\u200b", " ", "\u3164", "\u200e"], ids=ascii)
def test_a_peers_name_that_cannot_be_seen_is_shown_as_something(name):
    assert called(name, "Eva") == [UNSEEN, "Eva"]
    assert _("Hello, {name}.", name=name) == f"Hello, {UNSEEN}."
    assert Team("Ana", 2).add(Player(name, "1" * 64)) == UNSEEN


def test_look_alikes_are_told_apart_in_a_match_a_team_and_the_arena():
    assert called("Pablo", "PabIo") == ["Pablo (host)", "PabIo (guest)"]
    assert called("🐄", "🐂") == ["🐄", "🐂"]
    assert Team("Pablo", 2).add(Player("PabIo", "1" * 64)) == "PabIo 2"
    bots = with_distinct_names(ArenaBot(name, "easy") for name in ("José", "jose", "🐄", "🐂"))
    assert [bot.name for bot in bots] == ["José", "jose (2)", "🐄", "🐂"]


@pytest.mark.parametrize("field", ["name", "player"])
def test_a_name_that_cannot_be_seen_is_refused_in_the_options(tmp_path, field):
    with pytest.raises(InputError, match="cannot be seen"):
        Options(**{field: "\u200b"}).identity(DataDir(tmp_path))


def test_the_arena_refuses_a_typed_name_that_cannot_be_seen():
    with pytest.raises(InputError, match="cannot be seen"):
        with_distinct_names([ArenaBot("\u200b", "easy")])


def test_a_stored_name_that_cannot_be_seen_stops_nobody_from_playing(monkeypatch):
    assert Options(name="\u200b").config("host", Rules()).name == "\u200b"
    preferences.remember("name", "\u200b")
    monkeypatch.setattr("getpass.getuser", lambda: "marta")
    assert usual_name() == "marta"


def test_joining_by_name_finds_that_name_and_no_other():
    query = GameQuery("opponent", "Eva", "lina")
    assert [query.fits_name(name) for name in ("LÍNA", "Li Na", "Iina")] == [True, False, False]

"""What is stored, and what happens when it cannot be."""

import asyncio
import shutil
import sqlite3
import stat
import sys
from contextlib import closing

import pytest

from tests.support.vectors import fair
from torosnet import actions, events
from torosnet.core import record
from torosnet.core.referee import Referee
from torosnet.core.rules import Rules
from torosnet.core.verdict import Player
from torosnet.errors import InputError, StorageError
from torosnet.runtime import factory
from torosnet.store import records
from torosnet.store.data_dir import DataDir
from torosnet.store.entries_and_secrets import WebState


async def test_both_sides_stop_and_resume_with_the_whole_board_and_the_notes(sessions):
    host, guest = await sessions.under_way()
    await guest.guess("1234")
    await host.guess("5678")
    await guest.expect(events.YourTurn)
    await guest.seat.act(actions.Note(1, 1, "no"))
    for player in (host, guest):
        player.driver.quit()
        assert (await player.verdict()).verdict == "unfinished"
    guest, host = sessions.resume("eva"), sessions.resume("ana")
    assert (await guest.expect(events.YourTurn)).history[0].answer == "1T2V"
    assert guest.view.notes == (actions.Note(1, 1, "no"),)
    await sessions.finish(host, guest)
    with pytest.raises(InputError, match="No match is waiting"):
        sessions.resume("ana")


async def test_a_second_resume_of_a_running_match_is_refused(sessions):
    await sessions.under_way()
    with pytest.raises(InputError, match="another window"):
        sessions.resume("ana")


async def test_two_terminals_share_one_folder_and_each_resumes_its_own_side(sessions):
    host = await sessions.host(secret="4271")
    guest = sessions.join(host.address, "ana", secret="9305", name="eva")
    await guest.expect(events.YourTurn)
    for player in (host, guest):
        player.driver.quit()
        await player.verdict()
    users = {user.view.side: user for user in (sessions.resume("ana"), sessions.resume("ana"))}
    await sessions.finish(users["host"], users["guest"])


async def test_a_folder_restored_from_a_backup_catches_up(sessions, tmp_path):
    host, guest = await sessions.under_way()
    with closing(sqlite3.connect(tmp_path / "backup")) as backup:
        sessions.data_dir("eva").connection.backup(backup)
    await guest.guess("1234")
    await host.guess("5678")
    await guest.expect(events.YourTurn)
    guest.driver.quit()
    await guest.verdict()
    (tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "backup", tmp_path / "restored" / "torosnet.sqlite")
    shutil.copy(tmp_path / "eva" / "identity.key", tmp_path / "restored")
    guest = sessions.resume("restored")
    assert (await guest.expect(events.YourTurn)).attempt == 2
    await sessions.finish(host, guest)
    assert (await guest.verdict()).findings == ()


async def test_a_disk_that_takes_no_more_gives_a_clear_error_sends_nothing_and_resumes(sessions):
    host, guest = await sessions.under_way()
    database = sessions.data_dir("eva").connection
    database.execute("PRAGMA query_only = ON")
    await guest.guess("1234")
    with pytest.raises(StorageError, match="Check that the disk has room") as failure:
        await guest.verdict()
    assert failure.value.exit_code == 3
    await host.expect(events.Paused)
    assert host.view.turn.due == "guess" and not host.view.round.guest.attempts
    database.execute("PRAGMA query_only = OFF")
    await sessions.finish(host, sessions.resume("eva"))


async def test_a_record_that_cannot_go_where_it_was_asked_goes_to_the_data_folder(
    sessions, tmp_path
):
    host, guest = await sessions.under_way(record=str(tmp_path / "usb" / "r.jsonl"))
    (tmp_path / "usb").rmdir()
    (tmp_path / "usb").write_text("now a file")
    await sessions.finish(host, guest)
    assert (await host.expect(events.Error)).code == "storage"
    assert str(tmp_path / "ana" / "records") in (await host.expect(events.MatchOver)).record


async def test_a_match_against_a_bot_resumes_and_is_listed_once(sessions):
    driver = factory.against(
        sessions.data_dir("ana"), sessions.options("ana", secret="4271"), Rules(), "easy"
    )
    first = sessions.seat(driver)
    await first.guess("0123")
    await first.expect(events.Answer, guesser="guest")
    driver.stop()
    await first.verdict()
    again = sessions.resume("ana", bot="medium")
    verdict = await again.verdict()
    assert (verdict.verdict, verdict.rounds[0].guest.attempts[0].guess) == ("verified", "0123")
    assert len(sessions.data_dir("ana").matches.recent()) == 1
    assert sessions.data_dir("ana").known_players.all() == []


@pytest.mark.slow
async def test_a_known_name_with_a_new_key_is_warned_of_until_it_is_accepted(sessions):
    async def warnings(who, name):
        host = await sessions.host(bot="medium")
        await sessions.join(host.address, who, name=name, bot="medium").verdict()
        await host.expect(events.MatchOver)
        return sum(isinstance(event, events.KeyChanged) for event in host.events)

    assert [
        await warnings(*guest)
        for guest in [("eva", "eva"), ("eva", "eva"), ("new", "Éva "), ("new", "eva")]
    ] == [0, 0, 1, 1]
    sessions.data_dir("ana").known_players.trust("EVA")
    assert [await warnings("new", "eva"), await warnings("eva", "eva")] == [0, 0]


def test_names_stay_text_in_sql(tmp_path):
    with closing(DataDir(tmp_path)) as data_dir:
        data_dir.known_players.played(Player("'); DROP TABLE players; --", "a" * 64), None)
        assert [known.name for known in data_dir.known_players.all()] == [
            "'); DROP TABLE players; --"
        ]
        with pytest.raises(InputError):
            data_dir.matches.find("*")


def test_the_key_and_the_database_are_for_their_owner_alone(tmp_path):
    with closing(DataDir(tmp_path)) as data_dir:
        assert data_dir.key.public == DataDir(tmp_path).key.public
        assert data_dir.connection.execute("PRAGMA synchronous").fetchone() == (2,)
        modes = {
            stat.S_IMODE(path.stat().st_mode)
            for path in [*tmp_path.glob("*.sqlite*"), tmp_path / "identity.key"]
        }
    assert modes == {0o600} or sys.platform == "win32"


async def test_terminals_that_start_together_get_one_key(tmp_path):
    keys = await asyncio.gather(
        *(asyncio.to_thread(lambda: DataDir(tmp_path).key.public) for _ in range(8))
    )
    assert len(set(keys)) == 1


def test_a_damaged_key_is_reported_and_kept(tmp_path):
    (tmp_path / "identity.key").write_bytes(b"\xffnot a key")
    with pytest.raises(StorageError, match="backup"):
        _ = DataDir(tmp_path).key
    assert (tmp_path / "identity.key").read_bytes() == b"\xffnot a key"


def test_a_newer_database_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "torosnet.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer torosnet"):
        DataDir(tmp_path).matches.recent()
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_reported(tmp_path):
    (tmp_path / "torosnet.sqlite").write_text("junk" * 100)
    with pytest.raises(StorageError, match=r"is damaged.*torosnet repair"):
        DataDir(tmp_path).matches.recent()


async def test_a_paused_guest_is_told_of_a_new_game_and_spends_no_try_at_its_code(sessions):
    host, guest = await sessions.under_way(code=True)
    host.driver.quit()
    await host.verdict()
    await sessions.host(code=True, port=int(host.address.partition(":")[2]))
    assert (await guest.expect(events.Error)).code == "unknown_match"
    assert guest.view.phase == "paused"


async def test_resuming_never_trades_a_match_for_another_whatever_the_host_is_called(sessions):
    host = await sessions.host(name="R2:0")
    guest = sessions.join(host.address)
    await guest.expect(events.NeedSecret)
    for player in (guest, host):
        player.driver.quit()
        await player.verdict()
    await sessions.host(name="R2:0", port=int(host.address.partition(":")[2]))
    assert await sessions.resume("eva").refusal() == "unknown_match"
    assert [held.match for held in sessions.data_dir("eva").matches.recent()] == [guest.view.match]


async def test_a_bare_resume_delivers_a_resignation_made_while_paused(sessions):
    host, guest = await sessions.under_way()
    guest.driver.quit()
    await guest.verdict()
    await host.expect(events.Paused)
    await host.seat.act(actions.Resign())
    await host.verdict()
    for player in (sessions.resume("ana"), sessions.resume("eva")):
        verdict = await player.verdict()
        assert (verdict.verdict, verdict.winner) == ("verified", "guest")


def test_a_shorter_copy_of_a_match_does_not_replace_a_longer(tmp_path):
    whole, start = fair(), Referee()
    record.read_into(start, [b"".join(whole.lines[:5]).decode()])
    (path := tmp_path / "r").write_bytes(whole.data)
    records.write(path, start)
    assert path.read_bytes() == whole.data


async def test_a_changed_key_is_accepted_from_the_seat(sessions):
    sessions.data_dir("ana").known_players.played(Player("eva", "a" * 64), None)
    host, guest = await sessions.under_way()
    assert host.view.key_changed and "trust" not in guest.view.actions
    await host.seat.act(actions.Trust())
    assert not host.view.key_changed and "trust" not in host.view.actions
    assert sessions.data_dir("ana").known_players.familiarity(host.view.players["guest"]) == "known"


@pytest.mark.parametrize(
    "action",
    [
        actions.Note(1, 1, "x"),
        actions.Note(True, 1.0, "no"),
        actions.Guess(1234),
        actions.Guess("1234", "1"),
        actions.Secret(4271),
        actions.Chat(None),
        actions.Chat("hola", "equipo"),
        actions.Propose(object()),
    ],
    ids=lambda action: action.name,
)
@pytest.mark.slow
async def test_an_action_with_wrong_fields_is_refused_and_costs_nothing(sessions, action):
    host, guest = await sessions.under_way()
    await guest.seat.act(action)
    assert (await guest.expect(events.Error)).code == "bad_command"
    guest.driver.quit()
    await guest.verdict()
    await sessions.finish(host, sessions.resume("eva"))


async def test_the_chat_and_the_phones_seats_are_kept_with_the_match(sessions):
    host = await sessions.host(secret="4271")
    host.session.keep_web_state(WebState(4272, {"captain": "early"}))
    guest = sessions.join(host.address, secret="9305")
    await guest.expect(events.YourTurn)
    await guest.seat.act(actions.Chat("hola"))
    await host.expect(events.Chat)
    await host.seat.act(actions.Chat("ssh", "team"))
    kept = WebState(4272, {"captain": "early", "teammate 1": "late"}, {"teammate 1": "{luis}"})
    host.session.keep_web_state(kept)
    for player in (host, guest):
        player.session.stop()
        await player.verdict()
    host = sessions.resume("ana")
    assert host.session.web_state == kept
    assert [(line.text, line.to) for line in host.view.chat] == [("hola", "all"), ("ssh", "team")]

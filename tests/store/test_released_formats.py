"""Data folders as each released format wrote them. Their keys were made for this test.

Formats 1 and 2 hold the same three matches between ana and eva: one played out, one resigned and
one open. In format 2, ana's folder also has Bea, who has beaten Luis at the same keyboard. Format 3
holds parties, which `test_released_parties.py` opens.
"""

import shutil

import pytest

import torosnet
from tests.support.peers import ROOT
from torosnet import actions, events
from torosnet.core import record
from torosnet.runtime import factory
from torosnet.store import preferences
from torosnet.store.local_players import usual_name
from torosnet.verifier.sources import stored_referee

pytestmark = pytest.mark.system


@pytest.fixture(params=["1", "2"])
def stored(request, sessions):
    shutil.copytree(
        ROOT / "tests" / "fixtures" / request.param, sessions.folder, dirs_exist_ok=True
    )
    return sessions


async def test_the_identity_the_players_and_every_match_open_whole(stored, monkeypatch):
    ana, eva = stored.data_dir("ana"), stored.data_dir("eva")
    monkeypatch.setenv("TOROSNET_HOME", str(ana.path))
    assert (usual_name(), preferences.recall("language")) == ("ana", "es")
    assert [(known.name, known.key, known.trusted) for known in ana.known_players.all()] == [
        ("eva", eva.key.public, True)
    ]
    matches = ana.matches_of(ana.local_players.first).recent()
    assert [held.verdict for held in matches] == ["unfinished", "verified", "verified"]
    for held in matches:
        kept = ana.records / f"{held.match[:16]}.jsonl"
        assert record.write(stored_referee(ana, held.match)) == kept.read_bytes()
        verdict = torosnet.verify(kept)
        assert (verdict.verdict, verdict.winner, verdict.rules) == (
            held.verdict,
            held.winner,
            held.rules,
        )


async def test_the_open_match_is_played_to_its_end(stored):
    host = stored.seat(factory.resume(stored.data_dir("ana"), stored.options("ana"), port=0))
    address = f"127.0.0.1:{(await host.expect(events.Listening)).port}"
    guest = stored.seat(
        factory.resume(stored.data_dir("eva"), stored.options("eva"), address=address)
    )
    assert (await guest.expect(events.YourTurn)).history == (torosnet.Attempt("1234", 1, 2),)
    assert guest.view.notes == (actions.Note(1, 1, "no"),)
    await stored.finish(host, guest)


async def test_the_other_players_keep_their_keys_and_their_results(sessions):
    shutil.copytree(ROOT / "tests" / "fixtures" / "2", sessions.folder, dirs_exist_ok=True)
    folder = sessions.data_dir("ana")
    people = {player.name: player for player in folder.local_players.people()}
    assert (people["Bea"].hidden, people["Luis"].hidden) == (False, True)
    rows = {row.key: row for row in folder.tallies.table()}
    bea = rows[folder.local_players.key_of(people["Bea"]).public]
    assert (len(rows), bea.name, bea.points, bea.mean_attempts) == (4, "Bea", 2, 1)
    assert [held.verdict for held in folder.matches_of(people["Luis"]).recent()] == ["verified"]

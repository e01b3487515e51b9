"""A class's bots run as on the pupil's own computer, and whoever handed something in has a row."""

import multiprocessing
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import torosnet
from tests.support.needs import needs_shell
from torosnet import Rules
from torosnet.modes.arena import entrants, saving
from torosnet.modes.arena.tournament import Tournament

pytestmark = pytest.mark.system

PLAYS = "def play(board):\n    return board.candidates[0]\n"


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def test_who_has_a_row_and_why(tmp_path):
    files = {
        "ana.py": f"import os, common\nWORDS = 'data/words.txt'\n{PLAYS}",
        "ana.pdf": "",
        "common.py": "",
        "data/words.txt": "",
        "notes.txt": "",
        ".git/hook.sh": "",
        "__MACOSX/ana.py": PLAYS,
        "Bea López_4711_assignsubmission_file_/tarea/mine.py": PLAYS,
        "Bea López_4711_assignsubmission_file_/tarea/test_mine.py": "from mine import play",
        "Bea López_4711_assignsubmission_file_/tarea/run.sh": "",
        "Bea López_4711_assignsubmission_file_/tarea/old/first.py": PLAYS,
        "cid/bot.py": PLAYS,
        "cid/draft.py": PLAYS,
        "dan/one.py": PLAYS,
        "dan/two.py": PLAYS,
        "eva.py": "def jugar(board): ...",
        "fer/README.md": "",
        "fer/src/fer.py": "def jugar(board): ...",
        "gil/gil.zip": "",
        "hugo.py.txt": PLAYS,
        "ines/.keep": "",
    }
    found = list(entrants.read(str(written(tmp_path / "class", files))))
    rows = {each.name: each for each in found if isinstance(each, entrants.ArenaBot)}
    playing = {
        name: each.bot.rpartition(".py")[0][-3:] for name, each in rows.items() if not each.error
    }
    assert playing == {"ana": "ana", "Bea López": "ine", "cid": "bot"}
    reasons = {
        "ana.pdf": "ana.pdf is neither",
        "dan": "Its folder has several bots: one.py, two.py.",
        "eva": "eva.py has no function play.",
        "fer": "fer.py has no function play.",
        "gil": "gil.zip is an archive.",
        "hugo": "hugo.py.txt is neither",
        "ines": "Its folder is empty",
    }
    assert rows.keys() == {*playing, *reasons}
    assert {name: str(rows[name].error)[: len(said)] for name, said in reasons.items()} == reasons
    assert len(found) - len(rows) == len([".git", "common.py", "data", "notes.txt"])


AT_HOME = """
import asyncio, multiprocessing, pickle
from dataclasses import dataclass

@dataclass
class Choice:
    place: int

def same(choice):
    return choice

if __name__ == "__main__":
    with open("choice.pickle", "wb") as file:
        pickle.dump(Choice(0), file)

async def play(board):
    await asyncio.sleep(0)
    with open("choice.pickle", "rb") as file:
        choice = pickle.load(file)
    if not board.history:
        with multiprocessing.get_context(METHOD).Pool(1) as pool:
            (choice,) = pool.map(same, [choice])
    assert isinstance(choice, Choice)
    return board.candidates[choice.place]
"""


@pytest.mark.slow
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_bot_has_its_files_its_pickles_and_its_processes(tmp_path, monkeypatch, method):
    # The second name cannot be imported, and the third is a standard module's.
    files = ["ana/bot.py", "bea/my bot.v2.py", "cid/this.py"]
    folder = written(tmp_path / "class", dict.fromkeys(files, f"METHOD = {method!r}{AT_HOME}"))
    for file in files:
        subprocess.run([sys.executable, folder / file], cwd=(folder / file).parent, check=True)
    monkeypatch.chdir(tmp_path)
    rows = torosnet.arena("class", rules=Rules(3), rounds=1, move_time=60)
    assert [(row.name, row.first_fault, row.uncracked) for row in rows] == [
        (name, None, 0) for name in ("ana", "bea", "cid")
    ]


@needs_shell
def test_a_script_runs_in_its_own_folder(tmp_path):
    files = {"bot.sh": "while read -r _; do cat guess.json; done"}
    files["guess.json"] = '{"do":"guess","guess":"4271"}\n'
    assert torosnet.bot(written(tmp_path / "ana", files) / "bot.sh")(torosnet.Board()) == "4271"


def test_large_records_are_announced_and_those_that_cannot_fit_are_refused(tmp_path, monkeypatch):
    def tournament(bots):
        return Tournament([entrants.ArenaBot("easy", "easy")] * bots, Rules())

    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=20 * 10**9))
    assert saving.check_room(tournament(5), tmp_path) is None
    assert "about 9900 MB" in str(saving.check_room(tournament(100), tmp_path))
    with pytest.raises(torosnet.InputError, match="has 20000 MB free"):
        torosnet.arena(["easy"] * 150, records=tmp_path / "records")


@pytest.mark.slow
def test_the_size_of_the_records_is_near_its_estimate(tmp_path):
    torosnet.arena("medium", "hard", rounds=20, seed=1, records=tmp_path / "records")
    size = sum(each.stat().st_size for each in (tmp_path / "records").iterdir())
    assert size == pytest.approx(20 * saving._BYTES_A_ROUND, rel=0.25)

"""`party` and `enter`, as real processes."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import torosnet
from tests.support.lan import needs_root
from tests.support.parties import address_of, checked_table, open_party
from tests.support.peers import LOOPBACK, ROOT, Peer
from tests.support.windows import skip_if_wine_still_holds
from torosnet.party.organiser import MAX_IN_A_LEAGUE


def enter(peers, opened, who, *flags):
    return peers.start(who, "enter", address_of(opened), *flags)


def two_in_mid_match(peers, *flags):
    """Ana hosts with 4271, and Eva has 9305. Both have made one attempt."""
    party, opened = open_party(peers, "--players", 2, *flags)
    ana = enter(peers, opened, "ana", "--secret", "4271")
    party.expect("entered")
    eva = enter(peers, opened, "eva", "--secret", "9305")
    for peer in (eva, ana):
        peer.expect("your_turn")
        peer.guess("1234")
    eva.expect("your_turn", attempt=2)
    return party, opened, ana, eva


def test_a_league_of_programs_ends_with_a_table_that_anyone_can_check(peers, tmp_path):
    folder = tmp_path / "liga"
    flags = ("--add-bot", "easy", "--add-bot", "easy", "--players", 4, "--record", f"{folder}/")
    party, opened = open_party(peers, *flags)
    entrants = [enter(peers, opened, who, "--bot", "medium") for who in ("ana", "eva")]
    table = party.expect("party_over")["standings"]
    assert [peer.finish() for peer in (party, *entrants)] == [0, 0, 0]
    assert sorted(row["name"] for row in table) == ["ana", "easy", "easy 2", "eva"]
    assert [row["played"] for row in table] == [3] * 4
    assert checked_table(peers, folder) == table
    assert [len(peer.named("match_over")) for peer in entrants] == [3, 3]
    records = [result["record"] for result in party.named("result")]
    assert {torosnet.verify(record).verdict for record in records} == {"verified"}
    offers = [json.loads(Path(each).read_bytes().splitlines()[0])["body"] for each in records]
    assert sorted(offer["ext"]["pairing"] for offer in offers) == [1, 2, 3, 4, 5, 6]


@pytest.mark.slow
def test_swiss_rounds_give_a_bye_that_is_shown_as_the_organisers_word(peers):
    party, opened = open_party(peers, *("--add-bot", "easy") * 5, "--players", 5, "--matches", 3)
    table = party.expect("party_over")["standings"]
    assert len({bye["key"] for bye in party.named("bye")}) == 3
    assert sum(row["points"] for row in table) == 3 * 3 * 2
    assert checked_table(peers, opened["folder"]) == table
    assert "organiser's word" in peers.run("checker", "standings", opened["folder"]).stdout


@pytest.mark.slow
@pytest.mark.system
def test_a_killed_party_and_a_killed_player_go_on_where_they_were(peers):
    party, opened, ana, eva = two_in_mid_match(peers)
    party.kill()
    eva.expect("paused")
    skip_if_wine_still_holds(opened["port"])
    party, again = open_party(peers)
    assert again == opened | {"resumed": True}
    eva.guess("5678")
    ana.expect("your_turn", attempt=2)
    ana.kill()
    ana = enter(peers, opened, "ana")
    assert [each["guess"] for each in ana.expect("your_turn")["history"]] == ["1234"]
    ana.guess("9305")
    eva.send("give_up")
    assert [row["name"] for row in party.expect("party_over")["standings"]] == ["ana", "eva"]
    assert [peer.finish() for peer in (party, ana, eva)] == [0, 0, 0]
    assert party.named("entered") == party.named("paired") == []
    assert Path(party.named("result")[0]["record"]).read_bytes() == ana.record == eva.record
    # The next is a new party, at the same address.
    _, fresh = open_party(peers)
    assert (fresh["resumed"], fresh["url"]) == (False, opened["url"])


def test_the_organiser_renames_and_awards_a_walkover(peers):
    party, opened, ana, eva = two_in_mid_match(peers)
    party.send("walkover", player="nobody")
    party.expect("error", code="unknown_player")
    party.write("{")
    party.expect("error", code="bad_json")
    party.send("rename", player="EVA", name="Evita")
    party.send("walkover", player="evita")
    result = party.expect("result")
    assert (result["winner"], result["walkover"]) == ("guest", True)
    table = party.expect("party_over")["standings"]
    rows = [(row["name"], row["points"], row["wins"], row["losses"]) for row in table]
    assert (rows, table[0]["awarded"]) == ([("Evita", 2, 1, 0), ("ana", 0, 0, 1)], 2)
    assert [peer.finish() for peer in (party, ana, eva)] == [0, 0, 0]
    assert ana.named("error")[0]["code"] == "walkover"
    assert checked_table(peers, opened["folder"]) == table


def test_the_organiser_can_name_each_of_two_players_whose_names_differ_by_a_space(peers):
    party, _ = open_party(peers, "--add-bot", "Ana Luz=easy", "--add-bot", "AnaLuz=hard")
    for name in ("AnaLuz", "Ana Luz"):
        party.send("head_start", player=name, attempts=1)
    party.send("quit")
    party.finish()
    assert [each["name"] for each in party.named("head_start")] == ["AnaLuz", "Ana Luz"]


def test_a_removed_player_cannot_come_back(peers):
    party, opened = open_party(peers)
    ana = enter(peers, opened, "ana")
    party.expect("entered")
    party.send("remove", player="ana")
    assert ana.finish() == 5
    again = enter(peers, opened, "ana")
    assert (again.expect("error")["code"], again.finish()) == ("removed", 5)


def test_a_player_takes_a_break_and_leaves_between_matches(peers):
    party, opened = open_party(peers)
    ana = enter(peers, opened, "ana")
    party.expect("entered")
    for do, status in (("away", "away"), ("back", "in"), ("quit", "left")):
        ana.send(do)
        assert party.expect("player_changed")["status"] == status
    assert ana.finish() == 3
    party.send("start")
    party.expect("error", code="too_few")
    party.send("quit")
    assert party.finish() == 3


LIAR = """
import sys
from torosnet.cli import main, run_match
from torosnet.core.rules import score
honest = run_match.options_in
lie = lambda secret, guess: score(secret[::-1], guess)
run_match.options_in = lambda flags: run_match.replace(honest(flags), scorer=lie)
main.main()
"""


def test_a_liar_loses_and_is_named(peers):
    party, opened = open_party(peers, "--players", 2, "--add-bot", "hard")
    call = ("enter", address_of(opened), "--json", "--name", "Pinocho", "--bot", "hard", *LOOPBACK)
    liar = Peer([sys.executable, "-c", LIAR, *call], peers.folder / "liar")
    try:
        result = party.expect("result")
        table = party.expect("party_over")["standings"]
    finally:
        liar.close()
    assert result["players"][result["cheater"]]["name"] == "Pinocho"
    assert [(row["points"], row["cheated"]) for row in table] == [(2, 0), (0, 1)]
    assert checked_table(peers, opened["folder"]) == table


@pytest.mark.slow
def test_no_other_match_or_edited_line_changes_the_table(peers, tmp_path):
    folders = []
    for _ in range(2):
        party, opened = open_party(peers, *("--add-bot", "easy") * 2, "--players", 2)
        table = party.expect("party_over")["standings"]
        assert party.finish() == 0
        folders.append(Path(opened["folder"]))
    (stranger,), (own,) = (list(folder.glob("*.jsonl")) for folder in folders)
    shutil.copy(stranger, folders[1])
    assert checked_table(peers, folders[1]) == table
    log = folders[1] / "party.log"
    log.write_text(log.read_text(), encoding="utf-16", newline="\r\n")
    assert checked_table(peers, folders[1]) == table
    shutil.copy(stranger, own)
    assert (
        "missing or damaged" in peers.run("checker", "standings", folders[1]).stdout.split("\n")[0]
    )
    for each in (own, folders[1] / stranger.name):
        each.unlink()
    assert checked_table(peers, folders[1]) == []
    log = folders[0] / "party.log"
    log.write_text(log.read_text().replace("easy 2", "easy 3"))
    assert "damaged at line 3" in peers.run("checker", "standings", folders[0]).stdout


def test_a_damaged_log_is_put_back_and_the_party_goes_on(peers):
    party, opened, ana, eva = two_in_mid_match(peers)
    party.kill()
    log = Path(opened["folder"]) / "party.log"
    log.write_bytes((whole := log.read_bytes())[:-40] + b"?\n")
    party, _ = open_party(peers)
    party.expect("error", code="party_restored")
    assert log.read_bytes() == whole
    eva.guess("4271")
    ana.send("give_up")
    assert party.expect("result")["winner"] == "guest"


def test_what_cannot_be_done_is_said(peers):
    party, opened = open_party(peers, "--digits", 5, "--code")
    host = peers.host()

    def refusal(who, *call):
        done = peers.run(who, *call, *LOOPBACK)
        assert done.returncode in (2, 5)
        return done.stderr

    assert "torosnet enter" in refusal("eva", "join", address_of(opened))
    assert "torosnet join" in refusal("eva", "enter", host.address)
    assert "--code" in refusal("eva", "enter", address_of(opened))
    assert "another window" in refusal("casa", "party")
    assert "no bot" in refusal("other", "party", "--add-bot", "genius")
    assert "64" in refusal("other", "party", *("--add-bot", "easy") * (MAX_IN_A_LEAGUE + 1))
    enter(peers, opened, "eva", "--code", opened["code"])
    party.expect("entered")
    party.kill()
    assert "--new" in refusal("casa", "party", "--digits", 3)


def test_plain_lines_run_a_party_in_spanish(peers):
    bots = ("--add-bot", "easy", "--add-bot", f"{ROOT / 'examples' / 'strategy.py'}:freshest")
    typed = "/ayuda\nhola\n/renombrar bot fácil = Paco\n/tabla\n/empezar\n"
    done = peers.run("casa", "party", "--lang", "es", "--port", 0, *bots, *LOOPBACK, input=typed)
    assert done.returncode == 0
    for said in (
        "Para la tele",
        "Ese comando no existe",
        "Paco juega contra strategy",
        "torosnet standings",
    ):
        assert said in done.stdout


@pytest.mark.slow
def test_the_clock_spends_an_attempt_and_the_round_goes_on(peers):
    ana, eva = peers.pair(["--clock", 1, "--secret", "4271"], ["--secret", "9305"])
    eva.guess("1234")
    ana.guess("5678")
    history = eva.expect("your_turn", attempt=3)["history"]
    assert [each["guess"] for each in history] == ["1234", "1234"]
    assert "an attempt was spent" in eva.named("error")[0]["message"]
    eva.send("resign")
    assert (eva.finish(), ana.finish()) == (0, 0)
    assert json.loads(ana.record.splitlines()[0])["body"]["ext"]["clock"] == 1


@needs_root
def test_a_party_is_found_with_no_address_and_is_no_game_to_join(peers, lan):
    party, _ = open_party(peers, "--players", 2, "--add-bot", "easy", on=lan.on(1))
    assert peers.run("eva", "list", "--json", on=lan.on(2)).stdout.strip() == "[]"
    assert "a party" in peers.run("eva", "list", on=lan.on(2)).stdout
    peers.start("eva", "join", on=lan.on(2)).expect("error", code="party")
    assert peers.start("ana", "enter", "--bot", "easy", on=lan.on(3)).finish() == 0
    assert party.finish() == 0


@pytest.mark.slow
def test_a_bad_bot_in_a_folder_is_named_and_costs_only_itself(peers, tmp_path):
    (bots := tmp_path / "class").mkdir()
    (bots / "ana.py").write_text("def play(board):\n    return board.candidates[0]\n")
    (bots / "eva.py").write_text("def play(board):\n    return None\n")
    (bots / "leo.py").write_text("def play(board)\n")
    done = peers.run("casa", "party", "--port", 0, "--players", 2, "--add-bot", bots, *LOOPBACK)
    assert (done.returncode, "leo did not load." in done.stderr) == (0, True)
    assert "eva: The bot guessed None" in done.stdout
    assert "ana wins the party!" in done.stdout


def test_a_head_start_lasts_into_the_next_party(peers):
    party, _ = open_party(peers, "--add-bot", "ana=easy", "--add-bot", "eva=easy")
    party.send("head_start", player="eva", attempts=2)
    party.send("start")
    for _ in range(2):
        table = party.expect("party_over")["standings"]
        assert {row["name"]: row.get("head_starts") for row in table} == {"ana": None, "eva": 1}
        party.send("again")


@pytest.mark.slow
def test_a_party_that_is_restored_from_a_backup_gets_the_finished_match_again(peers, tmp_path):
    party, opened, ana, eva = two_in_mid_match(peers)
    enter(peers, opened, "leo")
    party.expect("entered", name="leo")
    backup = shutil.copytree(party.home, tmp_path / "backup")
    eva.guess("4271")
    ana.send("give_up")
    result = party.expect("result")
    party.expect("paired", pairing=2)
    party.kill()
    shutil.rmtree(party.home)
    shutil.copytree(backup, party.home)
    party, _ = open_party(peers)
    assert party.expect("result") == result


def test_a_computer_that_has_lost_its_match_is_told_so(peers):
    _party, opened, ana, _eva = two_in_mid_match(peers)
    ana.kill()
    for path in ana.home.glob("torosnet.sqlite*"):
        path.unlink()
    assert "lost its side" in enter(peers, opened, "ana").expect("error")["message"]

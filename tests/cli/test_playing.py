"""Real processes, on loopback."""

import json
import secrets
import signal

import pytest

from tests.support.peers import LOOPBACK
from tests.support.windows import posix_only

GUESSES = ["1234", "5678", "9012", "9087", "4271"]
BOT = ("--bot", "medium")


@pytest.mark.system
def test_a_guest_finds_its_host_by_mdns_and_a_third_installation_verifies(peers, tmp_path):
    name = secrets.token_hex(4)
    ana = peers.start(name, "host", "--port", 0, "--secret", "4271", *BOT)
    port = ana.expect("listening")["port"]
    listed = json.loads(peers.run("sol", "list", "--json", *LOOPBACK).stdout)
    (game,) = (game for game in listed if game["name"] == name)
    assert (game["addresses"], game["port"], game["state"], game["rules"]["digits"]) == (
        ["127.0.0.1"],
        port,
        "waiting",
        4,
    )

    eva = peers.start("eva", "join", name, "--record", tmp_path / "games" / "r.jsonl")
    eva.send("secret", secret="9305")
    eva.guess(*GUESSES)
    eva.process.stdin.close()
    assert (ana.finish(), eva.finish()) == (0, 0)
    answers = [(e["bulls"], e["cows"]) for e in eva.named("answer") if e["guesser"] == "guest"]
    assert answers == [(1, 2), (1, 0), (0, 2), (0, 1), (4, 0)]
    assert ana.record == eva.record
    assert peers.run("sol", "verify", tmp_path / "games" / "r.jsonl").returncode == 0
    assert not (tmp_path / "sol").exists()


def test_a_bad_line_gets_an_error_and_the_question_again(peers):
    _, eva = peers.pair(host=("--secret", "4271", *BOT), guest=("--secret", "9305"))
    question = eva.expect("your_turn")
    for line, code in [
        (b"{nope", "bad_json"),
        (b"\xff\xfe\x00", "bad_json"),
        (b"[" * 50_000, "bad_json"),
        (b"x" * 200_000, "too_long"),
        (b"[1]", "unknown_command"),
        (b'{"do":["dance"]}', "unknown_command"),
        (b'{"do":"guess","guess":1234}', "bad_command"),
        (b'{"do":"guess","guess":"1111"}', "repeated_digit"),
        (b'{"do":"rematch"}', "not_now"),
    ]:
        eva.write(line)
        assert eva.expect("error")["code"] == code
        assert eva.expect("your_turn") == question
    eva.write('\n{"do":"guess","guess":"４２ ７１","mood":"sure"}\r')
    assert eva.expect("answer")["attempt"] == 1
    assert eva.finish() == 0


@pytest.mark.slow
@pytest.mark.system
def test_input_that_ends_leaves_the_match_resumable_and_a_kill_loses_nothing(peers, tmp_path):
    ana, eva = peers.pair(
        host=("--secret", "4271"), guest=("--secret", "9305", "--record", tmp_path / "r")
    )
    eva.guess("1234")
    ana.guess("1234")
    eva.process.stdin.close()
    assert (eva.finish(), eva.outcome["owes"], eva.outcome["resumable"]) == (
        3,
        {"guest": "guess"},
        True,
    )
    assert ana.expect("paused")["reason"] == "stopped"
    assert "another window" in peers.run("ana", "resume", *LOOPBACK).stderr
    ana.kill()

    (held,) = json.loads(peers.run("ana", "history", "--json").stdout)
    assert (held["opponent"]["name"], held["verdict"], held["resumable"]) == (
        "eva",
        "unfinished",
        True,
    )
    eva, ana = peers.start("eva", "resume"), peers.start("ana", "resume", held["match"][:6], *BOT)
    assert eva.expect("your_turn")["history"] == [{"guess": "1234", "bulls": 1, "cows": 2}]
    eva.guess("4271")
    assert (ana.finish(), eva.finish()) == (0, 0)
    assert peers.run("ana", "export", "last").stdout.encode() == (tmp_path / "r").read_bytes()
    shown = json.loads(peers.run("ana", "verify", "last", "--json").stdout)
    assert (shown["verdict"], shown["players"]["guest"]["known"]) == ("verified", True)


def test_the_winner_leaves_when_a_sore_loser_walks_off(peers):
    ana, eva = peers.pair(host=("--secret", "4271"), guest=("--secret", "9305"))
    eva.guess("4271")
    ana.guess("1234")
    eva.expect("answer", guesser="host")
    ana.kill()
    eva.kill()
    left = peers.run("eva", "leave")
    assert left.returncode == 3
    assert "eva wins, because ana cannot catch up" in left.stdout
    assert "eva beat ana." in peers.run("eva", "history").stdout


@posix_only("Windows has no POSIX signals")
@pytest.mark.system
def test_a_signal_ends_a_wait_and_leaves_a_match_resumable(peers):
    waiting = peers.host(who="sol")
    ana, eva = peers.pair()
    waiting.expect("listening")
    waiting.process.send_signal(signal.SIGINT)
    for peer, number in ((ana, signal.SIGTERM), (eva, signal.SIGHUP)):
        peer.expect("need_secret")
        peer.process.send_signal(number)
    assert [peer.finish() for peer in (waiting, ana, eva)] == [130, 3, 3]
    assert waiting.stderr == ana.stderr == eva.stderr == ""


@posix_only("Windows has no POSIX signals")
def test_a_standing_host_stops_cleanly(peers, tmp_path):
    casa = peers.host("--forever", "--record", tmp_path / "class", *BOT)
    assert peers.start("eva", "join", casa.address, *BOT).finish() == 0
    peers.start("bea", "join", casa.address).expect("need_secret")
    casa.process.terminate()
    assert casa.finish() == 0
    assert [event["verdict"] for event in casa.named("match_over")] == ["verified", "unfinished"]
    assert len(list((tmp_path / "class").iterdir())) == 2


def test_plain_lines_play_a_match_and_keep_a_peers_text_as_text(peers):
    ana = peers.host("--secret", "4271", "--name", "\x1b[2J\u202e[/]{x}", *BOT)
    ana.send("chat", text="\x1b]0;hola\x07\nadiós")
    typed = "1123\n9305\n/bailar\n12\n12 34\n/decir buenas\n4271\n"
    env = {"PYTHONIOENCODING": "cp437"}
    done = peers.run(
        "eva",
        "join",
        ana.address,
        "--lang",
        "es",
        *LOOPBACK,
        input=typed,
        env=env,
        errors="replace",
    )
    assert done.returncode == 0
    for said in (
        "cifra repetida",
        "Escribe 4 cifras, no 2.",
        "1   1234   1T2V",
        "?[2J?[/]{x} dice: ?]0;hola? adi",
    ):
        assert said in done.stdout
    assert "\x1b" not in done.stdout and "\x07" not in done.stdout
    assert ana.expect("chat", side="guest")["text"] == "buenas"


def test_a_secret_that_does_not_fit_the_hosts_rules_is_refused_before_accepting(peers):
    ana, eva = peers.pair(host=("--digits", 5), guest=("--secret", "1234"))
    assert (eva.finish(), eva.named("error")[0]["code"]) == (2, "wrong_length")
    assert peers.start("bea", "join", ana.address).expect("match_started")["rules"]["digits"] == 5


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["host", "--digits", "9"], 2, "from 3 to 6"),
        (["host", "--secret", "1123"], 2, "repeated"),
        (["host", "--name", "x" * 41], 2, "1 to 40"),
        (["host", "--forever"], 2, "needs --bot"),
        (["host", "--move-time", "nan"], 2, "seconds above 0"),
        (["host", "--record", f"{__file__}/r.jsonl"], 2, "may write there"),
        (["host", "--record", "\udcff.jsonl"], 2, "Cannot use"),
        (["join", "--bot", "genius"], 2, "no bot"),
        (["join", "127.0.0.1:1", "--wait", "0,3"], 5, "torosnet doctor"),
        (["resume", "abc"], 2, "torosnet history"),
    ],
    ids=lambda value: " ".join(value)[:20] if isinstance(value, list) else "",
)
def test_a_wrong_call_says_what_to_do(peers, arguments, status, advice):
    done = peers.run("ana", *arguments, *LOOPBACK)
    assert (done.returncode, advice in done.stderr) == (status, True), done.stderr


def test_the_demo_plays_fair_and_catches_a_liar_and_leaves_nothing_behind(peers, tmp_path):
    done = peers.run("ana", "demo")
    assert done.returncode == 0
    assert done.stdout.index("scoring is verified") < done.stdout.index("eva cheated, so ana wins.")
    assert not (tmp_path / "ana").exists()


@pytest.mark.system
def test_a_tilde_that_names_no_user_is_part_of_the_files_name(peers, tmp_path):
    call = ("play", "--bot", "medium", "--record", "~partidas/a.jsonl", *LOOPBACK)
    assert peers.run("ana", *call, cwd=tmp_path).returncode == 0
    assert (tmp_path / "~partidas" / "a.jsonl").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\r\n", "\r\r\n"])
@pytest.mark.slow
@pytest.mark.system
def test_piped_lines_are_read_however_they_were_saved(peers, tmp_path, encoding, end):
    (moves := tmp_path / "moves").write_bytes(f"9305{end}1234{end}/resign".encode(encoding))
    with moves.open() as piped:
        done = peers.run("ana", "play", "--name", "ana", *LOOPBACK, input=None, stdin=piped)
    assert (done.returncode, "ana, attempt 1: 1234" in done.stdout) == (0, True)
    assert "Type" not in done.stdout


def test_a_time_limit_that_runs_out_at_once_still_saves_each_entry_in_its_place(peers):
    ana = peers.start("ana", "play", "--secret", "1234", "--move-time", "1e-20")
    assert (ana.finish(), ana.outcome["winner"]) == (0, "host")


def test_of_several_games_a_person_picks_one_and_a_program_is_refused(peers):
    name = secrets.token_hex(4)
    for digits in (3, 6):
        host = peers.start(f"host{digits}", "host", "--port", 0, "--name", name, "--digits", digits)
        host.expect("listening")
    join = ("eva", "join", name, *LOOPBACK)
    refused, unanswered = peers.run(*join, "--json"), peers.run(*join)
    assert (refused.returncode, unanswered.returncode) == (5, 5)
    assert "Which one?" not in refused.stdout and "Which one?" in unanswered.stdout

    asking, playing = peers.run(*join, input="9\n2\n").stdout.rsplit("Which one?", 1)
    assert asking.count("Which one?") == 1
    (second,) = (line for line in asking.splitlines() if line.startswith("   2"))
    assert ("3 digits" if "3 digits" in second else "6 digits") in playing

"""What the last release documents still works: its examples, names, flags and JSON lines."""

import json
import shutil
import sys

import jsonschema
import pytest

from tests.support.needs import needs_node, needs_shell
from tests.support.peers import LOOPBACK

pytestmark = pytest.mark.slow

# These fields differ from one match to the next, or are sentences for people.
VARYING = {"port", "match", "key", "record", "message", "template", "details"}


@pytest.fixture
def examples(old):
    """All but cheater.py, which uses private modules."""
    return old.source / "examples"


@pytest.fixture
def ana(new):
    return new.host("--bot", "medium", "--secret", "4271")


def keeps(new, old):
    """Whether a JSON value holds all that the old one did. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and (key in VARYING or keeps(new[key], old[key])) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old


def scripted_match(release, who):
    """The lines that each side prints in a match with a bad guess, a note, a peek and a give-up."""
    host = release.start(who, "host", "--port", 0, "--no-advertise", "--digits", 3, "--name", "ana")
    guest = release.start(f"{who}'s guest", "join", host.address, "--name", "eva")
    for peer, secret in ((host, "427"), (guest, "930")):
        peer.expect("need_secret")
        peer.send("secret", secret=secret)
    guest.expect("your_turn")
    for do, fields, reply in (
        ("guess", {"guess": "112"}, "error"),
        ("note", {"digit": 7, "place": 1, "mark": "no"}, "notes"),
        ("peek", {}, "secret"),
        ("chat", {"text": "hola"}, "chat"),
        ("guess", {"guess": "427", "attempt": 1}, "answer"),
    ):
        guest.send(do, **fields)
        guest.expect(reply)
    host.send("give_up")
    assert (host.finish(), guest.finish()) == (0, 0)
    return host.events + guest.events


def test_the_json_lines_only_gain_fields_and_events(old, new):
    before, now = scripted_match(old, "old"), scripted_match(new, "new")
    known = {line["event"] for line in before}
    now = [line for line in now if line["event"] in known]
    schema = json.loads((old.source / "docs" / "lines.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    for new_line, old_line in zip(now, before, strict=True):
        validator.validate(new_line)
        assert keeps(new_line, old_line), (new_line, old_line)


def test_the_json_reports_only_gain_fields(old, new, tmp_path):
    shutil.copytree(old.source / "tests" / "fixtures" / "1" / "ana", tmp_path / "ana")
    record = tmp_path / "ana" / "records" / "ea3a85ce62513694.jsonl"
    commands = (["history"], ["whoami"], ["verify", record])
    # The old release goes first, since it cannot read a folder that the new one has written to.
    for command, before in [(command, old.json("ana", *command)) for command in commands]:
        now = new.json("ana", *command)
        assert before and keeps(now, before), (now, before)


def test_no_documented_flag_or_name_is_lost(old, new):
    lister = new.source / "tests" / "project" / "test_surface.py"
    before, now = (
        set(release.run("ana", sys.executable, lister).stdout.splitlines())
        for release in (old, new)
    )
    assert "$ torosnet host --port VALUE" in before
    assert before - now == set()


@pytest.mark.parametrize(
    "bot", ["{}/strategy.py:freshest", pytest.param("exec:node '{}/bot.mjs'", marks=needs_node)]
)
def test_the_example_bots(new, examples, ana, bot):
    eva = new.start("eva", "join", ana.address, "--bot", bot.format(examples))
    assert eva.finish() == 0
    assert eva.named("round_over")[0]["attempts"]["guest"]


def test_the_async_peer_and_the_check_of_its_record(new, examples, ana):
    done = new.run("eva", sys.executable, examples / "async_peer.py", ana.address, *LOOPBACK)
    assert (done.returncode, "guest 4271 4T0V" in done.stdout) == (0, True), done.stderr
    assert (ana.expect("chat")["text"], ana.finish()) == ("¡Suerte!", 0)
    done = new.run("sol", sys.executable, examples / "check_folder.py", ana.home / "records")
    assert (done.returncode, done.stdout) == (0, "{'verified': 1}\n")


@needs_shell
def test_the_piped_game(new, examples, ana):
    assert new.run("eva", "sh", examples / "piped.sh", ana.address, *LOOPBACK).returncode == 0
    assert ana.expect("round_over")["attempts"]["guest"] == 5

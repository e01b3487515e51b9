"""Names and chat as they were typed, and terminals that understand no escape codes."""

import pytest

from tests.support.peers import PATIENCE, TOROSNET
from tests.support.terminal import Terminal
from tests.support.texts import AS_TYPED
from torosnet.core.verdict import Player
from torosnet.engine.team import Team
from torosnet.ui.present.i18n import as_text

pytestmark = pytest.mark.system


def test_plain_lines_show_names_and_chat_as_typed(peers):
    text = "".join(AS_TYPED.values())
    eva = peers.host("--name", text, "--secret", "9087")
    with Terminal("join", eva.address, "--plain", "--name", "ana", COLUMNS="200") as ana:
        ana.expect(f"{text} against ana.")
        eva.send("chat", text=f"{text}\u202e\x1b[2J")
        ana.expect(f"{text} says: {text}\ufffd\ufffd[2J")


@pytest.mark.parametrize(
    "unsafe", "\0\a\b\x1b\x7f\x9b\u202a\u202d\u202e\u2066\u2069\udc80\U000e0041", ids=ascii
)
def test_controls_overrides_and_hidden_tags_are_disarmed(unsafe):
    assert as_text(f"a{unsafe}b") == "a\ufffdb"


def test_line_breaks_become_spaces_and_direction_marks_are_dropped():
    assert as_text("a\nb\rc\u2028d\x85e\u200f") == "a b c d e"


@pytest.mark.parametrize("name", ["ana", "x" * 40, "x" * 38 + " 2", "x" * 38 + " 3"])
def test_three_teammates_with_one_name_get_three_names(name):
    team = Team(name, 3)
    team.add(Player(name, "one key"))
    team.add(Player(name, "another key"))
    assert len(set(team.names)) == 3 and max(map(len, team.names)) <= 40


@pytest.mark.parametrize("term", ["dumb", "unknown", "", "no-such-terminal"])
@pytest.mark.slow
def test_a_dumb_terminal_gets_plain_lines(term):
    with Terminal("play", "--name", "ana", "--web", TERM=term) as terminal:
        terminal.expect("(Enter draws one):", then="\n")
        terminal.expect("Attempt 1:", then="/resign\n")
        terminal.expect("Play again?")
        assert b"\x1b" not in terminal.shown


def test_without_a_terminal_type_the_commands_are_listed_instead_of_the_menu():
    with Terminal(program=("env", "-u", "TERM", *TOROSNET)) as terminal:
        terminal.expect("Start here:")
        assert (terminal.process.wait(PATIENCE), b"\x1b" in terminal.shown) == (0, False)


@pytest.mark.parametrize("term", ["xterm-of-the-future", "linux"])
@pytest.mark.slow
def test_other_terminals_get_the_full_screen(term):
    with Terminal("play", "--name", "ana", TERM=term) as terminal:
        terminal.expect("\x1b[?1049h")

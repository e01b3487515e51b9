"""The docs stay true: their links lead somewhere, and their commands and code run."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import click
import pytest

from tests.support.lan import needs_root
from tests.support.needs import needs_node, needs_shell
from tests.support.peers import PATIENCE, ROOT, TOROSNET
from torosnet.cli.group import torosnet as command_line

PAGES = {
    path: path.read_text("utf-8") for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
TEXT = "\n".join(PAGES.values())
PYTHON = [dedent(code) for code in re.findall(r"```python\n(.*?) *```", TEXT, re.DOTALL)]
TRANSCRIPTS = re.findall(r"^\$ torosnet (.*)\n((?:[^\n`].*\n)+)", TEXT, re.MULTILINE)
SHELL = "".join(re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL))
SHOWN = re.findall(r"^ *(?:torosnet|\./run) ([^#\n]*)", SHELL, re.MULTILINE)
SHOWN += re.findall(r"`torosnet ([^`]+)`", TEXT)
# Those with a placeholder in capitals are patterns, not commands.
COMMANDS = sorted({line.strip() for line in SHOWN if not re.search("[A-Z]{3}", line)})
# These wait for someone, so they get a Ctrl-C once they have printed something.
WAITS = re.compile(
    r"host|party|enter|resume|join --team-size|(team|watch)( \S+)?( --.*)?$|.*(phone|--web)"
)
# The first pattern that fits a command gives its exit status. With none, it is 0.
STATUSES = {
    r"host .*--forever": 0,
    r"party|enter": 3,
    # The docs' code and team are made up.
    r"join --code|team \S+ \d": 5,
    r"host|join --team-size|team|watch": 130,
    r"(join|play) .*--bot": 0,
    # With nothing on standard input, a match is left unfinished.
    r"(join|play|paper|practice|resume|leave)\b": 3,
}
# The commands that remake a file of the repository. The other lengths of tree take minutes.
GENERATORS = [
    command.replace("[DIGITS...]", "3")
    for command in re.findall(r"`python ((?:scripts/|-m scripts\.|-m tests\.)[^`]+)`", TEXT)
]
# That of mutations needs a package that the tests do not install.
BENCHMARKS = sorted(set(re.findall(r"`python (?:-m )?benchmarks[./](\w+)", TEXT)) - {"mutation"})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


def test_the_page_for_players_has_the_same_parts_in_both_languages():
    def parts(name):
        text = PAGES[ROOT / "docs" / name]
        return re.findall(r"^(?:#+|\||\d\.|!)|torosnet [^`\n]+", text, re.MULTILINE)

    assert "torosnet practice" in parts("playing.md")
    assert parts("guia.md") == parts("playing.md")


@pytest.mark.parametrize(
    ("command", "shown"), TRANSCRIPTS, ids=[command for command, _ in TRANSCRIPTS]
)
@pytest.mark.slow
def test_a_transcript_is_what_the_command_prints(peers, command, shown):
    if command.startswith("review"):
        ana = peers.host("--bot", "medium", "--secret", "4271")
        eva = peers.start("eva", "join", ana.address)
        eva.send("secret")
        eva.guess("1234", "5678", "4271")
        assert eva.finish() == 0
    assert shown in peers.run("eva", *shlex.split(command)).stdout


def test_the_table_of_commands_gives_each_command_its_flags():
    rows = re.findall(r"^\| (.*?) \|(?:.* \|)?(.*)\|$", PAGES[ROOT / "docs/commands.md"], re.M)
    cells = dict(rows)

    def flags_in(cell):
        cell, _, excepted = re.sub(r"(.*) but (`\S+`)(.*)", r"\1\3;;\2", cell).partition(";;")
        flags = set(re.findall(r"`(--[\w-]+)`", cell))
        flags = flags.union(*(flags_in(cells[group]) for group in re.findall(r"\*\w+\*", cell)))
        return flags - {excepted.strip("`")}

    listed = {
        name: flags_in(flags) for names, flags in rows for name in re.findall(r"`(\w+)", names)
    }
    assert listed == {
        name: {
            max(option.opts, key=len)
            for option in command.params
            if isinstance(option, click.Option) and not option.hidden and option.name != "lang"
        }
        for name, command in command_line.commands.items()
    }


@needs_shell
def test_the_line_for_bashrc_sets_up_completion():
    (line,) = re.findall(r"^eval .*", SHELL, re.MULTILINE)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-c", f"{line} && complete -p torosnet"]
    subprocess.run(command, check=True, timeout=PATIENCE, env=os.environ | {"PATH": path})


@pytest.fixture
def reader(peers, lan, tmp_path):
    """Starts a command where `kitchen` is hosting, and two matches have been played."""
    lan.ip(1, "address add 192.168.1.10/24 dev lan0")
    lan.ip(2, "address add 192.168.1.20/24 dev lan0")
    peers.start("kitchen", "host", "--forever", "--bot", "easy", on=lan.on(2)).expect("listening")
    folder = tmp_path / "folder"
    assert peers.run("me", "join", on=lan.on(1)).returncode == 3
    peers.run("me", "join", "--bot", "medium", "--record", folder / "match.jsonl", on=lan.on(1))
    (folder / "mine.py").write_text(next(c for c in PYTHON if "def first_fit(" in c))
    (folder / "class").mkdir()
    (folder / "class" / "ana.py").write_text(next(c for c in PYTHON if "\ndef play(" in c))
    (folder / "examples").symlink_to(ROOT / "examples")

    def start(*command):
        shutil.rmtree(tmp_path / "home", ignore_errors=True)
        shutil.copytree(tmp_path / "me", tmp_path / "home")
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([*lan.on(1), *command], cwd=folder, text=True, **pipes)

    return start


@needs_root
@pytest.mark.parametrize("share", range(3))
def test_every_command_runs(reader, share):
    for command in COMMANDS[share::3]:
        process = reader(*TOROSNET, *shlex.split(command))
        try:
            if WAITS.match(command):
                assert process.stdout.readline(), command
                process.send_signal(signal.SIGINT)
            said, errors = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
        status = next((STATUSES[each] for each in STATUSES if re.match(each, command)), 0)
        # Ctrl-C may come just before a match against a phone begins, or just after.
        if "--against phone" in command and "torosnet resume" not in said:
            status = 130
        assert process.returncode == status, (command, said, errors)


@needs_root
def test_every_piece_of_python_runs(reader):
    assert len(PYTHON) >= 4
    for code in PYTHON:
        process = reader(sys.executable, "-c", code)
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0), code


@pytest.fixture
def pieces_of_python(tmp_path):
    for number, code in enumerate(PYTHON):
        (tmp_path / f"test_piece_{number}.py").write_text(code, "utf-8")
    return sorted(tmp_path.glob("test_piece_*.py"))


@pytest.mark.slow
def test_every_piece_of_python_passes_mypy(pieces_of_python):
    """The examples are checked with the package, by .ci/lint."""
    command = [sys.executable, "-m", "mypy", "--strict", *pieces_of_python]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_the_tests_that_the_manual_shows_pass(pieces_of_python, tmp_path):
    tests = [each for each in pieces_of_python if "def test_" in each.read_text("utf-8")]
    assert tests
    command = [sys.executable, "-m", "pytest", *tests]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stdout


@needs_root
@needs_node
def test_every_node_command_runs(reader):
    commands = re.findall(r"^node .*", SHELL, re.MULTILINE)
    assert commands
    for command in commands:
        process = reader(*shlex.split(command))
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0), command


@needs_root
@pytest.mark.parametrize("command", GENERATORS)
def test_every_generator_runs(lan, tmp_path, command):
    """In a copy of the sources, since each writes into them."""
    if "picture" in command and not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    copy = tmp_path / "copy"
    for folder in ("docs", "scripts", "tests", "torosnet"):
        shutil.copytree(ROOT / folder, copy / folder)
    done = subprocess.run(
        [*lan.on(1), "sh", "-c", f"exec {shlex.quote(sys.executable)} {command}"],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy)},
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE,
    )
    assert done.returncode == 0, done.stderr


@needs_root
def test_every_benchmark_can_be_imported(lan):
    """They take too long to run, but this finds one that uses a name that is gone."""
    assert BENCHMARKS
    imports = "; ".join(f"import benchmarks.{name}" for name in BENCHMARKS)
    command = [*lan.on(1), sys.executable, "-c", imports]
    subprocess.run(command, cwd=ROOT, check=True, timeout=PATIENCE)


def test_every_test_file_that_a_page_a_benchmark_or_ci_names_exists():
    scripts = [*ROOT.glob("benchmarks/*.py"), *filter(Path.is_file, ROOT.glob(".ci/*"))]
    text = "\n".join([TEXT, *(path.read_text("utf-8") for path in scripts)])
    named = set(re.findall(r"\btests/[\w/]+\.py", text))
    assert "tests/core/test_rules.py" in named
    assert [name for name in named if not (ROOT / name).exists()] == []

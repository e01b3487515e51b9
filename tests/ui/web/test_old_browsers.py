"""The page's files are held to Chromium 76, which televisions of 2021 have.

That browser is not run. The files are parsed, and compared with MDN's compatibility data.
"""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.ui.web import node_packages
from torosnet.net.noise import ServerKey
from torosnet.ui.web import page_files

# An older browser ignores these, and loses only a nicety.
OPTIONAL = {"accent-color", "scrollbar-width", "scrollbar-width: none"}
# These are newer only in a flex box. The page has them in columns and in a grid.
OLD_OUTSIDE_FLEX = {"column-gap", "align-content: start"}
# Fields of our own messages, which share a name with something new.
OURS = {".run", ".path", ".symbols", ".share", ".use", ".remote"}


def newer_than_76(script, style):
    needed = map(node_packages.find, ("acorn", "css-tree", "@mdn/browser-compat-data"))
    done = subprocess.run(
        ["node", Path(__file__).with_name("newer_than.js"), "76", *needed],
        input=json.dumps({"script": script, "style": style}),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout))


@pytest.mark.slow
def test_the_page_needs_nothing_newer():
    page = page_files.site(ServerKey(""), None).page.decode()
    script, style = (
        re.search(f"<{tag}>(.*)</{tag}>", page, re.S)[1] for tag in ("script", "style")
    )
    assert newer_than_76(script, style) - OPTIONAL - OLD_OUTSIDE_FLEX - OURS == set()


@pytest.mark.slow
def test_the_check_finds_what_is_newer():
    script = "a.replaceChildren(); a.at(0); structuredClone(a); a.append(b)"
    style = ":is(a) { gap: 1px; inset: 0; height: 1dvh; width: clamp(1px, 2vw, 3px); top: 0 }"
    expected = ".replaceChildren .at structuredClone :is gap inset dvh clamp()"
    assert newer_than_76(script, style) == set(expected.split())
    assert [each[:6] for each in newer_than_76("a?.b", "")] == ["syntax"]


def test_every_script_is_served():
    assert {path.name for path in page_files.FOLDER.glob("*.js")} == set(page_files.SCRIPTS)

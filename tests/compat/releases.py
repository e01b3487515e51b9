"""Runs a release of torosnet: this checkout, or an earlier one that is taken from git history."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import pytest

from tests.support.peers import LOOPBACK, PATIENCE, ROOT, TOROSNET, Peer

LAST_RELEASE = "6d5a1a4af307217857706dcd93ba571456fa184d"


def unpack(commit, folder):
    """Put a commit's files in the folder. It skips the test if git does not have them."""
    if not shutil.which("git"):
        pytest.skip("needs git, to take the last release from the history")
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", "--format=zip", commit],
        capture_output=True,
        timeout=PATIENCE,
    )
    if archive.returncode:
        pytest.skip(f"needs the git history, back to {commit[:7]}: {archive.stderr.decode()}")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return folder


class Release(ExitStack):
    """Starts processes from one source folder. `who` names the player and the data folder."""

    def __init__(self, source, homes):
        super().__init__()
        self.source, self._homes = source, homes
        self._environment = {
            "PYTHONPATH": str(source),
            # Otherwise `python -m` prefers the package in the working folder.
            "PYTHONSAFEPATH": "1",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }

    def start(self, who, command, *arguments):
        """A --json peer on loopback."""
        line = [*TOROSNET, command, "--json", "--name", who, *LOOPBACK, *arguments]
        with mock.patch.dict(os.environ, self._environment):
            peer = Peer(line, self._homes / who, checked=False)
        self.callback(peer.close)
        return peer

    def host(self, *arguments):
        return self.start("ana", "host", "--port", 0, "--no-advertise", *arguments)

    def run(self, who, *command):
        """Run any program to its end, with this release as its `torosnet`."""
        return subprocess.run(
            [str(part) for part in command],
            env=os.environ | self._environment | {"TOROSNET_HOME": str(self._homes / who)},
            input="",
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )

    def json(self, who, *arguments):
        """What a command prints with --json."""
        done = self.run(who, *TOROSNET, *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

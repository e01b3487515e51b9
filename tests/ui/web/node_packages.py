"""Finds the checkers that come from npm. None of them is part of this repository."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest


def find(name):
    """The package's folder: under NODE_PATH, or installed globally. Without it, skip the test."""
    for folder in _folders():
        if (Path(folder) / name).is_dir():
            return Path(folder) / name
    pytest.skip(f"needs {name}: npm install --global {name}")


@cache
def _folders():
    folders = os.environ.get("NODE_PATH", "").split(os.pathsep)
    if npm := shutil.which("npm"):
        asked = subprocess.run(
            [npm, "root", "--global"], capture_output=True, text=True, timeout=60
        )
        folders.append(asked.stdout.strip())
    return list(filter(None, folders))

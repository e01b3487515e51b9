"""Reads the JSON files in which releases up to database version 3 kept what are now items."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec
from msgspec import Struct

_MAX_BYTES = 10_000_000
_PARTY_FIELDS = {
    *("port", "web_port", "tokens", "last_champions"),
    *("folder", "record", "code", "wanted", "bots"),
}


class LooseItem(Struct, frozen=True):
    path: Path
    kind: str
    key: str
    value: msgspec.Raw


def read(folder: Path) -> list[LooseItem]:
    """A file that is damaged gives nothing, and is left where it is."""
    found = []
    for pattern in ("players/*.json", "practice/*.json", "browsers.json", "party.json"):
        for path in folder.glob(pattern):
            with suppress(OSError, ValueError, TypeError, LookupError, RecursionError):
                with path.open("rb") as file:
                    items = list(_items_in(path, dict(json.loads(file.read(_MAX_BYTES)))))
                found += [
                    LooseItem(path, kind, key, msgspec.Raw(msgspec.json.encode(value)))
                    for kind, key, value in items
                ]
    return found


def practice_file(folder: Path, key: str) -> Path:
    return folder / "practice" / f"{key[:16]}.json"


def _items_in(path: Path, held: dict[str, Any]) -> Iterator[tuple[str, str, object]]:
    if path.name == "browsers.json":
        yield from (("browser", key, browser) for key, browser in held.items())
    elif path.name == "party.json":
        # A changed letter in the name of a field would otherwise drop the party's code.
        if not held.keys() <= _PARTY_FIELDS:
            raise ValueError(path)
        if held.get("folder") and not held.get("record"):
            # A Windows path splits at either kind of slash, so this suits a folder from any system.
            held["folder"] = f"parties/{PureWindowsPath(held['folder']).name}"
        yield "party", "latest", held
    elif path.parent.name == "players":
        yield "player", path.stem, held
    else:
        last, length = held["solved_on"], held["streak"]
        practice = {
            "has_had_lesson": held["has_had_lesson"],
            "streaks": [[last - length + 1, last]] if length else [],
            "puzzles": {held["day"]: {key: held[key] for key in ("guesses", "hints", "gave_up")}},
        }
        yield "practice", path.stem, practice

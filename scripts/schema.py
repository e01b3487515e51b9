"""Write docs/lines.schema.json from the types of the events and the actions."""

import json
from pathlib import Path
from typing import get_args

import msgspec

from torosnet import actions, events
from torosnet.engine.views import View
from torosnet.party.actions import EntrantAction, PartyAction
from torosnet.party.events import EntrantEvent, PartyEvent

PATH = Path(__file__).parent.parent / "docs" / "lines.schema.json"


def definitions(kinds, suffix):
    """Events and commands share some names, so each kind of line gets a suffix."""
    _, found = msgspec.json.schema_components(kinds, ref_template="#/$defs/{name}")
    lines = {}
    for kind in kinds:
        (own,), parts = msgspec.json.schema_components([kind], ref_template="#/$defs/{name}")
        lines[kind.__name__ + suffix] = parts[own["$ref"].rpartition("/")[2]]
    shared = {name: part for name, part in found.items() if part not in lines.values()}
    return {suffix: {"oneOf": [{"$ref": f"#/$defs/{name}"} for name in lines]}, **lines, **shared}


def view_definitions():
    """No line holds a view, but a captain sends them to its teammates."""
    _, found = msgspec.json.schema_components([View], ref_template="#/$defs/{name}")
    return found


def schema():
    printed = [kind for kind in get_args(events.Event) if kind is not events.Changed]
    # A party prints the same `error` as a match, and reads the same `start`, `leave` and `quit`.
    party_printed = [kind for kind in get_args(PartyEvent | EntrantEvent) if kind not in printed]
    party_read = dict.fromkeys(get_args(PartyAction | EntrantAction))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One line of torosnet --json: an event that it prints, or a command that it reads",
        "anyOf": [{"$ref": "#/$defs/Event"}, {"$ref": "#/$defs/Command"}],
        "$defs": definitions(printed + party_printed, "Event")
        | definitions(list(dict.fromkeys(get_args(actions.Action)) | party_read), "Command")
        | view_definitions(),
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(schema(), indent=1) + "\n")

"""What has changed between two states, so that a page is sent nothing else.

A patch to an object or an array is an object, with a patch for each key that has changed. The keys
of an array are its indices and `length`. The patch `[]` removes a key. Any other is the new value,
put in an array if it is itself an object or an array. `static/link.js` applies patches.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

_MISSING = object()


def between(old: Any, new: Any) -> Any:
    """The patch that turns `old` into `new`."""
    if isinstance(new, Struct) and type(old) is type(new):
        return _changed(asdict(old), asdict(new))
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: [] for key in old if key not in new} | _changed(old, new)
    if isinstance(old, list | tuple) and isinstance(new, list | tuple) and old and new:
        patch = _changed(dict(enumerate(old)), dict(enumerate(new)))
        return patch | {"length": len(new)} if len(new) < len(old) else patch
    return [new] if isinstance(new, Struct | dict | list | tuple) else new


def _changed(old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
    return {
        key: between(earlier, value)
        for key, value in new.items()
        if (earlier := old.get(key, _MISSING)) is not value and earlier != value
    }

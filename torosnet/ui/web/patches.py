"""What has changed between two states, so that a page is sent nothing else.

A patch to an object or an array is an object, with a patch for each key that has changed. The keys
of an array are its indices and `length`. The patch `[]` removes a key. Any other is the new value,
put in an array if it is itself an object or an array. `static/link.js` applies patches.
"""

from collections.abc import Iterable
from itertools import chain, count, repeat
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

_MISSING = object()
_ARRAYS = (list, tuple)
_CONTAINERS = (Struct, dict, *_ARRAYS)


def between(old: Any, new: Any) -> Any:
    """The patch that turns `old` into `new`."""
    if not isinstance(new, _CONTAINERS):
        return new
    if isinstance(new, Struct) and type(old) is type(new):
        return _changed(new.__struct_fields__, astuple(old), astuple(new))
    if isinstance(old, dict) and isinstance(new, dict):
        removed: dict[Any, Any] = {key: [] for key in old if key not in new}
        return removed | _changed(new, map(old.get, new, repeat(_MISSING)), new.values())
    if isinstance(old, _ARRAYS) and isinstance(new, _ARRAYS) and old and new:
        patch = _changed(count(), chain(old, repeat(_MISSING)), new)
        return patch | {"length": len(new)} if len(new) < len(old) else patch
    return [new]


def _changed(keys: Iterable[Any], old: Iterable[Any], new: Iterable[Any]) -> dict[Any, Any]:
    return {
        key: between(earlier, value)
        for key, earlier, value in zip(keys, old, new, strict=False)
        if earlier is not value and earlier != value
    }

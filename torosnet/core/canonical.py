"""The one way to write a JSON value: RFC 8785, on the subset of JSON that the protocol allows."""

from typing import Any

import msgspec

MAX_DEPTH = 16
MAX_INTEGER = 2**53 - 1

# On our subset, sorted msgspec output is RFC 8785.
encode = msgspec.json.Encoder(order="sorted").encode


def is_allowed(value: object, depth: int = MAX_DEPTH) -> bool:
    """Whether a parsed value has no float, huge integer, non-ASCII key or deep nesting."""
    if isinstance(value, dict):
        if not "".join(value).isascii():
            return False
        value = list(value.values())
    if isinstance(value, list):
        return depth > 0 and all(is_allowed(v, depth - 1) for v in value if type(v) is not str)
    return abs(value) <= MAX_INTEGER if isinstance(value, int) else not isinstance(value, float)


def decode(data: bytes) -> Any:
    """Parse bytes that are already canonical. Anything else is a `ValueError` naming the rule."""
    try:
        value = msgspec.json.decode(data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"not JSON: {error}") from error
    if not is_allowed(value):
        raise ValueError(
            "not canonical JSON: numbers must be integers below 2^53, keys ASCII, "
            f"and nesting at most {MAX_DEPTH} deep"
        )
    if (proper := encode(value)) != data:
        place = next((n for n, byte in enumerate(data) if proper[n : n + 1] != bytes([byte])), 0)
        raise ValueError(
            f"not canonical JSON at byte {place}: "
            "sort the keys, repeat none, and use no white space and no needless escape"
        )
    return value

"""Arbitrary and mutated input for our parsers."""

import copy

from hypothesis import strategies as st

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3)
    ),
    max_leaves=8,
)


@st.composite
def mutated(draw, original):
    """A JSON object with one field, at any depth, replaced or removed."""
    holder = value = copy.deepcopy(original)
    key = draw(st.sampled_from(sorted(holder)))
    while isinstance(holder[key], dict) and holder[key] and draw(st.integers(0, 4)):
        holder = holder[key]
        key = draw(st.sampled_from(sorted(holder)))
    if draw(st.integers(0, 4)):
        holder[key] = draw(json_values | st.just("\ud800"))
    else:
        del holder[key]
    return value


@st.composite
def mutated_bytes(draw, original):
    at = draw(st.integers(0, len(original)))
    return original[:at] + draw(st.binary(max_size=4)) + original[at + draw(st.integers(0, 4)) :]

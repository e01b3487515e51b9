"""Everything that a program may rely on, a line each. A released line is never taken out.

`python -m tests.project.test_surface` prints the lines as they are now.
"""

import dataclasses
import inspect
from pathlib import Path
from typing import get_args

import click
import msgspec
import pytest

import torosnet
from torosnet.cli.group import torosnet as command_line

PROMISED = Path(__file__).with_name("surface.txt")


def function(name, value):
    signature = inspect.signature(value)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    by_place = [str(each) for each in parameters if each.kind != each.KEYWORD_ONLY]
    yield f"{name}({', '.join(by_place)})"
    yield from (f"{name}(*, {each})" for each in parameters if each.kind == each.KEYWORD_ONLY)


def shape(name, kind):
    """A class's fields in their order, and its members; then the classes inside those fields."""
    if issubclass(kind, msgspec.Struct):
        fields = msgspec.structs.fields(kind)
    else:
        fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    tag = issubclass(kind, msgspec.Struct) and kind.__struct_config__.tag
    yield f'{name}, in JSON "{tag}"' if tag else name
    for number, field in enumerate(fields, 1):
        in_json = getattr(field, "encode_name", field.name)
        renamed = f', in JSON "{in_json}"' if in_json != field.name else ""
        yield f"{name}.{field.name}, field {number}{renamed}"
    # What an error offers is listed once, under its base.
    is_derived_error = torosnet.TorosnetError in kind.__mro__[1:]
    for member, value in () if is_derived_error else vars(kind).items():
        if member[0] != "_" and member not in (field.name for field in fields):
            is_method = inspect.isfunction(value)
            yield from function(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]
    for field in fields:
        for inner in structs_in(field.type):
            if not inner.__module__.endswith((".events", ".actions")):
                yield from shape(inner.__name__, inner)


def structs_in(annotation):
    if isinstance(annotation, type(msgspec.Struct)):
        yield annotation
    for argument in get_args(annotation):
        yield from structs_in(argument)


def names_in(module, prefix=""):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from names_in(value, f"{name}.")
        elif inspect.isfunction(value):
            yield from function(name, value)
        else:
            yield from shape(prefix + name, value) if inspect.isclass(value) else [prefix + name]


def flags():
    for name, command in {"": command_line, **command_line.commands}.items():
        called = f"$ torosnet {name}".strip()
        yield called
        for option in command.params:
            if isinstance(option, click.Option):
                takes = "" if option.is_flag else " VALUE"
                yield from (f"{called} {spelling}{takes}" for spelling in option.opts)


def surface():
    return sorted({*names_in(torosnet), *flags()})


def test_the_surface_is_what_was_promised():
    assert surface() == PROMISED.read_text().splitlines()


def test_nothing_else_is_public():
    assert dir(torosnet) == sorted(torosnet.__all__)
    with pytest.raises(AttributeError):
        _ = torosnet.Side


@pytest.mark.parametrize(
    ("module", "union"), [(torosnet.actions, "Action"), (torosnet.events, "Event")]
)
def test_every_action_and_event_is_public(module, union):
    kinds = get_args(getattr(module, union))
    assert set(module.__all__) == {union, *(kind.__name__ for kind in kinds)}


if __name__ == "__main__":
    print(*surface(), sep="\n")

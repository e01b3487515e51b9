"""The names, fields and flags that the manual documents, a line each. Programs may rely on these.

`python -m tests.project.test_surface` prints the lines as they are now.
"""

import dataclasses
import inspect
import re
from functools import partial
from pathlib import Path
from typing import get_args

import click
import msgspec
import pytest

import torosnet
from torosnet.cli.group import torosnet as command_line

PROMISED = Path(__file__).with_name("surface.txt")
# The manual is taken from beside the package, so that this can list an earlier release too.
SOURCES = Path(torosnet.__file__).parents[1]


def code_in(*patterns):
    """The words and flags that these pages write as code."""
    pages = (page for pattern in patterns for page in SOURCES.glob(pattern))
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name != "architecture.md")
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL))
    return set(re.findall(r"(?<![\w-])--?\w[\w-]*|\w+", code))


DOCUMENTED = code_in("README.md", "docs/*.md")


def function(name, value):
    parameters = inspect.signature(value).parameters.values()
    by_place = [
        "*" * (each.kind == each.VAR_POSITIONAL) + each.name
        for each in parameters
        if each.kind != each.KEYWORD_ONLY
    ]
    yield f"{name}({', '.join(each for each in by_place if each != 'self')})"
    for each in parameters:
        if each.kind == each.KEYWORD_ONLY and each.name in DOCUMENTED:
            yield f"{name}(*, {each.name})"


def members(name, kind):
    """A class, with those of its fields, properties and methods that the manual names."""
    is_struct = issubclass(kind, msgspec.Struct)
    tag = is_struct and kind.__struct_config__.tag
    yield f'{name}, in JSON "{tag}"' if tag else name
    if is_struct:
        fields = {field.name: field.encode_name for field in msgspec.structs.fields(kind)}
    else:
        declared = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
        fields = {field.name: field.name for field in declared}
    for field, in_json in fields.items():
        # The manual says that the arena's JSON has all the fields of its class.
        if in_json in DOCUMENTED or name == "ArenaRow":
            yield f"{name}.{field}" + (f', in JSON "{in_json}"' if in_json != field else "")
    for member, value in vars(kind).items():
        if member in DOCUMENTED and member[0] != "_" and member not in fields:
            is_method = inspect.isfunction(value)
            yield from function(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def is_a_line(module, name):
    config = getattr(getattr(module, name), "__struct_config__", None)
    return name[0] != "_" and config is not None and config.tag in DOCUMENTED


def names_in(module, prefix=""):
    # A party's events and actions are public as far as the manual names their lines.
    for name in getattr(module, "__all__", None) or filter(
        partial(is_a_line, module), vars(module)
    ):
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from names_in(value, f"{name}.")
        elif inspect.isfunction(value):
            yield from function(name, value)
        else:
            yield from members(prefix + name, value) if inspect.isclass(value) else [prefix + name]


def flags():
    for name, command in {"": command_line, **command_line.commands}.items():
        called = f"$ torosnet {name}".strip()
        yield called
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden:
                takes = "" if option.is_flag else " VALUE"
                yield from (f"{called} {each}{takes}" for each in DOCUMENTED & set(option.opts))


def surface():
    return sorted({*names_in(torosnet), *flags()})


def test_the_surface_is_what_was_promised():
    assert surface() == PROMISED.read_text().splitlines()


def test_what_the_manual_does_not_show_is_not_promised():
    assert hasattr(torosnet.Rules, "objection")
    assert [line for line in surface() if line.startswith("Rules.objection")] == []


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

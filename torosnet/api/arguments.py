"""Checks what a program passes to the API, as the command line checks its flags."""

import os
from collections.abc import Sequence
from typing import Any

from torosnet.core.rules import SIDES, Rules, SideName
from torosnet.errors import N_, InputError

FilePath = str | os.PathLike[str]
# The host's and then the guest's. Each is a secret for the first round, or one for each round.
Secrets = tuple[str | Sequence[str], str | Sequence[str]]


def as_text(path: FilePath | None) -> str | None:
    return None if path is None else os.fspath(path)


def check_seconds(**given: float | None) -> None:
    for name, value in given.items():
        if value is not None and not (isinstance(value, int | float) and value > 0):
            raise InputError("bad_call", N_("Give {name} as seconds above 0."), name=name)


def check_whole(name: str, value: int | None, most: int, least: int = 1) -> None:
    if value is not None and (type(value) is not int or not least <= value <= most):
        said = N_("Give {name} as a whole number from {least} to {most}.")
        raise InputError("bad_call", said, name=name, least=least, most=most)


def check_port(port: int | None) -> None:
    check_whole("port", port, 65535, least=0)


def read_rules(rules: Rules | None) -> Rules:
    if not isinstance(rules, Rules | None):
        raise InputError("bad_call", N_("Give the rules as torosnet.Rules(...)."))
    return rules or Rules()


def read_secrets(secrets: Secrets | None, rules: Rules) -> dict[SideName, list[str]]:
    """Each side's secrets for its first rounds."""
    pair = ((), ()) if secrets is None else secrets
    if isinstance(pair, tuple | list) and len(pair) == len(SIDES):
        lists: list[Sequence[Any]] = [
            each if isinstance(each, tuple | list) else [each] for each in pair
        ]
        if all(isinstance(secret, str) for each in lists for secret in each):
            return {side: [*map(rules.read, each)] for side, each in zip(SIDES, lists, strict=True)}
    said = N_('Give the host\'s secret and then the guest\'s, as in secrets=("1234", "5678").')
    raise InputError("bad_call", said)

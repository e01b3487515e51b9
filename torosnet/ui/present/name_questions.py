"""What whoever is at the computer is told when a name needs their yes."""

from collections.abc import Iterator

from torosnet.events import NameAsked, NameSettled
from torosnet.ui.present.i18n import _


def question(asked: NameAsked) -> Iterator[str]:
    name = asked.player
    if asked.claims:
        yield {
            "connected": _("A phone says it is {name}, who is connected on another.", name=name),
            "absent": _("A phone says it is {name}, who is in but not connected.", name=name),
            "organiser": _("A phone says it is you, {name}.", name=name),
            "known": _("A phone says it is {name}, a player of this computer.", name=name),
        }[asked.claims]
        if asked.like:
            yield _("That looks like the name of another player, {like}.", like=asked.like)
    elif not asked.like:
        yield _("{name} wants to come in.", name=name)
    elif asked.device == "computer":
        yield _(
            "A computer wants the name {name}, which looks like another player's: {like}.",
            name=name,
            like=asked.like,
        )
    else:
        yield _(
            "A phone wants the name {name}, which looks like another player's: {like}.",
            name=name,
            like=asked.like,
        )


def all_of(returning: list[str]) -> str:
    return _("yes to all who are coming back: {names}", names=", ".join(returning))


def outcome(settled: NameSettled) -> str:
    name = settled.player
    return {
        "allowed": _("You said yes to the request to be {name}.", name=name),
        "denied": _("You said no to the request to be {name}.", name=name),
        "lapsed": _("The request to be {name} has lapsed.", name=name),
    }[settled.outcome]


def in_lines(event: NameAsked | NameSettled) -> Iterator[str]:
    """With the commands that answer it."""
    name = event.player
    if isinstance(event, NameAsked):
        yield from question(event)
        yield _("To agree, type /allow {name}. To refuse, /deny {name}.", name=name)
    else:
        yield outcome(event)
        if event.outcome == "denied":
            yield _("To undo that, type /allow {name}.", name=name)

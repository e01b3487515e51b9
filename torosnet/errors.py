"""Our errors. Each has a stable code, and a sentence that says what to do next."""

import re
from collections.abc import Mapping

# Exit statuses for when there is no verdict to give one.
OUR_OWN_FAULT = 70
INTERRUPTED = 130
MAX_DETAIL = 200
_SLOT = re.compile(r"\{(\w+)\}")


def N_(template: str) -> str:
    """Mark a sentence for the catalogues. The interface that shows it translates it."""
    return template


def fill(template: str, details: Mapping[str, object]) -> str:
    """Fill in each `{name}`. Unlike `str.format`, this is safe with a template from a peer."""
    return _SLOT.sub(lambda slot: str(details.get(slot[1], slot[0])), template)


def as_detail(text: str) -> str:
    """Text that came from a peer, as one short line with no control characters."""
    return "".join(each if each.isprintable() else " " for each in text[:MAX_DETAIL])


class TorosnetError(Exception):
    """The base of every error that torosnet raises on purpose."""

    exit_code = 2

    def __init__(self, code: str, template: str, /, **details: object) -> None:
        super().__init__(code, template)
        self.code = code
        self.template = template
        self.details = {name: str(value) for name, value in details.items()}

    @property
    def detail(self) -> str | None:
        """The field or the rule of the protocol that was broken, if this is such an error."""
        return self.details.get("detail")

    def __str__(self) -> str:
        return fill(self.template, self.details)


class InputError(TorosnetError, ValueError):
    """Our own user asked for something that cannot be done. Nothing has changed."""


class BotError(TorosnetError):
    """A bot could not be loaded, or failed to make its move."""


class StorageError(TorosnetError):
    """The data folder or a record could not be read or written."""


class WorkerError(TorosnetError):
    """A worker process died before it finished its part of a long job."""

    exit_code = OUR_OWN_FAULT


class NoGameError(TorosnetError):
    """No game was found, or its host would not admit us."""

    exit_code = 5


class PeerError(TorosnetError):
    """The other end broke the protocol. Its connection is dropped, and nothing else changes."""

    exit_code = 5

    @classmethod
    def because(cls, cause: str) -> "PeerError":
        return cls(
            "bad_message",
            N_("The other program broke the protocol ({cause}). Update torosnet on both machines."),
            cause=as_detail(cause),
            detail=as_detail(cause),
        )

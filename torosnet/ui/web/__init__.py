"""A phone as a seat: a page that this machine serves, and a code that leads to it."""

from torosnet.ui.web.server import open_seats

__all__ = ["open_seats"]

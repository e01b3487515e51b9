"""What a seat can ask of its side, as programs import it."""

from torosnet.side.actions import *  # noqa: F403
from torosnet.side.actions import Audience as Audience
from torosnet.side.actions import Mark as Mark
from torosnet.side.actions import __all__ as __all__

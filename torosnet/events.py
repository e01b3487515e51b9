"""What a seat is told, as programs import it."""

from torosnet.side.events import *  # noqa: F403
from torosnet.side.events import Ending as Ending
from torosnet.side.events import PauseReason as PauseReason
from torosnet.side.events import __all__ as __all__

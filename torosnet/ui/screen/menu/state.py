"""What the application keeps from one screen to the next."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir

if TYPE_CHECKING:
    from torosnet.runtime.session import Session


@dataclass
class AppState:
    """The data folder, the options as the menu has changed them, and the latest session."""

    data_dir: DataDir
    options: Options
    session: "Session | None" = None

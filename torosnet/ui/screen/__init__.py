"""The full screen: one more seat, which holds no rule and no network code."""

from torosnet.ui.screen.main import run

__all__ = ["run"]

"""Which tests cannot run on which system, and why. CI accepts no other skip."""

import os
import socket
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and "WINELOADER" in os.environ
PREFIX = "platform: "


def skip_if(condition, reason):
    return pytest.mark.skipif(condition, reason=PREFIX + reason)


def posix_only(reason):
    return skip_if(IS_WINDOWS, reason)


def linux_only(reason):
    return skip_if(sys.platform != "linux", reason)


def skip_without_browsers():
    if IS_WINE:
        pytest.skip(PREFIX + "Wine has no browser to drive")


def skip_if_wine_still_holds(port):
    """Now and then Wine 8 never closes the sockets of a process that was killed."""
    if IS_WINE:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            pytest.skip(PREFIX + "Wine has kept the port of a killed process")


def skip_on_windows(reason):
    """For a helper that cannot work there. The test that calls it is skipped."""
    if IS_WINDOWS:
        pytest.skip(PREFIX + reason)

"""A program and all the processes that it starts, which end together."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any


def _start(command: list[str], folder: str | None, **grouping: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder, **grouping
    )


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _CREATE_SUSPENDED, _SET_QUOTA_AND_TERMINATE = 0x4, 0x101

    class ProcessGroup:
        """A job object. The program joins it before it runs, so none of its children escapes."""

        def __init__(self, command: list[str], folder: str | None) -> None:
            import psutil

            # In a group of its own, it does not get our Ctrl-C.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            self.leader = _start(command, folder, creationflags=flags)
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            opened = _kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, self.leader.pid)
            _kernel.AssignProcessToJobObject(self._job, wintypes.HANDLE(opened))
            _kernel.CloseHandle(wintypes.HANDLE(opened))
            psutil.Process(self.leader.pid).resume()

        def kill(self) -> None:
            job, self._job = self._job, wintypes.HANDLE()
            if job:
                _kernel.TerminateJobObject(job, 1)
                _kernel.CloseHandle(job)
            self.leader.kill()
            self.leader.wait()

else:

    class ProcessGroup:
        """A session of its own, which also keeps our Ctrl-C from the program."""

        def __init__(self, command: list[str], folder: str | None) -> None:
            self.leader = _start(command, folder, start_new_session=True)

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
            self.leader.kill()
            self.leader.wait()

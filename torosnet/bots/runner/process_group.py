"""A program and all the processes that it starts, which end together.

They also end if this process does, even when it is killed and can run no code of its own.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def _start(command: list[str], folder: str | None, **options: Any) -> subprocess.Popen[bytes]:
    # Windows would look for a relative path in our own folder, and not in the program's.
    if folder and os.path.dirname(command[0]):  # noqa: PTH120
        command = [str(Path(folder, command[0])), *command[1:]]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder, **options
    )


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE
    _CREATE_SUSPENDED, _SET_QUOTA_AND_TERMINATE = 0x4, 0x101
    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class ProcessGroup:
        """A job object. The program joins it before it runs, so none of its children escapes."""

        def __init__(self, command: list[str], folder: str | None, stderr: int | None) -> None:
            import psutil

            # In a group of its own, it does not get our Ctrl-C.
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
            self.leader = _start(command, folder, stderr=stderr, creationflags=flags)
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
            _kernel.SetInformationJobObject(
                self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            )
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
    # A shell script that reads the id of a process group, waits, and then kills that group. The
    # wait ends when our end of the pipe closes, which the system does however we exit.
    _WATCHDOG = 'read -r group && { read -r _; kill -s KILL -- "-$group"; }'

    class ProcessGroup:
        """Runs the program in a session of its own, so that it does not get our Ctrl-C.

        A watchdog process kills the program's process group if we exit without doing so.
        """

        def __init__(self, command: list[str], folder: str | None, stderr: int | None) -> None:
            self._watchdog = subprocess.Popen(
                _WATCHDOG,
                shell=True,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            assert self._watchdog.stdin
            try:
                self.leader = _start(command, folder, stderr=stderr, start_new_session=True)
            except BaseException:
                self._watchdog.communicate()
                raise
            self._watchdog.stdin.write(b"%d\n" % self.leader.pid)

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
            self.leader.kill()
            self.leader.wait()
            with self._watchdog:
                self._watchdog.kill()

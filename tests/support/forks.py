"""Starts torosnet processes by forking one that has already imported the package.

Importing is most of the work of a short command, and the tests run over a thousand commands. A
fork is still a process of its own, with its own arguments, environment, folder, standard streams
and signals, and it exits as Python always does. Only Linux forks, since macOS's libraries do not
survive it and Windows cannot.
"""

import gc
import io
import json
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib import import_module

from torosnet.threads import in_thread

TOROSNET = (sys.executable, "-m", "torosnet")
# The commands translate their help as they are imported, so each fork imports them for itself.
# The full screen is left out because only a terminal shows it, and terminals get a new Python.
_NOT_PRELOADED = ("torosnet.__main__", "torosnet.cli.", "torosnet.ui.screen")
# The package imports these only when it comes to need them.
_LIBRARIES = ("click", "cryptography.x509", "filelock", "networkx", "platformdirs", "spake2")
_MAX_REQUEST_BYTES = 200_000

_parent = None


@contextmanager
def allowed():
    """Outside this block every process is a new Python, which is what the benchmarks measure."""
    global _parent
    with ExitStack() as stack:
        _parent = _Parent(stack) if sys.platform == "linux" else None
        try:
            yield
        finally:
            _parent = None


def start(command, *, env, stderr):
    """Like `subprocess.Popen`, with pipes for standard input and output. It forks if it can."""
    if _can_fork(command, env):
        return _Fork(_parent, command, env, stderr)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.Popen(command, env=env, **pipes)


def run(command, *, env, timeout, input="", cwd=None, **options):
    """Like `subprocess.run`, capturing the output as UTF-8. It forks unless given more options."""
    if options or not _can_fork(command, env):
        options |= {"capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, env=env, timeout=timeout, input=input, cwd=cwd, **options)
    reader, writer = os.pipe()
    with os.fdopen(writer, "wb") as stderr:
        fork = _Fork(_parent, command, env, stderr, cwd)
    try:
        in_thread(partial(_write_all, fork.stdin, input))
        reading = [in_thread(partial(_read_all, s)) for s in (fork.stdout, os.fdopen(reader, "rb"))]
        said = [each.result(timeout) for each in reading]
        return subprocess.CompletedProcess(command, fork.wait(timeout), *said)
    finally:
        fork.kill()
        fork.wait()


def _write_all(stream, text):
    with suppress(BrokenPipeError), stream:
        stream.write(text.encode())


def _read_all(stream):
    with io.TextIOWrapper(stream, "utf-8") as text:
        return text.read()


def _can_fork(command, env):
    return _parent and tuple(command[:3]) == TOROSNET and _read_at_start(env) == _parent.settings


def _read_at_start(environment):
    """The variables that Python reads as it starts, which a fork is too late to obey."""
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(("PYTHON", "LC_")) or name == "LANG"
    }


class _Parent:
    """The process that is forked. It starts when it is first needed, and ends with its socket."""

    def __init__(self, stack):
        self.settings = _read_at_start(os.environ)
        self._stack, self._environment = stack, dict(os.environ)
        self._process, self._socket, self._lock = None, None, threading.Lock()

    def ask(self, request, descriptors=()):
        with self._lock:
            self._socket = self._socket or self._start()
            with suppress(ConnectionError):
                socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)
                if answer := self._socket.recv(100):
                    return json.loads(answer)
        said = self._process.stderr.read().decode()
        raise AssertionError(f"the process that the tests fork has ended\n{said}")

    def _start(self):
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # Python sets its streams up for what they are at its start, so these are pipes too.
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=self._environment,
                pass_fds=[theirs.fileno()],
            )
        self._stack.enter_context(self._process)
        return self._stack.enter_context(ours)


class _Fork:
    """The part of `subprocess.Popen` that the tests use."""

    def __init__(self, parent, command, env, stderr, cwd=None):
        self.args, self.returncode, self._parent = command, None, parent
        (their_input, our_input), (our_output, their_output) = os.pipe(), os.pipe()
        self.stdin, self.stdout = os.fdopen(our_input, "wb"), os.fdopen(our_output, "rb")
        request = {"arguments": command[3:], "env": env, "cwd": os.path.realpath(cwd or ".")}
        try:
            self.pid = parent.ask(request, [their_input, their_output, stderr.fileno()])
        finally:
            os.close(their_input)
            os.close(their_output)

    def poll(self):
        if self.returncode is None:
            self.returncode = self._parent.ask({"poll": self.pid})
        return self.returncode

    def wait(self, timeout=None):
        started, pause = time.monotonic(), 0.001
        while self.poll() is None:
            if timeout is not None and time.monotonic() - started > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(pause := min(2 * pause, 0.05))
        return self.returncode

    def send_signal(self, number):
        # The system cannot give the id to another process until a poll has seen this one end.
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _preload():
    import torosnet
    from torosnet.ui.present import i18n

    for module in pkgutil.walk_packages(torosnet.__path__, "torosnet."):
        if not module.name.startswith(_NOT_PRELOADED):
            import_module(module.name)
    for name in _LIBRARIES:
        import_module(name)
    assert not i18n.catalogue.cache_info().currsize, "a module was translated before its time"
    # A collection in a fork would otherwise visit these objects, and so copy all of their memory.
    gc.freeze()


def _serve(requests):
    """Answer requests. This returns only in a fork, once that is ready to run its command."""
    while True:
        data, descriptors, *_ = socket.recv_fds(requests, _MAX_REQUEST_BYTES, 3)
        if not data:
            sys.exit()
        request = json.loads(data)
        if "poll" in request:
            has_ended, status = os.waitpid(request["poll"], os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if has_ended else None
        elif not (answer := os.fork()):
            return _become(descriptors, **request)
        for descriptor in descriptors:
            os.close(descriptor)
        requests.send(json.dumps(answer).encode())


def _become(descriptors, arguments, env, cwd):
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.path.insert(0, cwd)
    sys.argv[1:] = arguments


if __name__ == "__main__":
    _preload()
    with socket.socket(fileno=int(sys.argv[1])) as _requests:
        _serve(_requests)
    runpy.run_module("torosnet", run_name="__main__", alter_sys=True)

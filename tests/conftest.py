import os
import signal
import socket
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings

from tests.support import forks, windows
from tests.support.lan import Lan
from tests.support.peers import Peers
from tests.support.sessions import Sessions
from torosnet.ui.present import i18n
from torosnet.ui.web.server import PREFERRED_PORT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests, unless they are asked for: by --all, -k, -m, or their file."""
    if _asks_for_slow_tests(config):
        return
    folder = config.invocation_params.dir
    named = {(folder / argument.partition("::")[0]).resolve() for argument in config.args}
    slow = {each for each in items if _is_slow(each) and each.path not in named}
    config.hook.pytest_deselected(items=list(slow))
    items[:] = [each for each in items if each not in slow]


def pytest_report_header(config):
    if not _asks_for_slow_tests(config):
        return "Slow tests run only with --all, or when they are named."
    return None


def _is_slow(test):
    """So is every test that drives a browser, or that makes a private LAN."""
    return test.get_closest_marker("slow") or {"browser", "player", "lan"} & {*test.fixturenames}


def _asks_for_slow_tests(config):
    return config.option.all or config.option.keyword or config.option.markexpr


def pytest_configure(config):
    # Tests run side by side, so one would take this port from another that is about to resume on
    # it. While it is held here, each program listens on a port of its own.
    with suppress(OSError):
        config.add_cleanup(socket.create_server(("127.0.0.1", PREFERRED_PORT)).close)
    # Under `nohup` or `&` these signals are ignored, which the programs tested would inherit.
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGHUP") and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session", autouse=True)
def processes_are_forked():
    with forks.allowed():
        yield


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the user's data folder, or depends on the user's language."""
    monkeypatch.setenv("TOROSNET_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANGUAGE", "en")
    # No test keeps the user's computer awake either.
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    i18n.use("en")


@pytest.fixture
def peers(tmp_path):
    with Peers(tmp_path) as started:
        yield started


@pytest.fixture
async def sessions(tmp_path):
    opened = Sessions(tmp_path)
    yield opened
    await opened.close()


@pytest.fixture
def lan():
    with Lan(3) as made:
        yield made


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there fails, unless it names a platform."""
    report = yield
    is_excused = windows.PREFIX in str(report.longrepr)
    if report.skipped and not is_excused and os.environ.get("TOROSNET_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report

"""Chromium, WebKit and Firefox, driven by Selenium. Each driver is named, so none is downloaded."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.support import lan_proxy
from tests.support.windows import skip_without_browsers

ENGINES = ("chromium", "webkit", "firefox")
PATIENCE = 60
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
    *lan_proxy.CHROMIUM_FLAGS,
]


@contextmanager
def launched(engine, connect=None):
    """A browser that speaks English. Without its programs, the test is skipped.

    With `connect`, it makes every connection by that function, as `lan_proxy` describes.
    """
    skip_without_browsers()
    webdriver = pytest.importorskip("selenium.webdriver")
    launch = {"chromium": _chromium, "webkit": _webkit, "firefox": _firefox}[engine]
    with ExitStack() as stack:
        browser = launch(webdriver, stack, connect)
        stack.callback(browser.quit)
        browser.set_script_timeout(2 * PATIENCE)
        yield browser


def visit(browser, url):
    """Open the page of a server on loopback as a phone would: by a LAN address, and not trusted."""
    browser.get(lan_proxy.from_the_lan(url))
    assert browser.execute_script("return window.isSecureContext") is False


def until(browser, expression, *arguments):
    """Wait until a JavaScript expression is true, and give its value."""
    from selenium.common import StaleElementReferenceException
    from selenium.webdriver.support.wait import WebDriverWait

    # The page may draw an element again while the driver is fetching it.
    redrawn = [StaleElementReferenceException]
    return WebDriverWait(browser, PATIENCE, 0.05, ignored_exceptions=redrawn).until(
        lambda _: browser.execute_script(f"return {expression}", *arguments),
        f"never true: {expression} with {arguments}",
    )


def _program(name):
    return shutil.which(name) or pytest.skip(f"needs a browser: there is no {name} on PATH")


def _chromium(webdriver, stack, connect):
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium")
    flags = CHROMIUM_FLAGS
    if connect:
        flags = [each for each in flags if each not in lan_proxy.CHROMIUM_FLAGS]
        flags.append(f"--proxy-server=socks5://{stack.enter_context(lan_proxy.running(connect))}")
    for flag in ("--headless", "--no-sandbox", "--lang=en", *flags):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))


def _firefox(webdriver, stack, connect):
    options, program = webdriver.FirefoxOptions(), Path(_program("firefox"))
    # conda-forge's `firefox` is a shell script, which geckodriver refuses.
    binary = program.parent / "FirefoxApp" / "firefox"
    options.binary_location = str(binary if binary.exists() else program)
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "en")
    proxy = stack.enter_context(lan_proxy.running(connect))
    options.proxy = webdriver.Proxy({"socksProxy": proxy, "socksVersion": 5})
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def _webkit(webdriver, stack, connect):
    driver = _program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    found = sorted(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    options.binary_location = str(found[-1]) if found else _program("MiniBrowser")
    options.add_argument("--automation")
    options.add_argument(f"--proxy=socks5://{stack.enter_context(lan_proxy.running(connect))}")
    settings = {
        "DISPLAY": stack.enter_context(_display()),
        "LANGUAGE": "en",
        # Its sandbox cannot start as root, or inside a container.
        "WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS": "1",
    }
    service = webdriver.WebKitGTKService(driver, env=os.environ | settings)
    return webdriver.WebKitGTK(options, service)


@contextmanager
def _display():
    """WebKit has no headless mode. The X server picks a free display, and prints its number."""
    command = [_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()

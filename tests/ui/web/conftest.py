import shutil

import pytest

from tests.support.browsers import CHROMIUM_FLAGS
from tests.support.windows import skip_without_browsers
from tests.ui.web.phone import Phone
from tests.ui.web.relay import Relay


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright's event loop cannot be open beside an async test's."""
    skip_without_browsers()
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs a browser: there is no chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def scan(browser):
    """Opens an address on a new phone. No page may report an error, or a breach of its policy."""
    phones = []

    def on_a_new_phone(url, **settings):
        phones.append(Phone(browser, url, **settings))
        return phones[-1]

    yield on_a_new_phone
    for phone in phones:
        phone.page.context.close()
    assert [fault for phone in phones for fault in phone.faults] == []


@pytest.fixture
def relay():
    made = []
    yield lambda url: made.append(Relay(url)) or made[-1]
    for each in made:
        each.close()

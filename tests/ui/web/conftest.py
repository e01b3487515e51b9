import shutil

import pytest

from tests.ui.web.handset import FLAGS, Handset


@pytest.fixture(scope="module")
def browser():
    """One for each module, since Playwright's event loop cannot be open beside an async test's."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs a browser: there is no chromium on PATH")
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def scan(browser):
    """Opens an address on a new phone. No page may report an error, or a breach of its policy."""
    handsets = []

    def on_a_new_phone(url, **settings):
        handsets.append(Handset(browser, url, **settings))
        return handsets[-1]

    yield on_a_new_phone
    for handset in handsets:
        handset.page.context.close()
    assert [fault for handset in handsets for fault in handset.faults] == []

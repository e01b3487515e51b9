import pytest

from tests.ui.screen.screens import Screens
from torosnet.ui.present import i18n


@pytest.fixture
async def screens(sessions, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLORFGBG", raising=False)
    opened = Screens(sessions, monkeypatch)
    yield opened
    await opened.close()


@pytest.fixture(params=i18n.LANGUAGES)
def language(request, own_home):
    i18n.use(request.param)
    return request.param

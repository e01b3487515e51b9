import pytest

from tests.ui.screen.stage import Stage
from torosnet.ui.present import i18n


@pytest.fixture
async def stage(tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLORFGBG", raising=False)
    async with Stage(tmp_path, monkeypatch) as opened:
        yield opened


@pytest.fixture(params=i18n.LANGUAGES)
def language(request, own_home):
    i18n.use(request.param)
    return request.param

import pytest

from tests.compat.releases import FIRST_RELEASE, Release, unpack
from tests.support.peers import ROOT


@pytest.fixture
def old(pytestconfig, tmp_path):
    source = unpack(FIRST_RELEASE, pytestconfig.cache.mkdir("releases"))
    with Release(source, tmp_path) as release:
        yield release


@pytest.fixture
def new(tmp_path):
    with Release(ROOT, tmp_path) as release:
        yield release


@pytest.fixture(params=["old hosts", "new hosts"])
def releases(request, old, new):
    """The host's release, then the other one."""
    return (old, new) if request.param == "old hosts" else (new, old)

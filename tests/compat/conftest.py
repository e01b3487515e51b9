import pytest

from tests.compat.releases import LAST_RELEASE, Release, unpack
from tests.support.peers import ROOT


@pytest.fixture(scope="session")
def old_source(tmp_path_factory):
    return unpack(LAST_RELEASE, tmp_path_factory.mktemp("last-release"))


@pytest.fixture
def old(old_source, tmp_path):
    with Release(old_source, tmp_path) as release:
        yield release


@pytest.fixture
def new(tmp_path):
    with Release(ROOT, tmp_path) as release:
        yield release


@pytest.fixture(params=["old hosts", "new hosts"])
def releases(request, old, new):
    """The host's release, then the other one."""
    return (old, new) if request.param == "old hosts" else (new, old)

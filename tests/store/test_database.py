"""Opening the database."""

from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from torosnet.store import database

pytestmark = pytest.mark.system


def test_a_reader_follows_a_writer_that_had_written_nothing_yet(tmp_path):
    path = tmp_path / "torosnet.sqlite"
    database.close(database.connect(path), path)
    writer = database.connect(path)
    with closing(database.connect_to_read(path)) as reader:
        writer.executescript("CREATE TABLE later (n); INSERT INTO later VALUES (7);")
        database.close(writer, path)
        assert reader.execute("SELECT n FROM later").fetchall() == [(7,)]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("path", "uri"),
    [(r"C:\a b\t.db", "file:///C:/a%20b/t.db"), (r"\\nas\home\t.db", "file:////nas/home/t.db")],
)
def test_a_uri_names_no_host(path, uri):
    on_windows = SimpleNamespace(absolute=lambda: PureWindowsPath(path))
    assert database.uri_of(on_windows, "mode=ro") == f"{uri}?mode=ro"

"""The files of the page, by the path at which each is served."""

import gettext
import json
from pathlib import Path

from torosnet.net.http import File
from torosnet.ui.present import i18n

FOLDER = Path(__file__).parent / "static"
# The system's own table is not used: on Windows it may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class _Catalogue(gettext.GNUTranslations):
    _catalog: dict[object, str]

    @property
    def sentences(self) -> dict[str, str]:
        return {key: text for key, text in self._catalog.items() if key and isinstance(key, str)}


def load() -> dict[str, File]:
    files = {
        f"/{path.name}": File(_TYPES[path.suffix], path.read_bytes())
        for path in FOLDER.iterdir()
        if path.suffix in _TYPES
    }
    files["/"] = files.pop("/index.html")
    files["/catalogues.js"] = File(_TYPES[".js"], _catalogues().encode())
    return files


def _catalogues() -> str:
    """A module with every language, the computer's first: that is the page's last resort."""
    languages = dict.fromkeys((i18n.current(), *i18n.LANGUAGES))
    catalogues = {language: _sentences(language) for language in languages}
    return f"export default {json.dumps(catalogues, ensure_ascii=False)};\n"


def _sentences(language: str) -> dict[str, str]:
    found = gettext.translation("web", i18n.CATALOGUES, [language], _Catalogue, fallback=True)
    return found.sentences if isinstance(found, _Catalogue) else {}

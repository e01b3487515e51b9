"""Build dist/torosnet with PyInstaller. scripts/bundle and scripts/bundle.cmd call this."""

import sys
from importlib.util import find_spec
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).resolve().parents[1]
# Development tools that our libraries can use, and parts of Python that no bot needs.
LEFT_OUT = {
    *("PIL", "babel", "hypothesis", "mypy", "pytest", "setuptools", "trio"),
    *("antigravity", "distutils", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "this"),
    *("tkinter", "turtle", "turtledemo", "venv"),
}


def build():
    # A user's bot may import anything from the standard library.
    library = {name for name in sys.stdlib_module_names if not name.startswith("_")} - LEFT_OUT
    PyInstaller.__main__.run(
        [
            str(ROOT / "scripts" / "bundle_main.py"),
            *("--name=torosnet", "--noconfirm", "--log-level=ERROR", f"--paths={ROOT}"),
            *(f"--distpath={ROOT / 'dist'}", f"--workpath={ROOT / 'build'}"),
            f"--specpath={ROOT / 'build'}",
            # These import their modules by name, where PyInstaller cannot see it.
            *("--collect-all=torosnet", "--collect-submodules=textual.widgets"),
            *("--collect-submodules=zeroconf", "--collect-submodules=rich._unicode_data"),
            "--collect-data=confusable_homoglyphs",
            *("--copy-metadata=torosnet", "--copy-metadata=textual"),
            *(f"--hidden-import={name}" for name in sorted(library) if is_present(name)),
            *(f"--exclude-module={name}" for name in sorted(LEFT_OUT - {"distutils"})),
        ]
    )
    print(f"The bundle is {ROOT / 'dist' / 'torosnet'}. Copy the whole folder.")


def is_present(module):
    return find_spec(module) is not None


if __name__ == "__main__":
    build()

"""Make .venv hold this checkout, at the locked versions.

    install.py [--check] [EXTRA]

EXTRA names optional dependencies in pyproject.toml, such as "dev". With --check, nothing is
installed, and the exit status says whether .venv is up to date. scripts/setup and
scripts/setup.cmd find a Python and call this, so it uses only the standard library.
"""

import os
import sys
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")
SUFFIX = ".exe" if sys.platform == "win32" else ""
PYTHON = PROGRAMS / f"python{SUFFIX}"
# This exists while an installation runs. If it is found later, packages may be half written.
UNFINISHED = VENV / "unfinished"


def main(arguments):
    extra = next((each for each in arguments if each != "--check"), "")
    if "--check" in arguments:
        return 0 if is_installed(extra) else 1
    # Two terminals may start at the same time. The second waits for the first.
    with (ROOT / ".venv.lock").open("w") as file:
        lock(file)
        if not (is_installed(extra) and succeeds(PYTHON, "-c", "")):
            install(extra)
    return 0


def fingerprint():
    files = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "requirements.lock").read_bytes()
    return str(zlib.crc32(os.fsencode(ROOT) + files)).encode()


def is_installed(extra):
    stamp = VENV / f"installed{extra}"
    has_command = (PROGRAMS / f"torosnet{SUFFIX}").exists()
    return has_command and stamp.exists() and stamp.read_bytes() == fingerprint()


def install(extra):
    import shutil

    print("Setting up in .venv. This happens once.", file=sys.stderr, flush=True)
    uv = shutil.which("uv")
    if UNFINISHED.exists() or not succeeds(PYTHON, "-c", "" if uv else "import pip"):
        shutil.rmtree(VENV, ignore_errors=True)
    VENV.mkdir(exist_ok=True)
    UNFINISHED.touch()
    if uv and not PYTHON.exists():
        run(uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, VENV)
    elif not PYTHON.exists():
        run(sys.executable, "-m", "venv", VENV)
    if uv:
        installer = [uv, "pip", "install", "--python", PYTHON]
    else:
        installer = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    project = f".[{extra}]" if extra else "."
    run(*installer, "--quiet", "--constraint", "requirements.lock", "--editable", project)
    for name in ("installed", f"installed{extra}"):
        (VENV / name).write_bytes(fingerprint())
    UNFINISHED.unlink()


def lock(file):
    """Wait for a lock that the system releases when this process ends."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX)
        return
    import msvcrt

    # Each call gives up after ten seconds.
    for _ in range(180):
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            return
        except OSError:
            continue
    sys.exit("Another window is still setting up. Close it, and try again.")


def succeeds(*command):
    import subprocess

    try:
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0
    except OSError:
        return False


def run(*command):
    import subprocess

    # Standard input and output belong to the game, which may be in a pipe.
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        print(
            "The set-up failed, for the reason above. It needs the internet and some disk space.\n"
            "Run the same command to try again from the start.",
            file=sys.stderr,
        )
        sys.exit(2)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        print(f"Cannot set up: {error}. Copy torosnet to a folder of your own.", file=sys.stderr)
        sys.exit(2)

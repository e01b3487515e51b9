"""The entry point: chooses the language, runs a command, and turns an error into a sentence."""

import gc
import gettext
import io
import os
import sys
from itertools import pairwise

from torosnet.errors import INTERRUPTED, OUR_OWN_FAULT, TorosnetError
from torosnet.store import preferences
from torosnet.ui import words


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run() -> None:
    # Starting up makes many objects and little garbage: the usual pace of collection would take
    # a seventh of the time.
    gc.set_threshold(100_000, 1, 1)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Help texts are translated as the commands are defined, so the language comes first.
    _speak(_language_in(sys.argv[1:]) or preferences.recall("language"))
    import click

    from torosnet.cli.group import torosnet

    # What has been loaded so far is never garbage, so no collection need look at it, nor the last.
    gc.freeze()
    try:
        sys.exit(torosnet(prog_name="torosnet", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except TorosnetError as error:
        from torosnet.ui import output, sentences

        output.say(sentences.error(error), file=sys.stderr)
        sys.exit(error.exit_code)
    except Exception:
        # Python's own status for this would be 1, which says that somebody cheated.
        sys.excepthook(*sys.exc_info())
        sys.exit(OUR_OWN_FAULT)


def _language_in(arguments: list[str]) -> str | None:
    parts = [part for argument in arguments for part in argument.split("=", 1)]
    return next(
        (value for flag, value in reversed(list(pairwise(parts))) if flag == "--lang"), None
    )


def _speak(wanted: str | None) -> None:
    language = wanted if wanted and wanted in words.LANGUAGES else words.of_locale()
    words.use(language)
    # click finds its own sentences through gettext's process-wide settings.
    os.environ["LANGUAGE"] = language
    gettext.bindtextdomain("click", words.CATALOGUES)
    gettext.textdomain("click")

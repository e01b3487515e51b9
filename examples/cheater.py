"""Joins a real game and lies about its first answer, so that you can see it caught.

python examples/cheater.py ADDRESS [--bind ADDRESS]

The public API cannot lie, so this reaches inside torosnet. It plays under a throwaway key.
"""

import argparse
import asyncio
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from torosnet import TorosnetError
from torosnet.bots.runner import load
from torosnet.modes.demo import lying_once
from torosnet.runtime import factory
from torosnet.runtime.options import Options
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import verdicts


async def cheat(address: str, bind: str | None) -> int:
    options = Options(name="cheater", bind=bind, bot=load.load("medium"), scorer=lying_once())
    with TemporaryDirectory() as folder, closing(DataDir(Path(folder))) as data_dir:
        verdict = await factory.join(data_dir, options, address, wait=30).play()
    print(verdicts.headline(verdict), *verdicts.details(verdict), sep="\n")
    return verdict.exit_code


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("address")
    parser.add_argument("--bind")
    try:
        sys.exit(asyncio.run(cheat(**vars(parser.parse_args()))))
    except TorosnetError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)

"""torosnet, but the first answer that it gives is false."""

from functools import partial

from torosnet.cli.main import main
from torosnet.modes.demo import lying_once
from torosnet.runtime import options

options.Options = partial(options.Options, scorer=lying_once())
main()

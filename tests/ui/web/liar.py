"""torosnet, but the first answer that it gives is false."""

from torosnet.cli.main import main
from torosnet.engine.config import Scorer
from torosnet.modes.demo import lying_once
from torosnet.runtime import options


class LyingOptions(options.Options, frozen=True, kw_only=True):
    scorer: Scorer = lying_once()


options.Options = LyingOptions
main()

"""torosnet, but the first answer that it gives is false."""

from functools import partial

from torosnet.cli.main import main
from torosnet.match import tables
from torosnet.match.demo import lying_once

tables.Choices = partial(tables.Choices, scorer=lying_once())
main()

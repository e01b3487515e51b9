"""torosnet, but the first answer that it gives is false."""

from functools import partial

from torosnet.cli.main import main
from torosnet.match import choices
from torosnet.match.demo import lying_once

choices.Choices = partial(choices.Choices, scorer=lying_once())
main()

"""The commands that teach and rank: review, hint and arena."""

import click

# cli/group.py adds these to `torosnet`.
COMMANDS: tuple[click.Command, ...] = ()

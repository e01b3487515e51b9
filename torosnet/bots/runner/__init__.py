"""Runs a bot within a time limit: a built-in level, or a user's function or program."""

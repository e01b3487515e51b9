"""Finds good guesses: by search, and from the trees that ship with the package."""

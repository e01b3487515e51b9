"""The data folder: this installation's key, the players that it knows, and its matches."""

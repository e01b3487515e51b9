"""The listening end: admits an opponent, teammates and spectators."""

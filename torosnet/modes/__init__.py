"""Ways to play that are built from ordinary matches: the arena, the demo and the bot server."""

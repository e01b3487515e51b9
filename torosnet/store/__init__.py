"""What an installation keeps: its identity, the players it knows and its matches."""

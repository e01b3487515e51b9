"""What the commands that do not play print: verdicts, history, games, advice and rankings."""

"""The commands. Each imports what it needs only when it runs, so that start-up is quick."""

"""Advice on a game in play, and the review of a finished one."""

"""Strategies, the search behind them, and the review of a finished match."""

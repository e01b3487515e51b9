"""The built-in bots, the solver behind them, and the runner of users' bots."""

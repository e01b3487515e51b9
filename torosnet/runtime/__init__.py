"""Runs the engine: connects its state machines to the network, the disk and the seats."""

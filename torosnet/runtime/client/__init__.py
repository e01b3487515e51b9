"""The dialling end: finds the game that was asked for, connects, and reconnects."""

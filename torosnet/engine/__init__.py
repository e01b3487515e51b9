"""One side of a match and its seats, as a state machine that returns effects."""

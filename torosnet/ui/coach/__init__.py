"""The words of the review, the hint and the arena, as plain lines."""

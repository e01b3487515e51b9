"""A seat on standard input and output: plain lines for people, JSON lines for programs."""

"""What to show, for every interface, and in which language. Nothing here draws or does I/O."""

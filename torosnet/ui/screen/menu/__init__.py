"""The main menu, and the steps from each of its choices to a match."""

"""The full screen: the main menu, and the screen of a match."""

"""The screen of a match. It draws what the presenter gives, and acts through a seat."""

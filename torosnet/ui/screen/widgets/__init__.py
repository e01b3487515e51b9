"""The widgets and dialogs that the menu and the game share."""

"""What people and programs see: plain lines, JSON lines, the full screen and the web page."""

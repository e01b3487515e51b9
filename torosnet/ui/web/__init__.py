"""A phone as a seat: a page that this machine serves, and a QR code that leads to it."""

"""The functions of the public API. `torosnet` exports them."""

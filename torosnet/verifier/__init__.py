"""Verifies record files, folders of them, and stored matches."""

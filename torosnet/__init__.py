"""Toros y Vacas between machines on a home network."""

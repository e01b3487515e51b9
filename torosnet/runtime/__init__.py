"""Carries out a Side's effects on a link and a store."""

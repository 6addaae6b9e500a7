"""Moves through a run of a lab."""

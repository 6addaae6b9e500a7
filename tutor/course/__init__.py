"""Loads the course."""

"""Loads and checks the course."""

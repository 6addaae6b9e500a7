"""Finds what is wrong in the course's files."""

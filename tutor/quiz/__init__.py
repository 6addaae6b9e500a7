"""Reads answers, marks them and picks questions."""

"""Turns maths, prose and charts into styled lines."""

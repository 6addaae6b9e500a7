"""Paints charts on a canvas of character cells."""

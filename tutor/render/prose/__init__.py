"""Markdown with maths, parsed and rendered to styled lines."""

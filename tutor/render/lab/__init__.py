"""Lays out a lab: its frame, its working and its source."""

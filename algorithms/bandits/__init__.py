"""Strategies for multi-armed bandits. Every array has a leading axis of independent runs."""

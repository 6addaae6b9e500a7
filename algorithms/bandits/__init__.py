"""Strategies for multi-armed bandits. A rule sees one run; a generator's arrays have a leading axis of runs."""

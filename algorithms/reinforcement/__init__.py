"""Learning values and policies from experience."""

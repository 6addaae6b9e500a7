"""Chapter 12: multi-armed bandits."""

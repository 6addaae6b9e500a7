"""Chapter 4: linear classification."""

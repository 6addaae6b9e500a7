"""Chapter 6: learning theory."""

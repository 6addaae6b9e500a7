"""Chapter 7: kernel methods."""

"""Chapter 10: solving MDPs."""

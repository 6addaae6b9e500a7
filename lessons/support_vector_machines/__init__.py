"""Chapter 8: support vector machines."""

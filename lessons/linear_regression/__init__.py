"""Chapter 3: linear regression."""

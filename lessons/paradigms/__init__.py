"""Chapter 1: learning paradigms."""

"""Chapter 2: overview of supervised learning."""

"""Chapter 9: Markov decision processes."""

"""Solving a Markov decision process whose model is known."""

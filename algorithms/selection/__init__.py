"""Estimating error, choosing between models and combining them."""

"""The store of attempts, and the review schedule derived from it."""

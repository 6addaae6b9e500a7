"""Models of a class label."""

"""Models of a real-valued target."""

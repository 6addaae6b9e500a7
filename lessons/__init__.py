"""The course: what is said, shown and asked."""

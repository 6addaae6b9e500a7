"""The course's algorithms, each a short generator that yields one immutable step an update."""

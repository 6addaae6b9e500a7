"""Finding structure in inputs that have no targets."""

"""Times mltutor beside its peers. `python -m benchmarks` prints every ratio from one run."""

"""A row of states with an exit at each end."""

from string import ascii_uppercase

from algorithms.problems.mdp import MDP, from_outcomes


def random_walk(size: int, left_exit: float = 0) -> MDP:
    """States A, B, … and then the terminal one. Leaving on the right pays 1, and other moves pay 0."""
    names = list(ascii_uppercase[:size])
    row = ["end", *names, "end"]
    left = [(name, "left", row[i], 1.0, left_exit * (i == 0)) for i, name in enumerate(names)]
    right = [(name, "right", row[i + 2], 1.0, float(i == size - 1)) for i, name in enumerate(names)]
    return from_outcomes(left + right, names)

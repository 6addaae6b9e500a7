"""The table that SARSA and Q-learning start from on the small cliff.

Both converge from any table. In a table of zeros the best action and the next one have the same value, so the
first updates could not show how the two methods differ.
"""

from lessons.kit import Choice

START = Choice(
    "q0", "guesses", "On the small cliff, Q starts from rough guesses or from 0", ("guesses", "zeros")
)
GUESSES = {  # left, up, down, right
    "0,0": (-6.0, -5.0, -4.0, -3.0),
    "0,1": (-5.0, -4.0, -4.0, -3.0),
    "0,2": (-4.0, -3.0, -3.0, -2.0),
    "0,3": (-3.0, -2.0, -1.0, -2.0),
    "1,0": (-6.0, -5.0, -7.0, -2.0),
    "1,1": (-7.0, -6.0, -50.0, -5.0),
    "1,2": (-4.0, -3.0, -50.0, -1.0),
    "1,3": (-3.0, -2.0, 0.0, -2.0),
    "2,0": (-6.0, -1.0, -7.0, -50.0),
}

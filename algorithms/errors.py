"""The one error that algorithms raise."""


class Unsolvable(ValueError):
    """The problem has no answer by this method. The message says why, in a sentence for the learner."""

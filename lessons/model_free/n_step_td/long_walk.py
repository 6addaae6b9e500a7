"""The experiment on which the presets of both labs compare learners."""

LONG_WALK = {"problem": "long-walk", "episodes": 10, "runs": 20}

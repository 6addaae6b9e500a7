"""What the labs of “n-step TD and traces” share."""

LONG_WALK = {"problem": "long-walk", "episodes": 10, "runs": 20}

"""Learning theory: bounds, version spaces and shattering."""

"""What the labs of “Ridge and lasso” share."""

OPENING = "An infinite λ allows no weight but the intercept."
TERMS = "ρ is the feature times what the others leave unexplained; z is its sum of squares."

"""Two-class problems that are small enough to follow by hand. Each point is x₁,x₂,class."""

SMALL = {
    # A line through the origin separates these, and each of the perceptron's mistakes turns it well round.
    "ten-points": "5,3,1; 3,2,1; -5,3,0; -5,0,0; 4,0,1; -3,-1,0; -2,-3,1; -3,3,0; 0,-3,1; -4,-3,0",
}

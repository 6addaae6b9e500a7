"""Two-class problems that are small enough to follow by hand. Each point is x₁,x₂,class."""

SMALL = {
    # AdaBoost's vote gets these right with five stumps, and not with fewer.
    "five-cuts": "2,1,0; 7,1,0; 2,2,0; 7,2,1; 2,3,0; 9,3,1; 4,4,0; 8,4,1; 4,5,1; 8,5,1",
    # A tree can only follow this slanted boundary in steps, and each resample gives it other steps.
    "diagonal": (
        "1,1,0; 5,1,0; 9,1,0; 4,2,0; 8,2,1; 11,2,1; 1,3,0; 4,3,0; "
        "9,3,1; 2,4,0; 7,4,1; 11,4,1; 1,5,1; 4,5,1; 7,5,1"
    ),
    # A tree needs four questions for these, and each one puts some points right.
    "staircase": "1,1,1; 1,2,0; 1,3,0; 2,1,1; 2,2,0; 2,3,0; 3,1,1; "
    "3,2,0; 3,3,0; 4,1,1; 4,2,1; 4,3,0; 5,1,0; 5,2,1",
    # One class lies between two parts of the other, so a network needs two hidden units.
    "band": "-5,-1,0; -5,2,0; -3,3,0; -3,1,0; -2,-3,1; -1,-1,1; 1,1,1; "
    "2,3,1; 3,-1,0; 3,-3,0; 5,-2,0; 5,1,0; 0,-2,1; 0,2,1",
    # No line separates these, so the cross-entropy has a minimum.
    "twelve-points": (
        "-2.5,1,0; -3,2,0; 2,-1,0; 1.5,1,1; -0.5,-0.5,0; -0.5,1.5,1; "
        "-1.5,-1.5,0; 3,-2,1; -3,0,0; 2,2,1; 2.5,0,1; 0.5,-2,1"
    ),
    # A line through the origin separates these, and each of the perceptron's mistakes turns it well round.
    "ten-points": "5,3,1; 3,2,1; -5,3,0; -5,0,0; 4,0,1; -3,-1,0; -2,-3,1; -3,3,0; 0,-3,1; -4,-3,0",
    # One point strays among the other class. Each rise of a soft margin's C, from 0.01 to 1, frees some points.
    "one-stray": "-5.5,1,0; -2.5,-3,0; -2.5,-1,0; -0.5,3,0; -3.5,2,0; -3,-2,0; "
    "-1,0,1; 3,-3,1; 3.5,-2,1; 2,2,1; 5.5,-1,1; 3.5,3,1",
    # SMO takes four steps. The first pair gives up its α to the second, which ends as the support vectors.
    "four-a-side": "3,3,1; -3,2,0; 1.5,-2,1; -1.5,-2,0; 6,2,1; -6,-3,0; 6,0,1; -6,0,0",
    # The widest street is upright, and 6 wide.
    "wide-gap": "-3,2,0; -5,-2,0; -6,1,0; 3,-3,1; 3,3,1; 6,0,1",
    # There are three support vectors. Only the one that is far from its class is an error when left out.
    "one-outpost": "-7,2,0; 2,1,1; -1,0,0; 2,-2,1; 4,3,1; -7,-2,0; 5,-1,1; -8,0,0",
}

"""Small problems that only the labs of linear classifiers offer."""

# One feature: the samples of class 0, then those of class 1.
ON_A_LINE = {
    # The means are 3 and 7, the shared variance is 4, and the priors are ¼ and ¾.
    "rare-and-common": ((0, 3, 6), (3.5, 5.5, 6, 6.5, 7, 7.5, 8, 9, 10)),
    # The standard deviation is 5, so an outlier moves in whole numbers.
    "three-a-side": ((-7, -5, -1), (1, 5, 7)),
}
# Two features. Each point is x₁,x₂,class.
IN_A_PLANE = {
    # The means lie side by side, but both classes stretch along the diagonal.
    "two-streaks": "-4,-3,0; -3.5,-1.5,0; -0.5,0.5,0; -0.5,1.5,0; 1,2.5,0; "
    "-1,-2.5,1; 0.5,-1.5,1; 0.5,-0.5,1; 3.5,1.5,1; 4,3,1",
    "three-threes": "-3,0,0; -2,-2,0; -1,-1,0; 3,-1,1; 2,-2,1; 2,0.5,1; 0,2.5,2; -1.5,2,2; 0.5,1,2",
}

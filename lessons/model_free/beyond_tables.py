"""Three labs, each of which drops one assumption of the finite MDP."""

from lessons.model_free import belief_lab, fitted_q_lab, game_lab

LABS = [fitted_q_lab.LAB, belief_lab.LAB, game_lab.LAB]
DRILLS = [belief_lab.DRILL]

"""The labs and the drill of the first lesson."""

from lessons.paradigms.network_lab import NEURAL_NETWORK
from lessons.paradigms.tree_lab import DECISION_TREE, INFORMATION_GAIN

LABS = [DECISION_TREE, NEURAL_NETWORK]
DRILLS = [INFORMATION_GAIN]

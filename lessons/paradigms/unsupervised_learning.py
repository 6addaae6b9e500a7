"""The labs and the drill on learning without targets."""

from lessons.paradigms.k_means_lab import K_MEANS, K_MEANS_ROUND
from lessons.paradigms.map_lab import SELF_ORGANISING_MAP

LABS = [K_MEANS, SELF_ORGANISING_MAP]
DRILLS = [K_MEANS_ROUND]

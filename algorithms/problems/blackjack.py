"""Blackjack from an endless deck. The dealer draws to 17, and a two-card 21 is like any other."""

from collections import defaultdict
from functools import cache

import numpy as np

from algorithms.arrays import Matrix, Vector
from algorithms.problems.mdp import MDP, Outcome, from_outcomes

Hand = tuple[int, bool]  # the total, and whether an ace in it counts as 11
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
# Below 12 a card can do no harm, so the player's decisions start there.
STATES = [(total, ace, shown) for ace in (False, True) for total in range(21, 11, -1) for shown in CARDS]


def _add(hand: Hand, card: int) -> Hand:
    total, ace = hand
    if card == 1 and total <= 10:
        return total + 11, True
    return (total + card - 10, False) if ace and total + card > 21 else (total + card, ace)


@cache
def _draw_to(hand: Hand, goal: int) -> dict[Hand, float]:
    """The chance of each final hand, when cards are drawn until the total reaches the goal."""
    if hand[0] >= goal:
        return {hand: 1.0}
    chances: dict[Hand, float] = defaultdict(float)
    for card, p in CARDS.items():
        for final, q in _draw_to(_add(hand, card), goal).items():
            chances[final] += p * q
    return chances


def _name(total: int, ace: bool, shown: int) -> str:
    return f"{'soft' if ace else 'hard'} {total} v {'A' if shown == 1 else shown}"


@cache
def blackjack() -> MDP:
    """The 200 STATES and then the terminal one. A win pays 1, a draw 0 and a loss −1."""
    outcomes: list[Outcome] = []
    for total, ace, shown in STATES:
        name = _name(total, ace, shown)
        for (dealer, _), p in _draw_to(_add((0, False), shown), 17).items():
            outcomes.append((name, "stick", "end", p, 1 if dealer > 21 else float(np.sign(total - dealer))))
        for card, p in CARDS.items():
            hand = _add((total, ace), card)
            bust = hand[0] > 21
            outcomes.append((name, "hit", "end" if bust else _name(*hand, shown), p, -1 if bust else 0))
    return from_outcomes(outcomes)


def deal() -> Vector:
    """The chance of starting in each state."""
    hands = _draw_to((0, False), 12)
    return np.array([hands.get((total, ace), 0) * CARDS[shown] for total, ace, shown in STATES] + [0])


def stick_from(least: int) -> Matrix:
    """The policy that sticks on this total or more."""
    return np.array([[total >= least, total < least] for total, _, _ in STATES] + [[0, 0]], dtype=float)

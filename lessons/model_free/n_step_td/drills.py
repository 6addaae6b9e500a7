"""The drills of “n-step TD and traces”."""

from random import Random

import numpy as np

from algorithms.planning.returns import discounted_return
from algorithms.problems.experience import Recording
from algorithms.reinforcement.n_step_td import n_step_td
from algorithms.reinforcement.td_lambda import Credit, td_lambda
from algorithms.reinforcement.traces import Trace, accumulating_trace, replacing_trace
from lessons.kit import Compute, Drill, Mistake, Question, Redraw, factor, table, tex
from lessons.model_free import by_hand


def n_step_returns(random: Random) -> Question:
    gamma, lam = random.choice([1, 0.5]), 0.5
    V = tuple(random.sample([-8, -4, 4, 8, 12, 16], 4))
    rewards = random.choices((-8, -4, 0, 4, 8), k=4)
    walk = [Recording(range(4), [0] * 4, rewards)]
    steps = [next(n_step_td(by_hand.moves_of(walk), V, n, 0.5, gamma)) for n in (1, 2, 3, 4)]
    G = np.array([step.target for step in steps])
    # Offline, with α = 1 and no revisits, TD(λ) moves a state exactly to its λ-return.
    mixed = list(td_lambda(by_hand.moves_of(walk), np.array(V, dtype=float), lam, 1, gamma, online=False))[
        -1
    ].V[0]
    by_hand.require_short([*G, mixed])
    paid = np.array([discounted_return(rewards[:n], gamma) for n in (1, 2, 3, 4)])
    ahead = np.array([step.ahead for step in steps])
    wrong_returns = by_hand.telling(
        G,
        Mistake(
            "left out the next state's value", paid, r"Add $\gamma^n V(s_{t+n})$ for the rest of the episode."
        ),
        Mistake(
            "discounted the estimate once",
            paid + gamma * ahead,
            r"It lies $n$ steps ahead, so use $\gamma^n$.",
        ),
    )
    wrong_mix = [
        Mistake(
            "gave the full return too little weight",
            (1 - lam) * G @ lam ** np.arange(4),
            r"It takes all the weight that is left, $\lambda^3$, so that the weights sum to 1.",
        ),
        Mistake("took the plain mean", G.mean(), r"The weights fall by $\lambda$ each time."),
    ]
    lines = [
        f"- $v^{{({n})}} = "
        + " + ".join(
            rf"{tex(gamma**k)} \cdot {factor(x)}" for k, x in enumerate([*rewards[:n], ahead[n - 1]])
        )
        + f" = {tex(G[n - 1])}$"
        for n in (1, 2, 3, 4)
    ]
    # With α = ½, a one-step episode that pays twice a value leaves the lab holding that value.
    primers = [Recording([s], [0], [2 * value]) for s, value in enumerate(V)]
    return Question(
        rf"An episode runs {by_hand.chain(walk[0])} (state, reward, state, …), and $\gamma = {gamma}$. "
        "Take the estimates as fixed:" + table(["state", *"ABCD"], [["$V$", *V]]),
        [
            Compute("What are the 1-, 2-, 3- and 4-step returns from $A$?", G, 2, wrong_returns),
            Compute(r"What does 2-step TD with $\alpha = 0.5$ make $V(A)$?", steps[1].V[0], 2),
            Compute(rf"What is the $\lambda$-return from $A$, for $\lambda = {lam}$?", mixed, 2, wrong_mix),
        ],
        "Take $n$ rewards, then the estimate of the state reached, which is 0 at the end:\n\n"
        + "\n".join(lines)
        + f"\n\n2-step TD gives ${tex(V[0])} + 0.5({tex(G[1])} - {factor(V[0])}) = {tex(steps[1].V[0])}$.\n\n"
        r"The $\lambda$-return weighs the four by $0.5$, $0.25$, $0.125$ and the remaining $0.125$, "
        f"which gives ${tex(mixed)}$. In the lab, the first four steps only set the estimates.",
        r"The $n$-step return has weight $(1 - \lambda)\lambda^{n-1}$, and the full return takes what is left.",
        by_hand.link("n-step-td", {"n": 2, "alpha": 0.5, "gamma": gamma}, primers + walk),
    )


def eligibility_trace(random: Random) -> Question:
    gamma, lam = random.choice([(1, 0.5), (0.5, 1), (0.8, 0.5), (0.5, 0.8), (1, 0.8)])
    alpha, reward = random.choice([0.1, 0.2, 0.5]), random.choice([-10, 10, 20])
    walk = [Recording(random.choices(range(3), k=4), [0] * 4, [0, 0, 0, reward])]
    if len(set(walk[0].states)) < 3:
        raise Redraw

    def trace(gamma: float, lam: float, kind: Trace = accumulating_trace) -> list[Credit]:
        return list(td_lambda(by_hand.moves_of(walk), np.zeros(3), lam, alpha, gamma, kind))

    steps, replaced = trace(gamma, lam), trace(gamma, lam, replacing_trace)[-1].e
    e, V = steps[-1].e, steps[-1].V
    slips = by_hand.telling(
        e,
        Mistake("reset the trace to 1", replaced, "That is a replacing trace. An accumulating one adds 1."),
        Mistake(
            "left out the discount", trace(1, lam)[-1].e, r"Traces fade by $\gamma\lambda$, not by $\lambda$."
        ),
        Mistake("faded the new visit too", gamma * lam * e, "Fade first, and then add 1."),
    )
    only_last = Mistake(
        "updated only the last state", trace(gamma, 0)[-1].V, "Every state with a trace is updated."
    )
    added = Mistake("added to the old trace", e, "A replacing trace is set to 1 at each visit.")
    return Question(
        rf"Run TD($\lambda$) with $\lambda = {lam}$, $\gamma = {gamma}$ and $\alpha = {alpha}$ on the episode "
        f"{by_hand.chain(walk[0])} (state, reward, state, …). Values and traces start at 0. At each step the "
        "traces fade, then the state being left is marked, then the values are updated.",
        [
            Compute("What are the accumulating traces of $A$, $B$ and $C$ in the last update?", e, 3, slips),
            Compute("With those traces, what are $V(A)$, $V(B)$ and $V(C)$ at the end?", V, 2, [only_last]),
            Compute(
                "What would the three traces be in that update, if they were replacing?", replaced, 3, [added]
            ),
        ],
        rf"Multiply every trace by $\gamma\lambda = {tex(gamma * lam)}$, and add 1 to the state being left:"
        + table(["leaving", "$e(A)$", "$e(B)$", "$e(C)$"], [["ABC"[step.move.s], *step.e] for step in steps])
        + rf"The first three TD errors are 0, and the last is ${reward}$. So $V = \alpha\delta e = {tex(V)}$."
        f"\n\nA replacing trace is reset to 1, so only the latest visit counts: ${tex(replaced)}$.",
        r"A visit $k$ steps before the last one has faded to $(\gamma\lambda)^k$.",
        by_hand.link("td-lambda", {"lambda": lam, "alpha": alpha, "gamma": gamma}, walk),
    )


DRILLS = [
    Drill("n-step-return", "n-step and λ-returns", n_step_returns),
    Drill("eligibility-trace", "Eligibility traces", eligibility_trace),
]

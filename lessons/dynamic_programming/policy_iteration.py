"""The policy-iteration lab, and its drill."""

from random import Random

import numpy as np

from algorithms.planning.bellman import action_values, best_actions
from algorithms.planning.policy_evaluation import Sweep, policy_evaluation
from algorithms.planning.policy_iteration import Improvement, policy_iteration
from algorithms.problems.mdp import Outcome, from_outcomes
from lessons.kit.charts import Axis, Chart, Plot, Tally
from lessons.kit.drill import Drill, Redraw, csv, table
from lessons.kit.lab import Lab, Moment, Preset, Run, Setup, Versus, View
from lessons.kit.params import Number
from lessons.kit.questions import Choose, Compute, LabLink, Mistake, Option, Question
from lessons.kit.working import Calc, Pick, Predict, count, factor, num, numbered, tex
from lessons.views.worlds import GAMMA, MAP, SLIP, WORLD, planning_world

Step = Sweep | Improvement
THETA = Number("theta", 0.05, "Evaluation stops once no value moves by more than θ", 1e-9, 100)
EVALUATE = r"V(s) \leftarrow \sum_a \pi(a \mid s)\, Q(s,a)"
LOOK_AHEAD = r"Q(s,a) = R(s,a) + \gamma \sum_{s'} P(s' \mid s,a)\, V(s')"
LIMIT = 200_000


def start(setup: Setup) -> Run[Step]:
    world, gamma = planning_world(setup), setup[GAMMA]
    mdp = world.mdp
    first = Sweep(mdp.uniform_policy(), np.zeros_like(mdp.R), np.zeros(len(mdp.states)), 0)
    largest = max(float(np.abs(mdp.R).max()), 1e-3)

    def choices(step: Step, state: int) -> Tally:
        actions = np.flatnonzero(mdp.allowed[state])
        Q = step.Q[state, actions]
        used = np.flatnonzero(step.policy[state, actions]).tolist()
        names = world.action_names(mdp.allowed[state])
        return Tally(f"Q at {world.place(state)}", names, Q, float(np.abs(Q).max()), used, signed=True)

    def swept(now: Sweep, before: Step, changes: Chart) -> View:
        moved = np.abs(now.V - before.V)
        s = int(np.where(mdp.terminal, -1, moved).argmax())
        Q = now.Q[s, now.policy[s] > 0]
        label = f"V({mdp.states[s]})"
        if len(Q) == 1:
            backup = world.look_ahead(s, int(now.policy[s].argmax()), before.V, gamma, now.Q)
            calc = Calc(f"{EVALUATE}, \\quad {LOOK_AHEAD}", backup.expression, now.V[s], backup.values, label)
            ahead = (
                ", ".join(f"@v{i} with chance @p{i}" for i in range(4) if f"v{i}" in calc.values) or "@ahead"
            )
            ask = (
                f"In {world.place(s)} the policy's action has R = @R and leads to value {ahead}; γ = @gamma."
            )
        else:
            terms = numbered("q", Q)
            calc = Calc(
                f"{EVALUATE}, \\quad {LOOK_AHEAD}", f"({' + '.join(terms)})/{len(Q)}", now.V[s], terms, label
            )
            ask = f"In {world.place(s)} the policy picks evenly among actions with Q = @{', @'.join(terms)}."
        text = f"Evaluation sweep: the largest change was {num(now.change)}, in {world.place(s)}."
        if now.change <= setup[THETA]:
            text += " The values have all but settled."
        grid = world.chart("Evaluating the policy", now.V, now.policy > 0, moved >= 0.005)
        predict = Predict(f"{ask} What is its new value?", calc, before.V[s])
        return View([grid, changes, choices(now, s)], [calc], text, predict)

    def improved(now: Improvement, changes: Chart, last: bool) -> View:
        s = int((now.beaten if now.beaten.any() else ~mdp.terminal).argmax())
        best = now.policy[s] > 0
        calc = world.look_ahead(s, int(best.argmax()), now.V, gamma, now.Q, LOOK_AHEAD)
        if last:
            text = "No action can be beaten, so the policy is greedy for its own values: it is optimal."
        elif now.beaten.any():
            text = (
                f"Improvement: {count(now.beaten.sum(), 'state')} dropped an action that another one beats. "
                f"In {world.place(s)} the best is {' or '.join(world.action_names(best))}."
            )
        else:
            text = "Nothing changed on these rough values. They will now be computed exactly, to be sure."
        grid = world.chart("Acting greedily", now.V, now.policy > 0, now.beaten)
        names, right = world.action_names(mdp.allowed[s]), np.flatnonzero(best[mdp.allowed[s]]).tolist()
        ask = Pick(f"The policy is now improved. Which action is greedy in {world.place(s)}?", names, right)
        return View([grid, choices(now, s), changes], [calc], text, ask if len(right) < len(names) else None)

    def show(moment: Moment[Step]) -> View:
        curve = moment.curve("change")
        y = Axis("largest change", 1e-4 * largest, 3 * largest, log=True)
        changes = Plot("Each sweep", Axis.steps(len(np.ravel(curve.x)), LIMIT, "sweep"), y, [curve])
        if isinstance(moment.now, Improvement):
            return improved(moment.now, changes, moment.stopped == "finished")
        if moment.n:
            return swept(moment.now, moment.before, changes)
        grid = world.chart("The random policy", first.V, first.policy > 0)
        text = (
            "Every value starts at 0, and the policy picks each action equally often. Sweeps use two arrays."
        )
        return View([grid, changes], [f"{EVALUATE}, \\quad {LOOK_AHEAD}"], text)

    def track(step: Step) -> dict[str, float]:
        if isinstance(step, Improvement):
            return {"beaten": step.beaten.sum()}
        return {} if step is first else {"change": step.change}

    def result(end: Moment[Step]) -> dict[str, object]:
        Q = action_values(mdp, end.now.V, gamma)
        return {**world.result(end.now.V, Q, end.now.policy > 0), "improvements": len(end.values("beaten"))}

    return Run(
        first=first,
        steps=lambda rng: policy_iteration(mdp, first.policy, gamma, setup[THETA]),
        limit=LIMIT,
        show=show,
        result=result,
        track=track,
        subject=world.name,
        notes=world.notes,
        adjusted=world.adjusted,
        milestone=("improvement", "beaten"),
        editable=world.editable,
    )


LABS = [
    Lab(
        "policy-iteration",
        "Policy iteration",
        [WORLD, GAMMA, SLIP, THETA, MAP],
        start,
        [policy_iteration, policy_evaluation, action_values],
        [
            Preset(
                "Thin ice",
                "On ice the agent below the pit (row 2, column 3) turns its back on it and pushes into the edge.",
                {"world": "slippery", "gamma": 0.99, "slip": 0.5},
                lambda run: run.result["policy"]["2,3"] == ["down"] != run.other.result["policy"]["2,3"],
                Versus({"slip": 0}),
            ),
            Preset(
                "One round is enough",
                "The random policy's values are poor, yet acting greedily on them is already optimal here.",
                {"world": "corners", "gamma": 1},
                lambda run: run.end.values("beaten")[1] == 0 and run.result["v"]["0,3"] == -3,
            ),
            Preset(
                "No way out",
                "This world never ends, so with γ = 1 its rewards add up for ever and there are no values.",
                {"world": "jumps", "gamma": 1},
                lambda run: run.end.stopped == "diverged",
            ),
        ],
        file="mdp",
    )
]


def greedy_improvement(random: Random) -> Question:
    gamma, names = random.choice([0.5, 0.8, 0.9]), ["a", "b", "c"]
    V = np.array([0.0, *random.sample(range(-10, 21, 2), 2)])
    rows = [
        (name, random.randint(-3, 5), p) for name, p in zip(names, random.sample([0, 0.2, 0.5, 0.8, 1], 3))
    ]
    outcomes: list[Outcome] = []
    for name, reward, p in rows:
        outcomes += [("s", name, "x", p, reward), ("s", name, "y", round(1 - p, 1), reward)]
    mdp = from_outcomes(outcomes, ["s", "x", "y"])
    Q = action_values(mdp, V, gamma)[0]
    best = best_actions(Q[None], mdp.allowed[:1])[0]
    if best.sum() > 1:
        raise Redraw
    mistakes = [
        Mistake(
            "left out the discount", action_values(mdp, V, 1)[0], r"The next value is multiplied by $\gamma$."
        ),
        Mistake(
            "discounted the reward", gamma * action_values(mdp, V, 1)[0], "The first reward counts in full."
        ),
    ]
    sums = [
        rf"- $Q(s,{name}) = {reward} + {gamma}({tex(p)} \cdot {factor(V[1])} + {tex(1 - p)} \cdot {factor(V[2])})"
        f" = {tex(value)}$"
        for (name, reward, p), value in zip(rows, Q)
    ]
    # Paying x's and y's values on leaving them gives the lab these same action values.
    outcomes += [("x", "leave", "end", 1, V[1]), ("y", "leave", "end", 1, V[2])]
    return Question(
        rf"A policy has been evaluated: $V(x) = {tex(V[1])}$ and $V(y) = {tex(V[2])}$, with $\gamma = {gamma}$. "
        "State $s$ has three actions."
        + table(
            ["action", "$R(s, \\cdot)$", "$P(x)$", "$P(y)$"], [[f"${a}$", r, p, 1 - p] for a, r, p in rows]
        ),
        [
            Compute("What are $Q(s,a)$, $Q(s,b)$ and $Q(s,c)$?", Q, 2, mistakes),
            Choose(
                "Which action does the improved policy take in $s$?",
                [
                    Option(f"${name}$", bool(top), "Another action has a higher $Q$.")
                    for name, top in zip(names, best)
                ],
                shuffle=False,
            ),
        ],
        f"Look one step ahead, with ${LOOK_AHEAD}$:\n\n" + "\n".join(sums) + "\n\n"
        f"The greedy action is the one with the highest value, ${names[int(best.argmax())]}$.",
        "Each action's value is its reward, plus the discounted average of where it leads.",
        LabLink(
            "policy-iteration",
            {"gamma": gamma},
            csv(["state", "action", "next_state", "probability", "reward"], outcomes),
        ),
    )


DRILLS = [Drill("greedy-improvement", "Improve a policy", greedy_improvement)]

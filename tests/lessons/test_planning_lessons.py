"""The worked examples of the MDP lessons, their labs on files and large maps, and their drills by hand."""

import re
from itertools import product

import numpy as np
import pytest
from pytest import approx

from algorithms.planning.chains import estimate_model
from algorithms.planning.minimax import maximin
from algorithms.reinforcement.beliefs import update_belief
from lessons.errors import InputError
from tests.course import drill, play, write
from tutor.course.contents import find_lesson
from tutor.course.pages import pages_of

HEADER = "state,action,next_state,probability,reward\n"
PLANNERS = ["policy-iteration", "value-iteration", "linear-program"]


def values(lab, upto=10**9, **settings):
    return list(play(lab, upto, **settings).result["v"].values())


def prose(lesson):
    return "".join(page.markdown for page in pages_of(find_lesson(lesson))).replace("−", "-")


def row(*cells):
    return " | ".join(cell if isinstance(cell, str) else f"{cell + 0:.2f}" for cell in cells)


def test_the_chain_and_the_estimate():
    assert list(play("markov-chain", 2).result["distribution"].values()) == approx([0.64, 0.26, 0.1])
    assert play("markov-chain", 2, start="worn").result["distribution"]["broken"] == approx(0.25)
    mdp = estimate_model([("worn", "run", r, to) for r, to in zip([3, 1, 2, 2], ["worn"] * 3 + ["broken"])])
    assert (mdp.R[0, 0], mdp.P[0, 1]) == (2, 0.25)


def test_the_two_paths():
    for gamma in (0.5, 0.9):
        assert row(*play("discounted-return", gamma=gamma).result["discounted"].values()) in prose("returns")
    assert play("discounted-return").result["total"] == {"A": 6, "B": 13}


def test_the_bellman_system(tmp_path):
    given = {"data": write(tmp_path, HEADER + "A,go,A,0.5,2\nA,go,B,0.5,2\nB,go,A,1,6"), "gamma": 0.5}
    assert values("policy-evaluation", **given) == approx([5.6, 8.8])
    assert [values("policy-evaluation", n, **given) for n in (1, 2)] == [[2, 6], [4, 7]]
    assert [values("policy-evaluation", n, sweep="in-place", **given) for n in (1, 2)] == [
        [2, 7],
        [4.25, 8.125],
    ]


def test_the_machines_policies_and_sweeps():
    for actions in product(["run", "fix"], repeat=3):
        V = values("policy-evaluation", world="three-states", policy=",".join(actions))
        assert row(", ".join(actions), *np.round(V, 9)) in prose("policy-search")
    for n in (1, 2, 3, 10**6):
        result = play("value-iteration", n, world="three-states").result
        best = ", ".join(action for (action,) in result["policy"].values())
        assert row(*result["v"].values(), best) in prose("value-iteration")
    assert play("value-iteration", 2, world="maze").result["v"]["1,4"] == 8


def test_a_round_of_policy_iteration(tmp_path):
    data = write(tmp_path, HEADER + "A,stay,A,1,1\nA,switch,B,1,0\nB,stay,B,1,4\nB,switch,A,1,0")
    first = play("policy-evaluation", data=data, gamma=0.5, policy="stay").result
    assert first["q"] == {"A": {"stay": 2, "switch": 4}, "B": {"stay": 8, "switch": 1}}
    end = play("policy-iteration", data=data, gamma=0.5, policy="stay").result
    assert (end["v"], end["q"]["A"]["stay"], end["improvements"]) == ({"A": 4, "B": 8}, 3, 1)


def test_the_rooms_policies():
    free = len(play("policy-iteration").result["policy"])
    assert f"{free} free cells" in prose("policy-iteration")
    assert f"$4^{{{free}}}$ policies, over {4**free // 10**3} thousand" in prose("policy-iteration")


def test_the_battery():
    result = play("linear-program").result
    assert [*result["v"].values(), result["primal"], result["dual"]] == approx([3.2, 6.4, 4.8, 4.8])
    assert result["occupancy"] == {"low": {"charge": approx(0.8)}, "high": {"work": approx(1.2)}}


def test_the_pump_and_the_penalty():
    _, evidence, b = update_belief(np.array([1, 0]), np.array([[0.8, 0.2], [0, 1]]), np.array([0.1, 0.9]))
    assert (evidence, b[1]) == approx((0.26, 0.69), abs=0.005)
    assert maximin(np.array([[0.4, 0.9], [0.9, 0.1]])) == approx((8 / 13, 0.592), abs=0.0005)


@pytest.mark.parametrize("lab", [*PLANNERS, "policy-search"])
@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_file_is_solved_exactly_with_every_best_action(lab, gamma, tmp_path):
    loop = -1 / (1 - 0.99 * gamma)
    text = f"a,try,a,0.99,-1\na,try,end,0.01,-1\na,pay,end,1,{loop!r}\nb,walk,a,1,-2\nb,quit,end,1,-500"
    result = play(lab, data=write(tmp_path, HEADER + text), gamma=gamma).result
    assert result["v"] == approx({"a": loop, "b": -2 + gamma * loop, "end": 0}, abs=1e-8)
    assert result["policy"] == {"a": ["try", "pay"], "b": ["walk"]}


@pytest.mark.parametrize(("lab", "gamma"), [*product(PLANNERS, [1]), *product(PLANNERS[:2], [0.9])])
def test_the_largest_map_is_solved_exactly(lab, gamma):
    moves = np.add.outer(np.arange(100), np.arange(100)).ravel()[1:]
    wanted = 10 * gamma ** (moves - 1) - np.cumsum([0, *gamma ** np.arange(198)])[moves - 1]
    V = values(lab, gamma=gamma, map="/".join(["G" + "." * 99, *["." * 100] * 99]))
    np.testing.assert_allclose(V[1:], wanted, rtol=0, atol=1e-7)


def test_policy_search_refuses_what_it_could_never_finish():
    with pytest.raises(InputError, match=r"about 10\^6021 policies"):
        play("policy-search", map="/".join(["." * 100] * 100))


def test_a_policy_is_checked():
    for policy, message in (("run,fix", "needs one action, or 3"), ("rum", "did you mean 'run'")):
        with pytest.raises(InputError, match=message):
            play("policy-evaluation", world="three-states", policy=policy)


def numbers(text):
    return [float(word) for word in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def read(name, seed):
    """A drill as the learner sees it: the numbers of its text and of its table's rows, and its answers."""
    question = drill(name, seed)
    text, *lines = question.prompt.split("\n|")
    answers = [value for part in question.parts for value in getattr(part, "values", ())]
    return question, numbers(text), np.array([numbers(line) for line in lines[2:]]), answers


@pytest.mark.parametrize("seed", range(5))
class TestDrillsByHand:
    def test_trajectory_probability(self, seed):
        question, _, rows, answers = read("trajectory-probability", seed)
        path = ["AxBy".index(name) // 2 for name in re.findall(r"\b[ABxy]\b", question.parts[0].prompt)]
        legs = [rows[2 * s + a, 0] * rows[2 * s + a, 1 + to] for s, a, to in (path[:3], path[2:])]
        assert answers == approx([np.prod(legs), rows[:2, 0] @ rows[:2, 2]])

    def test_estimate_the_model(self, seed):
        question, _, _, answers = read("estimate-the-model", seed)
        tries = re.findall(r"A \(x, (\d)\) → (?=(\w))", question.prompt)
        assert answers == approx(np.mean([(to == "B", int(r)) for r, to in tries], axis=0))

    def test_return_value(self, seed):
        question, (*_, a, b, c, gamma), _, answers = read("return-value", seed)
        then, v = numbers(question.parts[1].prompt)[0], a + gamma * b + gamma**2 * c
        assert answers == approx([v, v + sum(then * gamma**k for k in range(3, 500))])

    def test_bellman_backup(self, seed):
        _, (*V, gamma), rows, answers = read("bellman-backup", seed)
        Q = rows[:, 1] + gamma * rows[:, 2:] @ V
        assert answers == approx([*Q, rows[:, 0] @ Q])

    def test_bellman_system(self, seed):
        _, (gamma,), rows, answers = read("bellman-system", seed)
        assert answers == approx(rows[:, 0] + gamma * rows[:, 1:] @ answers)

    def test_count_policies(self, seed):
        _, (S, A), rows, answers = read("count-policies", seed)
        assert answers == [A**S, rows.prod()]

    def test_greedy_improvement(self, seed):
        question, (*V, gamma), rows, answers = read("greedy-improvement", seed)
        Q = rows[:, 0] + gamma * rows[:, 1:] @ V
        assert answers == approx(Q)
        assert [option.right for option in question.parts[1].options] == [q == max(Q) for q in Q]

    def test_value_sweep(self, seed):
        _, (*_, gamma), rows, answers = read("value-sweep", seed)
        V1 = rows[:, 0].reshape(2, 2).max(axis=1)
        assert answers == approx([*V1, *(rows[:, 0] + gamma * rows[:, 1:] @ V1).reshape(2, 2).max(axis=1)])

    def test_program_size(self, seed):
        _, (S, A, gamma), _, answers = read("program-size", seed)
        assert answers == approx([S, S * A, S * A, S, 1 / (1 - gamma)])

    def test_belief_update(self, seed):
        _, (sound,), ((fails, false_alarm), (_, alarm)), answers = read("belief-update", seed)
        faulty = 1 - sound * (1 - fails)
        assert answers == approx([faulty, faulty * alarm / (faulty * alarm + (1 - faulty) * false_alarm)])

"""The chapter's worked examples, its labs on files, and each drill worked from its own prompt."""

import math
import re

import numpy as np
import pytest
from scipy import stats

from algorithms.bandits.exp3 import chances, update
from algorithms.bandits.exploration import epsilon_odds, softmax
from algorithms.bandits.regret import best_in_hindsight, gaps_of, lai_robbins, pseudo_regret, ucb1_bound
from lessons.errors import InputError
from tests.course import drill, play, write


def history(folder, *arms):
    """A file in which each arm has these successes and failures."""
    rows = [f"{i},{r}\n" for i, (won, lost) in enumerate(arms, 1) for r in [1] * won + [0] * lost]
    return write(folder, "arm,reward\n" + "".join(rows))


def values(mapping):
    return list(mapping.values())


def row(question, name):
    return [float(cell) for cell in re.search(rf"\| {name} \|(.*)\|", question.prompt)[1].split("|")]


def given(text, pattern):
    return [float(number) for number in re.search(pattern, text)[1].split(",")]


def right(part):
    return [option.right for option in part.options].index(True)


def test_the_exploration_examples():
    Q = np.array([1, 0.5, 0])
    table = [softmax(Q, tau).round(2).tolist() for tau in (0.1, 0.5, 5)]
    assert table == [[0.99, 0.01, 0], [0.67, 0.24, 0.09], [0.37, 0.33, 0.3]]
    assert epsilon_odds(np.arange(4.0), 0.12)[2:] == pytest.approx([0.03, 0.91])
    assert epsilon_odds(np.arange(4.0), 0.12, True)[2:] == pytest.approx([0.04, 0.88])
    assert min(values(play("epsilon-greedy", 4, epsilon=0, q0=5).result["pulls"])) == 1


def test_the_regret_examples():
    assert pseudo_regret(np.array([3, 2, 1]), gaps_of(np.array([0.8, 0.5, 0.2]))) == pytest.approx(1.2)
    wins = np.array([[1, 0, 1, 0, 1], [0, 1, 0, 1, 0]], dtype=bool).T
    assert best_in_hindsight(wins)[5] - wins[range(5), [1, 0, 0, 0, 1]].sum() == 2


def test_the_ucb_example(tmp_path):
    result = play("ucb1", data=history(tmp_path, (4, 1), (1, 2), (0, 1))).result
    assert result["arm"] == "3" and values(result["bounds"]) == pytest.approx([1.76, 1.57, 2.15], abs=0.005)


def test_the_example_of_the_two_bounds():
    means = np.array([0.9, 0.6])
    assert [ucb1_bound(means, 5000), lai_robbins(means, 5000)] == pytest.approx([228.4, 8.2], abs=0.05)


@pytest.mark.parametrize(
    "lab", ["ucb1", "epsilon-greedy", "softmax-exploration", "thompson-sampling", "exp3"]
)
def test_a_files_figures_leave_out_the_simulated_pull(lab, tmp_path):
    result = play(lab, data=history(tmp_path, (3, 1), (1, 1))).result
    assert (values(result["pulls"]), values(result["estimates"]), result["reward"]) == (
        [4, 2],
        [0.75, 0.5],
        4,
    )
    assert sum(values(result["simulated"]["pulls"])) == 7


def test_the_thompson_examples(tmp_path):
    result = play("thompson-sampling", data=history(tmp_path, (6, 2), (1, 1), (0, 3))).result
    assert [values(arm) for arm in values(result["drawn_from"])] == [[7, 3], [2, 2], [1, 4]]
    assert stats.beta.sf(0.7, [1, 5, 60], [1, 5, 40]) == pytest.approx([0.3, 0.1, 0.017], abs=0.003)


def test_the_exp3_example():
    pi = chances(np.array([1.0, 1, 2]), 0.3)
    assert pi == pytest.approx([0.275, 0.275, 0.45])
    factors = [update(1, 1, pi[arm], 0.1) for arm in (0, 2)]
    assert factors == pytest.approx([1.44, 1.25], abs=0.005)


def test_exp3_replays_a_file_in_order(tmp_path):
    w = math.exp(0.05 / 0.5)
    result = play("exp3", data=write(tmp_path, "arm,reward\na,1\nb,0")).result
    assert result["chances"]["a"] == pytest.approx(0.9 * w / (w + 1) + 0.05)


@pytest.mark.parametrize("lab", ["exp3", "thompson-sampling"])
def test_rewards_that_a_method_cannot_use_are_refused(lab, tmp_path):
    with pytest.raises(InputError, match="needs rewards"):
        play(lab, data=write(tmp_path, "arm,reward\na,3\nb,0"))


def test_the_game_hides_the_means_until_it_ends():
    assert list(play("play-the-bandit", moves="1" * 39).result) == ["won"]
    result = play("play-the-bandit", moves="1" * 40).result
    assert result["regret"]["you"] == pytest.approx(40 * (max(result["means"]) - result["means"][0]))
    for moves in ("5", "1" * 41, "1x"):
        with pytest.raises(InputError):
            play("play-the-bandit", moves=moves)


@pytest.mark.parametrize("seed", range(5))
class TestDrills:
    def test_softmax_odds(self, seed):
        question = drill("softmax-odds", seed)
        soft, greedy = question.parts
        Q = given(question.prompt, r"Q = \((.*?)\)")
        (tau,), (epsilon,) = given(soft.prompt, r"= ([\d.]+)"), given(greedy.prompt, r"= ([\d.]+)")
        assert soft.values == pytest.approx([1 / sum(math.exp((other - q) / tau) for other in Q) for q in Q])
        assert greedy.values == pytest.approx([1 - epsilon if q == max(Q) else epsilon / 2 for q in Q])

    def test_regret(self, seed):
        question = drill("regret", seed)
        means = given(question.prompt, r"\((.*?)\)")
        lost = sum(max(means) - means[int(arm) - 1] for arm in row(question, "arm"))
        wanted = [lost, 8 * max(means) - sum(row(question, "reward"))]
        assert [part.answer for part in question.parts] == pytest.approx(wanted)

    def test_next_arm(self, seed):
        question = drill("next-arm", seed)
        pulls, totals = row(question, "pulls"), row(question, "total reward")
        bounds = [total / n + math.sqrt(2 * math.log(sum(pulls) + 1) / n) for n, total in zip(pulls, totals)]
        assert question.parts[0].values == pytest.approx(bounds)
        assert right(question.parts[1]) == bounds.index(max(bounds))

    def test_regret_bounds(self, seed):
        question = drill("regret-bounds", seed)
        means, (log,) = given(question.prompt, r"\((.*?)\)"), given(question.prompt, r"ln T = (\d+)")
        gaps = [max(means) - mean for mean in means if mean < max(means)]
        assert question.parts[0].answer == pytest.approx(
            sum(8 * log / gap + (1 + math.pi**2 / 3) * gap for gap in gaps)
        )
        best = max(means)
        assert question.parts[1].answer == pytest.approx(
            sum(log * gap / stats.entropy([best - gap, 1 - best + gap], [best, 1 - best]) for gap in gaps)
        )

    def test_beta_update(self, seed):
        question = drill("beta-update", seed)
        pulls, wins, draws = (row(question, name) for name in ("pulls", "successes", "draw"))
        arm, (r,) = draws.index(max(draws)), given(question.parts[2].prompt, r"pays (\d)")
        assert question.parts[0].values == pytest.approx([(won + 1) / (n + 2) for n, won in zip(pulls, wins)])
        assert right(question.parts[1]) == arm
        assert question.parts[2].values == (1 + wins[arm] + r, 2 + pulls[arm] - wins[arm] - r)

    def test_exp3_update(self, seed):
        question = drill("exp3-update", seed)
        w = given(question.prompt, r"w = \((.*?)\)")
        beta, eta = (given(question.prompt, rf"\\{name} = ([\d.]+)")[0] for name in ("beta", "eta"))
        arm, r = map(
            float, re.search(r"arm (\d), which pays (\d(?:\.\d)?)", question.parts[1].prompt).groups()
        )
        pi = [(1 - beta) * weight / sum(w) + beta / 3 for weight in w]
        w[int(arm) - 1] *= math.exp(eta * r / pi[int(arm) - 1])
        assert question.parts[0].values == pytest.approx(pi) and question.parts[1].values == pytest.approx(w)

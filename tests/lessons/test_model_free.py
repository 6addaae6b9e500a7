"""The model-free lessons' worked examples, their files, and their drills worked from the printed numbers."""

import re

import numpy as np
import pytest

from lessons.errors import InputError
from tests.course import drill, play, write


@pytest.fixture
def run(tmp_path):
    """A lab's result on episodes written as 'state action reward, …'."""

    def result(lab, *episodes, **settings):
        rows = [
            [str(k), *row.split(), "", ""][:4] for k, each in enumerate(episodes) for row in each.split(",")
        ]
        text = "episode,state,action,reward\n" + "\n".join(map(",".join, rows))
        return play(lab, data=write(tmp_path, text), **settings).result

    return result


def test_the_monte_carlo_and_td_examples(run):
    data = "A x 1, B x 2, A x 3", "B x 0, A x 1"
    assert run("mc-prediction", *data)["v"] == {"A": 3.5, "B": 3}
    assert run("mc-prediction", *data, visits="every")["v"] == pytest.approx({"A": 10 / 3, "B": 3})
    assert run("td-prediction", *data, alpha=0.5)["v"] == {"A": 1.375, "B": 1.5}


def test_the_n_step_and_trace_examples(run):
    primed = "B x 10", "C x 8", "A x 1, B x 2, C x 4"
    assert [run("n-step-td", *primed, n=n, alpha=1, gamma=0.5)["v"]["A"] for n in (1, 2, 3)] == [6, 4, 3]
    half = {"lambda": 0.5}
    assert run("td-lambda", *primed, **half, alpha=1, gamma=0.5, updates="offline")["v"]["A"] == 4.75
    loop = "A x 0, B x 0, A x 0, C x 8"
    assert run("td-lambda", loop, **half, alpha=0.5)["v"] == {"A": 2.5, "B": 1, "C": 4}
    assert run("td-lambda", loop, **half, alpha=0.5, traces="replacing")["v"]["A"] == 4 * 0.5


def test_the_importance_sampling_example(run):
    data = "A right 0, B right 1", "A left 0, B right 3", "A left 0"
    result = run("importance-sampling", *data, policy="0.2,0.8")
    assert [result["ordinary"]["A"], result["v"]["A"]] == pytest.approx([4.48 / 3, 4.48 / 3.6])


def test_the_control_examples(run):
    episode = "A right 4, B left 0, A left -2, B right 6"
    assert run("sarsa", episode)["q"] == {"A": {"left": -1, "right": 2}, "B": {"left": 0, "right": 3}}
    learnt = run("q-learning", episode)
    assert learnt["q"] == {"A": {"left": -0.5, "right": 2}, "B": {"left": 1, "right": 3}}
    assert (learnt["v"], learnt["policy"]) == ({"A": 2, "B": 3}, {"A": ["right"], "B": ["right"]})
    assert run("mc-control", episode)["q"] == {"A": {"left": 4, "right": 8}, "B": {"left": 4, "right": 6}}


def test_the_agent_follows_the_keys():
    assert play("agent-loop", moves="llillil").result == {
        "moves": 7,
        "return": pytest.approx(0.63, abs=0.005),
    }
    assert play("agent-loop", moves="llillilk").result == {"moves": 1, "return": -1}


def test_a_last_row_with_no_reward_is_not_the_end(run):
    assert run("td-prediction", "B x 4", "A x 1, B", alpha=0.5)["v"] == {"A": 1.5, "B": 2}
    assert run("mc-prediction", "B x 4", "A x 1, B")["v"] == {"A": 0, "B": 4}
    assert run("q-learning", "B x 4", "A x 1, B")["q"]["A"] == {"x": 1.5}
    assert run("sarsa", "B x 4", "A x 1, B x")["q"]["A"] == {"x": 1.5}
    assert run("sarsa", "B x 4", "A x 1, B")["q"]["A"] == {"x": 0}


def test_files_that_cannot_be_used_are_refused(run, tmp_path):
    with pytest.raises(InputError, match="needs the actions"):
        play("q-learning", data=write(tmp_path, "episode,state,reward\n1,A,1"))
    with pytest.raises(InputError, match="at most 2,000 states"):
        run("td-prediction", ", ".join(f"s{i} x 1" for i in range(2001)))
    with pytest.raises(InputError, match="summing to 1"):
        run("importance-sampling", "A l 1, A r 1", policy="0.5,0.6")


def setting(question, name):
    return float(re.search(rf"\\{name} = ([\d.]+)", question.prompt)[1])


def chains(question):
    found = re.findall(r"((?:[A-D], [+−]?\d+, )+)end", question.prompt)
    return [[(s, float(r.replace("−", "-"))) for s, r in re.findall(r"(\w), (\S+),", each)] for each in found]


def table(question):
    lines = [
        line.strip("| ").replace("−", "-") for line in question.prompt.split("\n") if line.startswith("|")
    ]
    return [line.split(" | ")[1:] for line in lines[2:]]


def assert_answers(question, *answers):
    for part, answer in zip(question.parts, answers):
        assert part.values == pytest.approx(np.ravel(answer).tolist())


def discounted(rewards, gamma):
    return sum(gamma**k * r for k, r in enumerate(rewards))


@pytest.mark.parametrize("seed", range(8))
class TestDrills:
    def test_mc_estimate(self, seed):
        question = drill("mc-estimate", seed)
        gamma, first, every = setting(question, "gamma"), {"A": [], "B": []}, {"A": [], "B": []}
        returns = [
            [discounted([r for _, r in e[t:]], gamma) for t in range(len(e))] for e in chains(question)
        ]
        for episode, G in zip(chains(question), returns):
            for name in "AB":
                mine = [g for (s, _), g in zip(episode, G) if s == name]
                first[name] += mine[:1]
                every[name] += mine
        assert_answers(question, returns[0], *([np.mean(x) for x in way.values()] for way in (first, every)))

    def test_td_trace(self, seed):
        question = drill("td-trace", seed)
        V, tables, errors = dict.fromkeys("ABCE", 0), [], []
        for episode in chains(question):
            for (s, r), (after, _) in zip(episode, [*episode[1:], ("E", 0)]):
                errors.append(r + setting(question, "gamma") * V[after] - V[s])
                V[s] += setting(question, "alpha") * errors[-1]
            tables.append([V[s] for s in "ABC"])
        assert_answers(question, tables[0], errors[4], tables[1])

    def test_n_step_return(self, seed, tmp_path):
        question = drill("n-step-return", seed)
        V, rewards = [*map(float, table(question)[0]), 0], [r for _, r in chains(question)[0]]
        G = [discounted([*rewards[:n], V[n]], setting(question, "gamma")) for n in (1, 2, 3, 4)]
        assert_answers(question, G, (V[0] + G[1]) / 2, np.dot(G, [0.5, 0.25, 0.125, 0.125]))
        lab = play(question.lab.lab, data=write(tmp_path, question.lab.csv), **question.lab.settings)
        assert lab.result["v"]["A"] == (V[0] + G[1]) / 2

    def test_eligibility_trace(self, seed):
        question = drill("eligibility-trace", seed)
        (episode,), fade = chains(question), setting(question, "gamma") * setting(question, "lambda")
        left = [[fade ** (3 - t) for t, (s, _) in enumerate(episode) if s == name] for name in "ABC"]
        e = np.array([*map(sum, left)])
        assert_answers(question, e, setting(question, "alpha") * episode[-1][1] * e, [*map(max, left)])

    def test_epsilon_greedy_odds(self, seed):
        question = drill("epsilon-greedy-odds", seed)
        Q, epsilon = np.array(table(question)[0], dtype=float), setting(question, "epsilon")
        chances = epsilon / len(Q) + (1 - epsilon) * np.eye(len(Q))[Q.argmax()]
        assert_answers(question, chances, epsilon * Q.mean() + (1 - epsilon) * Q.max())

    def test_importance_weight(self, seed):
        question = drill("importance-weight", seed)
        b, p = map(float, re.findall(r"chance (0\.\d+)", question.prompt))
        rho = [
            (p / b) ** a.count("right") * ((1 - p) / (1 - b)) ** a.count("left") for a, _ in table(question)
        ]
        total = np.dot(rho, [float(G) for _, G in table(question)])
        assert_answers(question, rho, total / 3, total / sum(rho))

    @pytest.mark.parametrize("name", ["sarsa-trace", "q-learning-trace"])
    def test_control_traces(self, name, seed, tmp_path):
        question = drill(name, seed)
        states, actions, rewards = table(question)
        Q, written = {s: {"left": 0, "right": 0} for s in "AB"}, []
        for t, (s, a) in enumerate(zip(states, actions)):
            row = Q[states[t + 1]] if t < 5 else None
            ahead = 0 if row is None else row[actions[t + 1]] if name == "sarsa-trace" else max(row.values())
            target = float(rewards[t]) + setting(question, "gamma") * ahead
            Q[s][a] += setting(question, "alpha") * (target - Q[s][a])
            written.append(Q[s][a])
        assert_answers(question, written[:3], [list(row.values()) for row in Q.values()])
        assert [o.text for o in question.parts[2].options if o.right] == [max(Q["A"], key=Q["A"].get)]
        lab = play(question.lab.lab, data=write(tmp_path, question.lab.csv), **question.lab.settings)
        assert all(lab.result["q"][s] == pytest.approx(Q[s]) for s in "AB")


def test_a_state_neither_values_nor_picks_the_actions_of_another(run):
    episodes = "B buy -4", "B sell -8", "A go -1, B buy -4"
    for lab in ("q-learning", "sarsa"):
        learnt = run(lab, *episodes)
        assert learnt["q"] == {"A": {"go": -1.5}, "B": {"buy": -3, "sell": -4}}
        assert (learnt["v"], learnt["policy"]) == ({"A": -1.5, "B": -3}, {"A": ["go"], "B": ["buy"]})
    assert run("mc-control", *episodes)["policy"] == {"A": ["go"], "B": ["buy"]}
    assert run("sarsa", *episodes, **{"lambda": 0.5})["policy"] == {"A": ["go"], "B": ["buy"]}


def test_an_untried_action_counts_in_the_maximum_and_in_the_policy(run):
    episodes = "B left -4", "A left -1, B left -4", "A right -6"
    learnt = run("q-learning", *episodes)
    assert learnt["q"] == {"A": {"left": -0.5, "right": -3}, "B": {"left": -3, "right": 0}}
    assert learnt["policy"] == {"A": ["left"], "B": ["right"]}
    assert run("q-learning", *episodes, "B right")["policy"]["B"] == ["right"]


@pytest.mark.parametrize(
    ("lab", "settings"),
    [
        ("td-prediction", {}),
        ("n-step-td", {"n": 1}),
        ("td-lambda", {"lambda": 0}),
        ("sarsa", {}),
        ("sarsa", {"lambda": 1e-12}),
        ("q-learning", {}),
    ],
)
def test_one_over_n_gives_the_mean_of_each_states_targets(run, lab, settings):
    learnt = run(lab, "B x 6", "A x 1, B x 0", "A x 2, B x 9", alpha="1/N", **settings)
    assert learnt["v"] == pytest.approx({"A": ((1 + 6) + (2 + 3)) / 2, "B": (6 + 0 + 9) / 3})


def test_one_over_n_with_traces_and_in_a_batch(run):
    data = "B x 6", "A x 0, B x 0"
    assert run("td-lambda", *data, alpha="1/N", **{"lambda": 0.5})["v"] == {"A": 6 - 0.5 * 6, "B": 3}
    assert run("td-prediction", *data, alpha="1/N", mode="batch")["v"] == {"A": 3, "B": 3}


@pytest.mark.parametrize(
    ("lab", "name", "settings"),
    [
        ("td-prediction", "TD 0.15", {"alpha": 0.15}),
        ("n-step-td", "n = 4, α = 0.4", {"n": 4, "alpha": 0.4}),
        ("td-lambda", "λ = 0.9, α = 0.2", {"lambda": 0.9, "alpha": 0.2}),
    ],
)
def test_a_member_of_a_family_has_the_error_of_its_own_run(lab, name, settings):
    errors = play(lab, episodes=5, **settings).end.values("error")
    wanted = errors[-1] if lab == "td-prediction" else errors[1:].mean()
    assert play(lab, episodes=5, curves="family").result["errors"][name] == pytest.approx(wanted)


def test_a_family_needs_true_values_and_short_runs(run):
    with pytest.raises(InputError, match="known values"):
        run("n-step-td", "A x 1", curves="family")
    with pytest.raises(InputError, match="at most 1,000 episodes"):
        play("td-prediction", curves="family", episodes=1001)

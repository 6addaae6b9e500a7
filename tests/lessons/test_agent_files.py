"""MDPs, episodes and pulls as students and gymnasium write them."""

import numpy as np
import pytest

from lessons.errors import InputError
from tests.course import play, write
from tutor.course.modules import find_lab
from tutor.playback.player import END, Player
from tutor.playback.recipe import Recipe

MDP = "state,action,next_state,probability,reward"
EPISODES = "episode,state,action,reward"
GYM = f"{EPISODES},next_state,terminated,truncated"
PLANNERS = ["value-iteration", "policy-iteration", "linear-program", "policy-search"]
BANDITS = ["ucb1", "thompson-sampling", "epsilon-greedy", "softmax-exploration", "exp3"]


@pytest.fixture
def start(tmp_path):
    """A lab on a file, whose lines are given with spaces between them."""

    def player(lab, lines, **settings):
        data = write(tmp_path, lines.replace(" ", "\n"), f"{len(list(tmp_path.iterdir()))}.csv")
        return Player(Recipe(find_lab(lab), data=data).set(settings))

    return player


@pytest.fixture
def run(start):
    return lambda *file, **settings: start(*file, **settings).outcome(END).result


def ending(player):
    last = player.reach(END)
    return player.stopped(last), player.view(last).narration


@pytest.mark.parametrize("lab", [*PLANNERS, "policy-evaluation"])
@pytest.mark.parametrize("flag", ["done", "Terminated"])
def test_a_done_row_ends_the_episode(run, lab, flag):
    assert run(lab, f"{MDP},{flag} A,go,B,1,-1,False B,drop,A,1,10,True")["v"] == pytest.approx(
        {"A": 8, "B": 10}
    )


def test_gymnasiums_absorbing_states_are_terminal(start):
    player = start(
        "value-iteration",
        "state,action,prob,next_state,reward,done 0,0,0.5,1,0,1 0,0,0.5,2,1,1 1,0,1,1,0,1 2,0,1,2,0,1",
    )
    assert player.outcome(END).result["v"] == {"0": 0.5, "1": 0, "2": 0}
    assert player.timelines[0].usage.summary() == "Used 4 rows."
    assert "states '1', '2' are terminal" in player.run.notes[0]


def test_a_misspelt_state_is_refused_unless_it_is_marked_done(run):
    rows = ["low,wait,low,1,1", "low,charge,hihg,1,0", "high,work,high,0.5,8", "high,work,low,0.5,8"]
    with pytest.raises(InputError, match=r"Line 3.*'hihg' has no rows and is close to 'high'"):
        run("value-iteration", " ".join([MDP, *rows]))
    marked = [f"{row},{'hihg' in row}" for row in rows]
    assert run("value-iteration", " ".join([f"{MDP},done", *marked]))["v"]["hihg"] == 0


@pytest.mark.parametrize(
    ("live", "terminal"),
    [("state1", "state2"), ("roomA", "roomB"), ("HHT", "HTH"), ("old", "sold"), ("warm", "overheated")],
)
def test_other_terminal_states_are_named(start, live, terminal):
    assert (
        f"'{terminal}' is terminal"
        in start("value-iteration", f"{MDP} {live},go,{terminal},1,1").run.notes[0]
    )


@pytest.mark.parametrize("lab", PLANNERS)
def test_staying_for_ever_is_not_best(run, lab):
    stay = f"{MDP} A,stay,A,1,0 A,go,end,1,1"
    assert run(lab, stay, gamma=1)["policy"] == {"A": ["go"]}
    detour = f"{stay} B,long,A,1,0 B,short,end,1,1 C,go,end,1,-1 C,stay,C,1,0"
    policy = run(lab, detour, gamma=1)["policy"]
    assert policy == {"A": ["go"], "B": ["long", "short"], "C": ["stay"]}


def test_waiting_is_as_good_before_a_deadline(run):
    result = run("value-iteration", f"{MDP} A,stay,A,1,0 A,go,end,1,1", gamma=1, horizon=3)
    assert result["policy"] == {"A": ["stay", "go"]}


def test_any_choice_among_the_best_actions_earns_the_optimal_values():
    best, rng = play("value-iteration", world="frozen-lake", gamma=1).result, np.random.default_rng(0)
    for _ in range(20):
        policy = ",".join(rng.choice(actions) for actions in best["policy"].values())
        earned = play("policy-evaluation", world="frozen-lake", gamma=1, policy=policy, theta=100).result
        assert earned["v"] == pytest.approx(best["v"])


@pytest.mark.parametrize(
    "lines",
    [
        f"{GYM} 1,B,go,10,G,True,False 2,A,go,0,B,False,True",
        f"{GYM} 1,B,go,10,A,True,True 2,A,go,0,B,False,False",
        f"{EPISODES},next_state,done,truncated 1,B,go,10,A,1,0 2,A,go,0,B,1,1",
        f"{EPISODES},next_state,terminated,done 1,B,go,10,A,1,1 2,A,go,0,B,0,1",
        f"{EPISODES},terminated,truncated 1,B,go,10,1,0 1,A,,,1,0 2,A,go,0,0,1 2,B,,,0,1",
        "obs,action,reward,next_obs,done B,go,10,A,yes A,go,0,B,no",
        "state,action,reward,next_state B,go,10,G A,go,0,B",
    ],
)
def test_only_a_truncated_episode_bootstraps(run, lines):
    Q = run("q-learning", lines, alpha=1)["q"]
    assert (Q["A"], Q["B"]) == ({"go": 10}, {"go": 10})
    assert run("td-prediction", lines, alpha=1, initial=3)["v"] == {"A": 10, "B": 10}


def test_a_truncated_row_with_no_next_state_is_left_out(start):
    player = start("td-prediction", f"{EPISODES},truncated 1,A,go,1,False 1,B,go,5,True", alpha=1, initial=2)
    assert player.outcome(END).result["v"] == {"A": 3, "B": 2}
    assert player.timelines[0].usage.summary() == "Used 1 of the 2 rows."


def test_sarsa_takes_a_next_action_column(run):
    lines = "state,action,reward,next_state,next_action B,l,4,G, B,r,8,G, A,l,1,B,l"
    assert run("sarsa", lines, alpha=1)["q"]["A"]["l"] == 5


@pytest.mark.parametrize("end", ["End,,", "End,,0"])
def test_a_state_that_no_row_leaves_is_the_end(run, end):
    lines = f"{EPISODES} 1,A,r,1 1,B,r,2 1,{end} 2,A,r,1 2,B,r,4 2,{end}"
    assert run("mc-prediction", lines)["v"] == {"A": 4, "B": 3}
    assert run("sarsa", lines, alpha=1)["q"] == {"A": {"r": 3}, "B": {"r": 4}}


@pytest.mark.parametrize("lab", ["mc-prediction", "mc-control", "importance-sampling"])
def test_monte_carlo_needs_most_episodes_to_end(start, lab):
    cut = f"{EPISODES} 1,A,r,1 1,A,r,1 1,A,,"
    with pytest.raises(InputError, match=r"Nothing in .* cut short.* td-prediction"):
        start(lab, cut)
    how, why = ending(start(lab, f"{cut} 2,A,r,5"))
    assert how == "incomplete" and "Only 1 of the file's 3 transitions" in why
    assert ending(start(lab, f"{cut} 2,A,r,5 3,A,r,5"))[0] == "finished"


def test_only_a_last_row_may_pay_0_with_no_action(start):
    with pytest.raises(InputError, match=r"Line 2, column 'action'.*add the action"):
        start("q-learning", f"{EPISODES} 1,A,,0 1,B,r,1")


def test_a_flag_must_be_true_or_false(start):
    with pytest.raises(InputError, match=r"Line 2, column 'done'.*True or False"):
        start("q-learning", f"{EPISODES},done 1,A,r,1,maybe")


@pytest.mark.parametrize("lab", ["sarsa", "q-learning", "mc-control"])
def test_the_policy_is_greedy_in_the_table(run, start, lab):
    lines = f"{EPISODES} 1,A,l,0 1,A,r,0 1,B,l,-4"
    shared, own = run(lab, lines, alpha=0.5), run(lab, lines, alpha=0.5, actions="own")
    assert (shared["q"]["B"], shared["policy"]["B"]) == ({"l": -2, "r": 0}, ["r"])
    assert (own["q"]["B"], own["policy"]["B"]) == ({"l": -2}, ["l"])
    assert (shared["untried"], own["untried"]) == ({"B": ["r"]}, {})
    assert start(lab, lines).view(0).charts[0].rows[1] == ["B", "0", "0*"]


@pytest.mark.parametrize("lab", BANDITS)
def test_the_means_give_the_regret_of_a_log(run, lab):
    lines = "arm,reward 1,0 2,1 2,1"
    assert run(lab, lines, means="0.9,0.1")["regret"] == pytest.approx(1.6)
    assert "regret" not in run(lab, lines)
    assert run(lab, lines, means="0,0", pulls=20)["simulated"]["reward"] == 2


def test_a_log_need_not_have_pulled_every_numbered_arm(run):
    assert run("ucb1", "arm,reward 1,0 3,1", means="0.2,0.5,0.4")["arm"] == "2"
    with pytest.raises(InputError, match="one number for each of the arms a, b"):
        run("ucb1", "arm,reward a,0 b,1", means="0.2,0.5,0.4")


def test_thompson_sampling_takes_real_rewards_as_gaussian(run):
    result = run("thompson-sampling", "arm,reward a,3 a,6 b,-1", bandit="gaussian")
    assert result["drawn_from"]["a"] == pytest.approx({"mean": 3, "deviation": 3**-0.5})


def test_a_log_that_is_mostly_blank_says_so(start):
    assert "Only 1 of the 4 rows" in ending(start("ucb1", "arm,reward a,1 b, b, b,"))[1]


def test_monte_carlo_control_says_when_episodes_never_end():
    player = Player(Recipe(find_lab("mc-control")).set({"world": "jumps", "episodes": 5}))
    how, why = ending(player)
    assert how == "incomplete" and "5 of 5 episodes" in why and "mean nothing" in why
    assert player.outcome(END).result["thrown_away"] == 5


def test_q_learning_finds_the_values_of_a_world_that_never_ends():
    learnt = play("q-learning", world="jumps", episodes=20, epsilon=1).result["v"]
    assert learnt == pytest.approx(play("value-iteration", world="jumps").result["v"], abs=0.05)


def test_q_learning_crosses_the_lake_by_default():
    policy = ",".join(best[0] for best in play("q-learning", world="frozen-lake").result["policy"].values())
    assert play("policy-evaluation", world="frozen-lake", gamma=1, policy=policy).result["v"]["0,0"] > 0.7


def test_a_batch_that_is_too_long_to_simulate_is_refused():
    with pytest.raises(InputError, match="at most 10,000 episodes"):
        play("td-prediction", mode="batch", problem="long-walk", episodes=500_000)

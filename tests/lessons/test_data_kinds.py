import numpy as np
import pytest
from sklearn import datasets

from lessons.data.bundled import bundled
from lessons.data.corpus import read_corpus
from lessons.data.episodes import Visit, read_episodes
from lessons.data.mdp import read_mdp
from lessons.data.pulls import read_pulls
from lessons.data.table import read_table
from lessons.errors import InputError
from tests.generated import write_messages

MDP = "state,action,next_state,probability,reward\n"
EPISODES = "episode,state,action,reward\n"


@pytest.fixture
def save(tmp_path):
    def save(text):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.csv"
        path.write_text(text, "utf-8")
        return path

    return save


ROWS = "1,12.5\n2.5,16.25\n4,20\n5.5,23.75\n7,27.5\n"
ITALIAN_ROWS = ROWS.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
SAVED = {
    "clean.csv": f"hours,mark\n{ROWS}".encode(),
    "no-header.csv": ROWS.encode(),
    "blank-cells.csv": f"hours,mark\n{ROWS}3,\nNA,18\n".encode(),
    "brackets-in-header.csv": f"time [h],mark [/30]\n{ROWS}".encode(),
    "excel-italian.csv": f"ore;voto\r\n{ITALIAN_ROWS}".encode("utf-8-sig"),
    "windows-accents.csv": f"ore di attività;qualità\r\n{ITALIAN_ROWS}".encode("cp1252"),
    "excel-unicode-text.txt": f"hours,mark\n{ROWS}".replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "pandas-index.csv": b",hours,mark\n0,1,12.5\n1,2.5,16.25\n2,4,20\n3,5.5,23.75\n4,7,27.5\n",
    "title-and-gaps.csv": b"Diary,\n,\n Hours , MARK \n1,12.5\n2.5,16.25\n4,20\n\n,\n5.5,23.75\n7,27.5\n\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_is_the_same_however_it_was_saved(name, tmp_path):
    (tmp_path / name).write_bytes(SAVED[name])
    table = read_table(tmp_path / name, "regression")
    assert table.X.tolist() == [[1], [2.5], [4], [5.5], [7]]
    assert np.array_equal(table.t, 10 + 2.5 * table.X[:, 0])


def test_a_table_reports_what_it_leaves_out(save):
    table = read_table(save("who,x,spare,y\na,1,,2\n,3,,4\nc,,,6\nd,7,,?\n"), "regression")
    assert (table.X.tolist(), table.t.tolist()) == ([[1], [3]], [2, 4])
    assert table.usage.left_out == {"who": "free text", "spare": "empty"}
    assert table.notes == ("Left out 2 rows with a blank cell (lines 4, 5).",)
    assert not table.X.flags.writeable and not table.t.flags.writeable


def test_columns_are_chosen_by_name_in_any_case(save):
    path = save("Mark,Hours Slept,x,unused\n1,2,3,\n")
    table = read_table(path, "regression", "mark", ["X", "hours_slept"])
    assert (table.X.tolist(), table.t.tolist(), table.features) == ([[3, 2]], [1], ("x", "Hours Slept"))
    everything = read_table(path, "unsupervised")
    assert (everything.X.tolist(), everything.t.size, everything.target) == ([[1, 2, 3]], 0, "")


@pytest.mark.parametrize(
    ("labels", "classes", "t"),
    [
        (["10", "−1", "2"], ("−1", "2", "10"), [2, 0, 1]),
        (["+1", "-1", "1.0"], ("-1", "+1"), [1, 0, 1]),
        (["Yes", "no", "NA"], ("no", "Yes"), [1, 0]),
        (["None", "some"], ("None", "some"), [0, 1]),
    ],
)
def test_classes_are_numbered_in_sorted_order(save, labels, classes, t):
    table = read_table(save("x,y\n" + "".join(f"1,{label}\n" for label in labels)), "classification")
    assert (table.classes, table.t.tolist()) == (classes, t)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n1,2\nfour,3\n", {}, "Line 3, column 'x' .* 'four' is not a number"),
        ("x,z,y\n1,5%,2\n", {}, "column 'z' .* no unit"),
        ("x,y\n1,2\n1_0,2\n", {}, "not a number"),
        ("x,y\n1,cat\n", {}, "column 'y' .* is text"),
        ("x,y\n1,2\n-inf,2\n", {}, "Line 3.* too large"),
        ("x,y\n1,1e200\n", {}, "too large"),
        ("x,y\n1,\n", {}, "Column 'y' .* no values"),
        ("x,y\ncat,1\n", {}, "no column of numbers"),
        ("hours,mark\n1,2\n", {"target": "marks"}, "did you mean 'mark'"),
        ("x,y\n1,2\n", {"features": ["y"]}, "is the target"),
        ("x,y\n1,2\n", {"features": ["x", "X"]}, "named twice"),
    ],
)
def test_mistakes_in_a_table(save, text, options, message):
    with pytest.raises(InputError, match=message):
        read_table(save(text), "regression", **options)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_bundled_sets_match_scikit_learn(name):
    table, reference = bundled(name, "classification"), getattr(datasets, f"load_{name}")()
    assert np.allclose(table.X, reference.data)
    assert len(set(zip(table.t, reference.target))) == len(table.classes) == len(reference.target_names)
    assert bundled(name, "unsupervised").features == table.features


def test_bundled_sets_default_to_their_usual_target():
    cars, penguins = bundled("auto_mpg", "regression"), bundled("penguins", "classification")
    assert (cars.target, cars.X.shape) == ("mpg", (392, 7))
    assert (penguins.classes, len(penguins.t)) == (("Adelie", "Chinstrap", "Gentoo"), 333)


def test_a_corpus_keeps_its_messages_whole(save):
    corpus = read_corpus(save('Inbox, May\nTEXT;Label\n"a; b,\nc";spam\nNA;ham\n;ham\n'))
    assert (corpus.labels, corpus.texts) == (("spam", "ham"), ("a; b, c", "NA"))
    assert corpus.notes[-1] == "Left out 1 row with a blank cell (line 6)."


def test_a_large_corpus_loses_no_message(tmp_path):
    rows = write_messages(tmp_path / "messages.csv", 5000)
    corpus = read_corpus(tmp_path / "messages.csv")
    assert list(zip(corpus.labels, corpus.texts)) == rows


@pytest.mark.parametrize("third", ["1/3", "0.333", "0.33", "33.3%"])
def test_an_mdp_may_round_its_probabilities(save, third):
    rows = "".join(f"-1,s,go,{after},{third}\n" for after in "abc")
    model = read_mdp(save("Reward,State,Action,Next State,Probability\n" + rows))
    assert model.outcomes == tuple(("s", "go", after, pytest.approx(1 / 3), -1) for after in "abc")


def test_episodes_end_or_are_cut_short(save):
    recorded = read_episodes(save(EPISODES + "2,A,left,0\n2,B,right,1\n1,B,left,-1\n1,A,,\n"))
    assert recorded.has_actions
    assert recorded.episodes == (
        (Visit("A", "left", 0), Visit("B", "right", 1)),
        (Visit("B", "left", -1), Visit("A", None, None)),
    )
    bare = read_episodes(save("episode,state,reward\n1,A,2\n"))
    assert (bare.has_actions, bare.episodes) == (False, ((Visit("A", None, 2),),))


def test_arms_are_in_natural_order(save):
    history = read_pulls(save("reward,arm\n1,arm10\n0.5,arm2\n,arm3\n0,arm10\n"))
    assert (history.arms, history.pulls) == (("arm2", "arm10"), ((1, 1), (0, 0.5), (1, 0)))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_mdp, MDP + "low,wait,low,0.5,0\nlow,wait,high,0.4,1\n", "'low' and action 'wait' sum to 0.9"),
        (read_mdp, MDP + "s,a,s,0.5,0\ns,a,t,0.49,1\n", "sum to 0.99"),
        (read_mdp, MDP + "s,a,s,1.5,0\ns,a,t,-0.5,0\n", "Line 2, column 'probability' .* between 0 and 1"),
        (read_mdp, MDP + "s,a,s,1/0,0\n", "not a number"),
        (read_mdp, MDP + "s,a,s,1,\n", "column 'reward' .* blank"),
        (read_mdp, MDP + "low,a,Low,1,0\n", "'Low' looks like 'low'"),
        (read_episodes, EPISODES + "1,A,go,\n1,B,go,1\n", "Line 2.* only the last row"),
        (read_episodes, EPISODES + "1,A,go,0\n1,B,,1\n", "Line 3.* no action"),
        (read_episodes, EPISODES + "1,A,go,0\n2,B,go,1\n1,A,go,0\n", "Line 4.* returns after another"),
        (read_pulls, "arm,payout\n1,2\n", "lacks the column 'reward'"),
        (read_pulls, "arm,reward,Reward\n1,2,3\n", "two columns 'reward'"),
    ],
)
def test_mistakes_in_records(save, read, text, message):
    with pytest.raises(InputError, match=message):
        read(save(text))

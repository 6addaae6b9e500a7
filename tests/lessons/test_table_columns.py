"""Which rows and columns of a table reach a lab, on small copies of the files that students bring."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from click.testing import CliRunner
from sklearn.naive_bayes import BernoulliNB, CategoricalNB, GaussianNB
from sklearn.tree import DecisionTreeClassifier

from lessons.data.table import read_table
from lessons.errors import InputError
from tests.course import write
from tutor.cli import mltutor

TREES = """Id,length,width,kind
1,2.0,1.1,elm\n2,2.4,0.9,elm\n3,3.6,1.4,elm\n4,2.2,1.3,elm\n5,3.4,1.3,oak\n6,3.9,1.8,oak\n7,2.3,1.2,oak\n8,3.7,1.9,oak"""
HEADERLESS = """700100,B,1.0,1.2\n91000300,B,1.3,0.9\n700500,B,0.8,1.1\n91000700,B,1.1,1.4
700200,M,5.0,5.3\n91000400,M,5.4,4.8\n700600,M,4.7,5.1\n91000800,M,5.2,5.5"""
SHELVES = "size,shelf,sales\n1,good,11\n2,bad,2.5\n3,good,13.5\n4,bad,4\n5,good,15\n6,bad,6.5"
WEATHER = "sky,wind,play\nsun,calm,yes\nsun,gale,no\nfog,calm,yes\nfog,gale,no\nsun,calm,yes\nfog,calm,no"
TICKETS = "passed,ticket,age\n0,K 101,20\n1,4410,31\n0,4411,35\n1,Q 7,28\n1,5120,44\n0,5121,25"
THREE = "a,b,kind\n1,1,elm\n1.5,2,elm\n5,5,oak\n6,4,oak\n9,1,yew\n8,2,yew"
CABINS = "age,cabin,lived\n" + "".join(
    f"{20 + n},{'AB'[n % 2] if n < 4 else ''},{n % 3 % 2}\n" for n in range(12)
)


@pytest.fixture
def printed(tmp_path):
    def printed(lab, text, *options):
        words = ["run", lab, "--data", str(write(tmp_path, text)), *options]
        return CliRunner().invoke(mltutor, words, catch_exceptions=False).stdout

    return printed


@pytest.fixture
def run(printed):
    return lambda *words: json.loads(printed(*words, "--json"))


def as_csv(header, *columns):
    return header + "\n" + "\n".join(",".join(map(str, row)) for row in zip(*columns))


@pytest.mark.parametrize(
    "name",
    ["Id", "CustomerID", "customerid", "row_id", "index", "rownames", "Serial No.", "RowNumber", "Day"],
)
def test_an_identifier_is_left_out(run, name):
    report = run("decision-tree", TREES.replace("Id", name), "--set", "depth=1")
    assert report["result"]["training_error"] == 0.25
    used = {
        "rows": 8,
        "target": "kind",
        "features": ["length", "width"],
        "left_out": [name],
        "positive": "oak",
    }
    assert report["data"] == used


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", "1 2 3 4"),
        ("paid", "10 25 30 70"),
        ("index", "1.5 2 3 4"),
        ("price", "250000 310000 180000 990000"),
    ],
)
def test_a_feature_is_not_taken_for_an_identifier(tmp_path, name, values):
    path = write(tmp_path, as_csv(f"{name},z,t", values.split(), "1324", "5678"))
    assert read_table(path, "regression").features == (name, "z")


def test_an_identifier_is_used_if_it_is_named(run):
    assert run("decision-tree", TREES, "--features", "id")["result"]["tree"][0] == "Id ≤ 4.5?"


def test_a_nameless_column_of_long_numbers_is_an_identifier(run):
    assert run("knn", HEADERLESS, "--target", "column 2", "--set", "k=1")["result"]["leave_one_out"] == 0


def test_the_first_line_says_what_was_used(printed):
    assert printed("decision-tree", TREES, "--without", "width").splitlines()[0] == (
        "Used 8 rows; target kind; positive class oak; feature length; left out Id (identifier), width."
    )
    assert printed("regression-summary", "y,x0,x1\n3.1,1,4\n4.9,2,1\n7.2,3,5\n8.8,4,2\n11.1,5,3").startswith(
        "Used 5 rows; target x1; features y, x0; no column left out."
    )


def test_a_category_is_an_indicator_in_a_linear_model(run):
    result = run("regression-summary", SHELVES)["result"]
    assert [*result["w"], result["r2"]] == pytest.approx([0.333, 1, 9.833, 0.998], abs=1e-3)


def test_indicators_agree_with_statsmodels(run):
    rows = sm.datasets.grunfeld.load_pandas().data
    report = run("regression-summary", rows.to_csv(index=False), "--target", "invest")
    reference = smf.ols("invest ~ value + capital + firm + year", rows).fit()
    assert sorted(report["result"]["w"]) == pytest.approx(sorted(reference.params))
    assert sorted(report["result"]["std_err"]) == pytest.approx(sorted(reference.bse))


def test_a_tree_asks_about_categories(run):
    tree = run("decision-tree", WEATHER, "--set", "depth=1")["result"]["tree"]
    assert tree == ["wind = gale?", "├ yes: no 2/2", "└ no: yes 3/4"]


def test_a_tree_on_categories_agrees_with_scikit_learn(run):
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=(300, 3))
    t = (codes[:, 0] == 0) ^ (codes[:, 1] == 2) ^ (rng.random(300) < 0.2)
    result = run("decision-tree", as_csv("p,q,r,t", *np.array(list("abcd"))[codes].T, t))["result"]
    X = np.eye(4)[codes].reshape(300, -1)
    reference = DecisionTreeClassifier(criterion="entropy", max_depth=3, random_state=0).fit(X, t)
    assert result["training_error"] == pytest.approx(1 - reference.score(X, t))


@pytest.mark.parametrize(
    ("query", "yes"),
    [("sun,calm", 0.75), ("Wind=CALM, sky=sun", 0.75), ("?,calm", 2 / 3), ("wind=gale", 0.25)],
)
def test_naive_bayes_takes_a_table(run, query, yes):
    assert run("naive-bayes", WEATHER, "--set", f"query={query}")["result"]["posterior"][
        "yes"
    ] == pytest.approx(yes)


@pytest.mark.parametrize(
    ("draw", "reference", "options"),
    [
        (lambda rng: rng.integers(2, size=(60, 3)), BernoulliNB(), []),
        (lambda rng: rng.integers(4, size=(60, 3)), CategoricalNB(), ["--set", "numbers=categories"]),
        (lambda rng: rng.normal(size=(60, 3)), GaussianNB(), []),
    ],
)
def test_naive_bayes_on_numbers_agrees_with_scikit_learn(run, draw, reference, options):
    rng = np.random.default_rng(1)
    X, t = draw(rng), rng.integers(3, size=60)
    posterior = run("naive-bayes", as_csv("a,b,c,t", *X.T, t), *options)["result"]["posterior"]
    assert list(posterior.values()) == pytest.approx(reference.fit(X, t).predict_proba(X[:1])[0])


def test_codes_among_numbers_are_text(run):
    report = run("logistic-regression", TICKETS, "--target", "passed")
    assert report["data"]["left_out"] == ["ticket"]
    assert report["result"]["w"] == pytest.approx([-5.128, 0.170], abs=1e-3)


def test_a_scale_with_an_open_end_holds_categories(tmp_path):
    path = write(tmp_path, as_csv("children,t", ["0", "1", "2", "3+"] * 3, range(12)))
    assert read_table(path, "regression").levels == {"children": ("0", "1", "2", "3+")}


def test_one_class_can_be_set_against_the_rest(run):
    report = run("perceptron", THREE, "--positive", "ELM")
    w0, *w = report["result"]["w"]
    scores = w0 + np.array([[1, 1], [1.5, 2], [5, 5], [6, 4], [9, 1], [8, 2]]) @ w
    assert (report["data"]["positive"], (scores > 0).tolist()) == ("elm", [True] * 2 + [False] * 4)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["disease", "healthy"], "disease"),
        (["fraud", "not fraud"], "fraud"),
        (["No", "Yes"], "Yes"),
        ("BM", "M"),
    ],
)
def test_the_positive_class_is_what_is_looked_for(tmp_path, labels, positive):
    table = read_table(write(tmp_path, as_csv("x,t", [1, 2], labels)), "classification")
    assert table.classes[1] == labels[int(table.t.argmax())] == positive


def test_a_corpus_takes_a_positive_label(run):
    mail = "label,text\nwork,see the report\nspam,win cash now\nhome,see you at dinner"
    report = run("naive-bayes", mail, "--positive", "spam", "--set", "message=win cash")
    assert (report["data"]["rows"], report["data"]["positive"], report["result"]["prediction"]) == (
        3,
        "spam",
        "spam",
    )


def test_clustering_does_not_see_the_labels(run):
    assert run("k-means", TREES)["data"]["left_out"] == ["Id", "kind"]


@pytest.mark.parametrize(
    ("header", "last", "target"),
    [
        ("PassengerId,Survived,Port", "SCQ", "Survived"),
        ("id,class,passed", "011", "passed"),
        ("id,sex,port", "SCQ", "port"),
    ],
)
def test_the_classes_may_plainly_be_in_the_first_column(tmp_path, header, last, target):
    path = write(tmp_path, as_csv(header, "123456", "010110", last * 2))
    assert read_table(path, "classification").target == target


def test_ordinals_are_categories(tmp_path):
    path = write(tmp_path, as_csv("deck,t", ["1st", "2nd", "3rd"] * 2, range(6)))
    assert read_table(path, "regression").features == ("deck=2nd", "deck=3rd")


def test_an_empty_last_column_is_not_the_target(tmp_path):
    assert read_table(write(tmp_path, "x,t,Unnamed: 2\n1,2,\n3,4,"), "regression").target == "t"


def test_a_mostly_blank_column_goes_and_its_rows_stay(run):
    report = run("decision-tree", CABINS)
    assert (report["data"]["rows"], report["data"]["left_out"], report["stopped"]) == (
        12,
        ["cabin"],
        "finished",
    )


def test_a_run_that_lost_most_rows_is_not_finished(run, printed):
    numbered = CABINS.replace("A", "1").replace("B", "2")
    report = run("decision-tree", numbered, "--features", "age,cabin")
    assert report["stopped"] == "incomplete" and "Only 4 of the 12 rows" in " ".join(report["notes"])
    assert "Incomplete after" in printed("decision-tree", numbered, "--features", "age,cabin")


@pytest.mark.parametrize("options", [(), ("--features", "root,port")])
def test_many_blanks_are_a_category_and_a_few_cost_their_rows(run, options):
    rng = np.random.default_rng(0)
    root, port, t = rng.choice(["club", "even", "?"], 40), ["", *rng.choice(["C", "S"], 39)], rng.random(40)
    report = run("regression-summary", as_csv("root,port,t", root, port, t), *options)
    assert report["result"]["terms"] == ["intercept", "root=even", "root=(missing)", "port=S"]
    X = np.c_[np.ones(40), root == "even", root == "?", np.array(port) == "S"]
    assert report["result"]["w"] == pytest.approx(sm.OLS(t[1:], X[1:]).fit().params)
    assert "A blank cell is the category (missing) in the column 'root'." in report["notes"]


def test_a_mostly_blank_column_of_numbers_and_letters_is_no_mistake(run):
    boats = as_csv("age,boat,lived", range(12), ["2", "11", "D", "4", "7", *[""] * 7], "ab" * 6)
    assert run("decision-tree", boats)["data"]["left_out"] == ["boat"]


def test_columns_that_pandas_numbered_are_a_header(tmp_path):
    table = read_table(write(tmp_path, ",0,1\n0,1.5,2\n1,3.5,4"), "regression")
    assert (table.X.tolist(), table.t.tolist()) == ([[1.5], [3.5]], [2, 4])


def test_numbered_labels_are_categories(tmp_path):
    table = read_table(write(tmp_path, "insured,wage\n1. Yes,9\n2. No,7\n1. Yes,8"), "regression")
    assert (table.features, table.X.ravel().tolist()) == (("insured=2. No",), [0, 1, 0])


def test_a_name_in_single_quotation_marks_is_found_without_them(tmp_path):
    assert read_table(write(tmp_path, "'vote' 'age'\n1 36\n0 20"), "regression", "vote").t.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("lab", "limit"),
    [
        ("svm", 10_000),
        ("soft-margin", 10_000),
        ("svm-leave-one-out", 600),
        ("margins", 5_000),
        ("knn", 2_000),
        ("kernel-ridge", 2_000),
        ("gaussian-process", 2_000),
        ("decision-tree", 50_000),
        ("neural-network", 5_000),
        ("bagging", 6_666),
    ],
)
def test_a_row_limit_refuses_before_any_cell_is_converted(run, lab, limit):
    # Converting the first row would give another message.
    with pytest.raises(InputError, match=f"at most {limit:,} rows"):
        run(lab, "x,z,t\nfour,1,0\n" + "1,2,1\n" * limit)


def test_nearest_neighbours_averages_a_target_of_many_numbers(run):
    report = run("knn", as_csv("x,t", range(12), np.arange(12) / 2), "--set", "query=0", "--set", "k=3")
    assert (report["params"]["task"], report["result"]["prediction"]) == ("values", 0.5)


@pytest.mark.parametrize(
    ("lab", "text", "options", "message"),
    [
        ("decision-tree", TREES, "--features -Id", "--without Id"),
        ("decision-tree", TREES, "--without length,width", "'Id' .identifier. .*--features"),
        ("decision-tree", TREES, "--target kind --without kind", "is the target"),
        ("perceptron", THREE, "", "has 3; .*--positive 'elm'"),
        ("perceptron", THREE, "--positive elms", "did you mean 'elm'"),
        ("perceptron", HEADERLESS, "", "--target .the column 'column 2' would fit"),
        ("regression-summary", SHELVES, "--positive 4", "predicts no class"),
        ("regression-summary", "x,z,t\n1,2,3\n2,four,5", "", "Line 3.*--without"),
        ("naive-bayes", WEATHER, "--set query=sun", "2 values, for the features sky, wind"),
        ("naive-bayes", WEATHER, "--set query=sunn,calm", "did you mean 'sun'"),
        ("regression-summary", TREES, "", "--target .the columns 'length', 'width' would fit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_names_the_cause_and_the_remedy(run, lab, text, options, message):
    with pytest.raises(InputError, match=message):
        run(lab, text, *options.split())

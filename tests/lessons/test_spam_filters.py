"""The worked examples and drills of naive Bayes and the event models."""

import re

import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline

from tests.course import drill, play, write


def corpus(folder, spam, ham):
    return write(folder, "\n".join(["label,text", *(f"spam,{x}" for x in spam), *(f"ham,{x}" for x in ham)]))


def test_free_cash_by_hand(tmp_path):
    spam, ham = ["free cash", "free cash", "free", "lunch"], ["free", "free", "cash", *["lunch"] * 3]
    result = play("naive-bayes", data=corpus(tmp_path, spam, ham), message="Free cash", smoothing=0).result
    assert result["joint"] == pytest.approx({"spam": 0.1125, "ham": 0.0167}, abs=5e-5)
    assert round(result["posterior"]["spam"], 2) == 0.87


def test_the_die_and_the_coins_disagree(tmp_path):
    file = corpus(tmp_path, ["win cash cash", "win now"], ["lunch now", "cash lunch now"])
    result = play("event-models", data=file, message="cash cash cash lunch").result
    assert result["multinomial"]["posterior"]["spam"] == pytest.approx(27 / 51)
    assert result["bernoulli"]["posterior"]["spam"] == pytest.approx(4 / 22)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("name", "model"), [("bernoulli-bayes", BernoulliNB(alpha=1e-12)), ("multinomial-bayes", MultinomialNB())]
)
def test_a_drill_and_its_lab_match_scikit_learn(name, model, seed, tmp_path):
    question = drill(name, seed)
    link = question.lab
    labels, texts = zip(*(line.split(",") for line in link.csv.splitlines()[1:]))
    wanted = (
        make_pipeline(CountVectorizer(), model)
        .fit(texts, labels)
        .predict_proba([link.settings["message"]])[0, 1]
    )
    assert question.parts[-1].answer == pytest.approx(wanted)
    result = play(link.lab, data=write(tmp_path, link.csv), **link.settings).result
    assert result.get("multinomial", result)["posterior"]["spam"] == pytest.approx(wanted)


@pytest.mark.parametrize("seed", range(8))
def test_the_smoothing_drill(seed):
    question = drill("laplace-smoothing", seed)
    size, total, count = map(int, re.findall(r"\d+", question.prompt))
    outcomes = 2 if "Bernoulli" in question.prompt else size
    assert question.parts[0].answer == pytest.approx((count + 1) / (total + outcomes))

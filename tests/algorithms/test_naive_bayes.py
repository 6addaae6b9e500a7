import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from algorithms.classification.error_analysis import logistic_weights, word_counts
from algorithms.classification.naive_bayes import classify, fit, posterior, scores, weigh
from algorithms.problems.messages import disguise, repair, tokenise, words_of
from lessons.errors import InputError
from tests.course import play, write
from tests.generated import BEST_ACCURACY, write_messages

WORD = r"[^\W_]+"


def corpus(seed, N=14):
    rng = np.random.default_rng(seed)
    texts = [" ".join(f"w{j}" for j in rng.integers(25, size=rng.integers(1, 7))) for _ in range(N)]
    return texts, np.arange(N) % 3


@given(st.lists(st.text(st.sampled_from("aB1é£İ_ \n\0😀,")), max_size=5))
def test_tokenising_matches_scikit_learn(texts):
    mail, split = tokenise(texts), CountVectorizer(token_pattern=WORD).build_analyzer()
    names = list(mail.vocabulary)
    for n, text in enumerate(texts):
        assert [names[j] for j in mail.word[mail.message == n]] == split(text) == words_of(text)


@given(st.integers(0, 10**6), st.booleans(), st.floats(0.1, 3))
def test_scores_on_new_messages_match_scikit_learn(seed, bernoulli, smoothing):
    (texts, t), training = corpus(seed), np.arange(14) < 9
    mail, counter = tokenise(texts), CountVectorizer().fit(texts[:9])
    theirs = (BernoulliNB if bernoulli else MultinomialNB)(alpha=smoothing).fit(
        counter.transform(texts[:9]), t[:9]
    )
    model = fit(mail.only(training), t[:9], bernoulli, smoothing)
    wanted = theirs.predict_joint_log_proba(counter.transform(texts[9:]))
    assert scores(model, mail.only(~training)) == pytest.approx(wanted)


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([0, 1]))
def test_word_by_word_ends_at_the_batch_score_even_with_zero_counts(seed, bernoulli, smoothing):
    texts, t = corpus(seed)
    mail = tokenise(texts)
    model = fit(mail.only(np.arange(14) < 6), t[:6], bernoulli, smoothing)
    ends = [list(weigh(model, words_of(text)))[-1].score for text in texts]
    assert np.array(ends) == pytest.approx(scores(model, mail))


def test_zero_over_zero_is_no_verdict_and_smoothing_cures_it():
    mail, training, t = (
        tokenise(["lunch", "cash", "cash lunch"]),
        np.array([True, True, False]),
        np.array([0, 1]),
    )
    for bernoulli in (True, False):
        assert classify(fit(mail.only(training), t, bernoulli, 0), mail).tolist() == [0, 1, -1]
        assert posterior(scores(fit(mail.only(training), t, bernoulli), mail))[2] == pytest.approx([0.5, 0.5])


def test_a_long_message_does_not_underflow():
    model = fit(tokenise(["a a b", "a b b"]), np.array([0, 1]), False)
    end = list(weigh(model, ["a", "b"] * 2000 + ["b"]))[-1]
    assert posterior(end.score) == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize("model", ["bernoulli", "multinomial"])
def test_the_published_examples(model, cases, tmp_path):
    case = cases[f"nb-{model}-china"]
    given = case["inputs"]
    rows = "".join(f"{label},{text}\n" for label, text in zip(given["labels"], given["documents"]))
    file = write(tmp_path, "label,text\n" + rows)
    result = play("naive-bayes", data=file, model=model, message=given["query"]).result
    assert list(result["joint"].values()) == pytest.approx(case["expected"]["joint"], rel=1e-9)
    assert result["prediction"] == case["expected"]["prediction"]
    assert play("event-models", data=file, message=given["query"]).result[model] == result


@pytest.mark.parametrize("lab", ["naive-bayes", "error-analysis"])
def test_a_large_corpus_scores_as_well_as_any_filter_can(lab, tmp_path):
    write_messages(tmp_path / "messages.csv", 5000)
    accuracy = play(lab, data=tmp_path / "messages.csv").result["held_out_accuracy"]
    assert accuracy == pytest.approx(BEST_ACCURACY, abs=0.015)


def test_a_corpus_with_three_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="two labels"):
        play("naive-bayes", data=write(tmp_path, "label,text\na,x\nb,y\nc,z"))


def test_the_logistic_filter_matches_scikit_learn():
    texts, t = corpus(0, 60)
    X, t = word_counts(tokenise(texts)), t % 2
    theirs = LogisticRegression(C=1 / 0.3, tol=1e-10, max_iter=1000).fit(X.toarray(), t)
    assert logistic_weights(X, t, 0.3) == pytest.approx(np.append(theirs.intercept_, theirs.coef_), abs=2e-3)


def test_repair_undoes_a_disguise_and_spares_numbers():
    assert disguise("a mortgage for 1000") == "a m0rtg4g3 for 1000"
    assert repair("a m0rtg4g3 for 1000") == "a mortgage for 1000"

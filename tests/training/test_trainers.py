from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from keybeam.engine import KeybeamError
from keybeam.engine.arrays import unpack
from keybeam.engine.classify.bayes import NaiveBayes
from keybeam.engine.classify.kbann import feature_pairs, outputs, unit_states
from keybeam.engine.classify.svm import margins
from keybeam.engine.features.boolean import FeatureSpace, feature_space
from keybeam.engine.languages import LANGUAGES
from keybeam.training.evaluation import Protocol, score
from keybeam.training.trainers import train
from keybeam.training.trainers.bayes import probabilities
from keybeam.training.trainers.kbann import descend, known_weights
from keybeam.training.trainers.lesson import Lesson
from keybeam.training.trainers.rows import Rows, best_threshold, merged_rows
from tests.labelled import corpus_of, records, stages_of

VECTORS = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
TWO_FEATURES = FeatureSpace(("a", "b"), np.array([0, 1]), np.array([2, 1]), VECTORS)
# So many that smoothing is lost in the rounding: P(C) = 0.2; P(a) = 0.4 and P(a|C) = 0.75;
# P(b) = 0.3 and P(b|C) = 0.5.
COUNTED = Rows(TWO_FEATURES, VECTORS, 1e8 * np.r_[2, 3, 8, 7], 1e8 * np.r_[43, 12, 17, 8], 10**10)


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(records(40))


def test_naive_bayes_is_formula_3_10():
    a, not_a, b, not_b = 0.75 / 0.4, 0.25 / 0.6, 0.5 / 0.3, 0.5 / 0.7
    found = NaiveBayes.score_all(probabilities(COUNTED), TWO_FEATURES).values
    assert found == approx(0.2 * np.array([not_a * not_b, not_a * b, a * not_b, a * b]))


def test_naive_bayes_is_exact_for_independent_features():
    # Formulas 3.7 to 3.9: b says nothing, and 3 of 4 with a are keywords, and 1 of 6 without.
    rows = COUNTED._replace(keywords=1e8 * np.r_[1, 1, 3, 3], others=1e8 * np.r_[5, 5, 1, 1])
    found = NaiveBayes.score_all(probabilities(rows), TWO_FEATURES).values
    assert found == approx([1 / 6, 1 / 6, 3 / 4, 3 / 4])


def test_a_feature_that_was_never_seen_says_nothing():
    rows = Rows(TWO_FEATURES, VECTORS[[0, 2]], np.r_[1.0, 4], np.r_[9.0, 2], 5)
    found = NaiveBayes.score_all(probabilities(rows), TWO_FEATURES).values
    assert found[[1, 3]] == approx(found[[0, 2]])


def test_input_weights_start_as_the_probability_given_the_feature():
    assert known_weights(COUNTED) == approx([15 / 40, 10 / 30, *[np.nan] * 3], nan_ok=True)


def test_hidden_units_pair_features_of_different_categories():
    # Of 15 features' 105 pairs, 6 are within TF-IDF and 15 within the tags.
    assert len(feature_pairs(feature_space(LANGUAGES["en"]))) == 105 - 6 - 15


def test_the_output_of_a_network():
    found = outputs(np.array([[1, 2, -1, 4, -3.0]]), unit_states(VECTORS, np.array([[0, 1]])))
    assert found[0] == approx(4 / (1 + np.exp(-np.array([-1, 1, 0, 2]))) - 3)


@pytest.fixture
def problem():
    """Weights, a step of `descend` from them, and the numerical gradient of the log-likelihood."""
    random, space = np.random.default_rng(0), feature_space(LANGUAGES["sv"])
    pairs, vectors = feature_pairs(space), random.permutation(space.vectors)[:6]
    targets, importance = np.array([0.0, 1, 1, 0, 1, 0]), random.random(6)
    weights = random.uniform(-1, 1, 4 * len(pairs) + 1)

    def likelihood(networks):
        margin = outputs(networks, unit_states(vectors, pairs))
        return (targets * margin - np.logaddexp(0, margin)) @ importance

    def step(start, update, size, *rates, rows=slice(None)):
        moved = start.copy()
        descend(moved, update, pairs, vectors[rows], targets[rows], importance[rows], size, *rates)
        return moved - start

    nudges = 1e-5 * np.eye(len(weights))
    return weights, step, (likelihood(weights + nudges) - likelihood(weights - nudges)) / 2e-5


def test_backpropagation_follows_the_numerical_gradient(problem):
    weights, step, gradient = problem
    assert step(weights, 0 * weights, 6, 1.0, 0.0, 0.0) == approx(gradient, abs=1e-7)


def test_momentum_and_decay(problem):
    weights, step, gradient = problem
    expected = (1 - 0.25) * (0.1 * gradient + 0.5 * 2)
    assert step(weights, np.full(len(weights), 2.0), 6, 0.1, 0.5, 0.25) == approx(expected)


def test_online_backpropagation_updates_after_every_row(problem):
    weights, step, _ = problem
    moved, update, rates = weights.copy(), 0 * weights, (0.1, 0.5, 0.0)
    for row in range(6):
        moved += step(moved, update, 1, *rates, rows=slice(row, row + 1))
    assert step(weights, 0 * weights, 1, *rates) == approx(moved - weights)


def test_the_svm_runs_as_scikit_learn_does():
    vectors = np.random.default_rng(0).permutation(feature_space(LANGUAGES["sv"]).vectors)
    machine = SVC(gamma=0.3).fit(vectors[:50], vectors[:50, 4] != vectors[:50, 5])
    learned = {
        "support": machine.support_vectors_,
        "coefficients": machine.dual_coef_[0],
        "bias": machine.intercept_[0],
        "gamma": 0.3,
    }
    assert margins(learned, vectors) == approx(machine.decision_function(vectors))


def test_the_threshold_is_where_f_is_highest():
    # Accepting down to 9, 7, 5 and 1 gives an F of 2/5, 6/8, 6/10 and 8/20.
    scores, keywords, candidates = np.array([[5.0, 9, 1, 7], [0, 1, 1, 2], [2, 1, 10, 3]])
    assert best_threshold(scores, keywords, candidates, 4) == 6


def test_equal_rows_merge_into_weights(corpus):
    lesson = Lesson(stages_of("thesis-svm"), corpus)
    rows, (documents, is_keyword) = merged_rows(lesson), lesson.featurized()
    vectors, targets, weights = rows.by_class()
    whole = np.column_stack([documents.features.values, is_keyword])
    merged = np.column_stack([vectors, targets])
    assert len(merged) < len(whole) / 4
    assert sorted(merged.repeat(weights.astype(int), 0).tolist()) == sorted(whole.tolist())


def test_patterns_are_learned_from_ten_keywords_or_more():
    given = records(19)
    corpus = corpus_of([{**record, "keywords": record["keywords"][:1]} for record in given])
    tags = LANGUAGES["en"].tags
    (first, end), keyword = corpus.keyword_spans()
    known = np.full(len(corpus.documents.tags), tags.index("DT"), np.uint8)
    known[first] = np.where(keyword < 10, tags.index("JJ"), tags.index("VBG"))
    known[end - 1] = tags.index("NN")
    corpus = replace(corpus, documents=replace(corpus.documents, tags=known))

    trained = train(stages_of(selector="learned-patterns", classifier="frequency"), corpus)
    learned = trained.knowledge.part("patterns").arrays
    assert unpack(learned["patterns"]) == ["jj nn", "vbg nn"]
    assert learned["counts"].tolist() == [10, 9]
    candidates = trained.select_candidates(corpus.documents).candidates
    assert candidates.document.tolist() == list(range(10))
    with pytest.raises(KeybeamError, match="no tag pattern fits 10 keywords"):
        train(trained, corpus.take(np.arange(9)))


@pytest.mark.parametrize(
    "classifier",
    [
        "nbc",
        "svm",
        *[
            {"name": "kbann", "training": training}
            for training in ("swarm", "backpropagation", "batch-backpropagation")
        ],
    ],
)
def test_a_classifier_learns_which_candidates_are_keywords(corpus, classifier):
    held_out = np.arange(10)
    trained = train(stages_of(selector="ngrams", classifier=classifier), corpus.without(held_out))
    assert score(trained, corpus, held_out, Protocol(gold_count=True)).figures()["F"] > 80


def test_copies_in_an_ensemble_learn_from_different_documents(corpus):
    members = [{"classifier": {"name": "nbc"}, "copies": 3}]
    stages = stages_of(selector="chunks", classifier={"name": "ensemble", "members": members})
    learned = train(stages, corpus).knowledge.learned.values()
    assert len({part.arrays["among_all"].tobytes() for part in learned}) == 3

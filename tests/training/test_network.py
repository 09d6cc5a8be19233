import numpy as np
import pytest

from keybeam.engine.classify.network import Scorer
from keybeam.engine.layers import load_weights
from keybeam.training.evaluation import Protocol, evaluate
from keybeam.training.trainers import train
from keybeam.training.trainers.lesson import Lesson
from keybeam.training.trainers.network import Rows
from keybeam.training.trainers.trainee import Schedule, Trainee
from tests.labelled import corpus_of, records, stages_of


@pytest.fixture(scope="module")
def trainee():
    """The shipped network, set up for training with nothing left to chance."""
    stages = stages_of()
    inputs = Rows.of(Lesson(stages, corpus_of(records(6)))).inputs
    start = load_weights(stages.knowledge.part("network").arrays)
    plain = Schedule(word_dropout=0, dropout=0, wordless=0)
    return Trainee(inputs, stages.knowledge.lexicon, plain, np.random.default_rng(0), start)


def test_training_and_the_engine_compute_the_same_logits(trainee):
    rows = np.arange(len(trainee.inputs.features))
    engine = Scorer(trainee.exported(), stages_of().knowledge.lexicon).logits(trainee.inputs)
    assert engine.std() > 1
    np.testing.assert_allclose(trainee.forward(rows), engine, atol=0.05)


@pytest.mark.parametrize("name", ["features", "words", "roles", "hidden", "hidden_bias", "output"])
def test_backpropagation_follows_the_numerical_gradient(trainee, name):
    rows = np.arange(30)
    trainee.forward(rows)
    gradient = trainee.backward(np.ones(len(rows), np.float32))[name].ravel()
    weights, at, step = trainee.weights[name].reshape(-1), np.abs(gradient).argmax(), 2**-10
    sums = []
    for change in (step, -2 * step, step):
        weights[at] += change
        sums.append(trainee.forward(rows).sum(dtype=np.float64))
    assert (sums[0] - sums[1]) / (2 * step) == pytest.approx(gradient[at], rel=0.05)


@pytest.mark.parametrize("from_scratch", [False, True])
def test_it_learns_a_house_style_that_the_shipped_model_lacks(from_scratch):
    given = records(80)
    for record in given:  # the last noun, which is the least likely keyword
        record["keywords"] = [record["text"].split()[-1].strip(".")]
    corpus, stages = corpus_of(given), stages_of()
    test = corpus.take(np.arange(60, 80))
    trained = train(stages, corpus.take(np.arange(60)), from_scratch=from_scratch)
    before, after = (evaluate(each, test, Protocol()).figures()["F"] for each in (stages, trained))
    assert before < 40
    assert after > 90

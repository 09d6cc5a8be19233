import numpy as np
import pytest

from keybeam.engine.columns import Features
from keybeam.engine.features.boolean import feature_space
from keybeam.engine.languages import LANGUAGES
from tests.labelled import phrases, stages_of, tagged

FILLER = "and/CC it/PRP is/VBZ so/RB " * 5


def having(name, *documents):
    """The candidates that have a feature."""
    stages = stages_of("thesis-nbc")
    featurized = stages.featurize(tagged(stages, *documents))
    names, values = featurized.features
    column = values[:, names.index(name)]
    return [phrase for phrase, value in zip(phrases(featurized), column, strict=True) if value]


@pytest.mark.parametrize(("lang", "bound"), [("en", 2240), ("sv", 960)])
def test_the_vectors_of_both_classes_number_as_in_the_thesis(lang, bound):
    space = feature_space(LANGUAGES[lang])
    assert 2 * len(np.unique(space.vectors, axis=0)) == bound
    rows = space.rows_of(Features(space.names, space.vectors))
    assert rows.tolist() == list(range(bound // 2))


def test_places():
    text = f"pumps/NNS || on/IN heat/NN {FILLER} ./. Wind/NN {FILLER} heat/NN or/CC rain/NN"
    assert having("in_title", text) == ["pumps"]
    assert having("occurs_early", text) == ["pumps", "heat"]
    assert having("occurs_late", text) == ["heat", "rain"]
    assert having("starts_sentence", text) == ["pumps", "Wind"]


def test_tfidf_is_banded_as_a_share_of_the_best_in_the_document():
    counts = {"qxa": 20, "qxb": 15, "qxc": 10, "qxd": 3, "qxe": 1}  # equally unknown words
    documents = "".join(f"{word}/NN ,/, " * count for word, count in counts.items()), "qxf/NN"
    assert having("tfidf_high", *documents) == ["qxa", "qxf"]
    assert having("tfidf_mid_high", *documents) == ["qxb"]
    assert having("tfidf_low_mid", *documents) == ["qxc"]
    assert having("tfidf_low", *documents) == ["qxd"]


def test_acronyms_and_the_words_that_they_stand_for_in_the_same_document():
    abbreviated = (
        "big/JJ support/NN vector/NN machine/NN or/CC SVMs/NNS ,/, vector/NN machines/NNS ,/, "
        "real-time/JJ clock/NN ,/, RTC/NNP chip/NN"
    )
    assert having("acronym", abbreviated, "small/JJ vacuum/NN motor/NN") == [
        *("big support vector machine", "SVMs", "real-time clock", "RTC chip")
    ]


def test_tag_features():
    text = "cold/JJ climates/NNS ,/, heat/NN pump/NN design/NN ,/, ice/NN"
    assert having("tags (jj/nn) nn", text) == ["cold climates"]
    assert having("tags (jj/nn) (jj/nn) nn", text) == ["heat pump design"]
    assert having("tags nn", text) == ["ice"]

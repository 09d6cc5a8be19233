from dataclasses import replace

import numpy as np
import pytest

from keybeam.engine import Extractor, KeybeamError
from keybeam.engine.model import Part
from tests.labelled import phrases, stages_of, tagged

TEXT = "red/JJ fox/NN ,/, red/JJ fox/NN ,/, red/JJ hen/NN ,/, owl/NN ,/, owl/NN ,/, owl/NN"


def counter(selector, top=None):
    return {"selector": {"name": selector}, "classifier": {"name": "frequency"}, "top": top}


def classified(combine, members, **parts):
    stages = stages_of(classifier={"name": "ensemble", "combine": combine, "members": members})
    stages = replace(stages, knowledge=stages.knowledge.plus(**parts))
    documents = stages.classify(stages.featurize(tagged(stages, TEXT)))
    accepted = np.array(phrases(documents))[documents.scores.accepted].tolist()
    return accepted, dict(zip(phrases(documents), documents.scores.values.tolist(), strict=True))


@pytest.mark.parametrize(
    ("combine", "expected"),
    [
        ("intersection", ["owl"]),
        ("majority", ["red fox", "owl"]),
        ("union", ["red fox", "red hen", "owl"]),
    ],
)
def test_votes(combine, expected):
    accepted, scores = classified(combine, [counter("chunks", top) for top in (1, 2, 3)])
    assert accepted == expected
    assert 1 > scores["owl"] > scores["red fox"] > scores["red hen"] > 0


def test_half_of_the_votes_are_a_majority():
    accepted, _ = classified("majority", [counter("chunks", 1), counter("chunks", 2)])
    assert accepted == ["red fox", "owl"]


def test_regression_adds_the_scores_of_the_members_that_select_a_candidate():
    threshold = Part({"value": np.array(3.5)})
    members = [counter("chunks"), counter("ngrams")]
    accepted, scores = classified("regression", members, threshold=threshold)
    assert scores == {"red": 3, "red fox": 4, "fox": 2, "red hen": 2, "hen": 1, "owl": 6}
    assert accepted == ["red fox", "owl"]


def test_the_default_network_can_be_a_member_without_training():
    members = [{"classifier": {"name": "network"}, "top": 1}, counter("chunks", 1)]
    config = {"classifier": {"name": "ensemble", "combine": "union", "members": members}}
    assert Extractor.load(config).extract("Heat pumps warm the house.", lang="en")


@pytest.mark.parametrize(
    ("member", "message"),
    [
        ({"classifier": {"name": "svn"}}, "did you mean 'svm'"),
        ({"classifier": {"name": "svm", "gama": 1}}, "did you mean 'classifier.gamma'"),
        ({"classifier": {"name": "svm"}, "copys": 2}, "did you mean 'classifier.members.copies'"),
    ],
)
def test_a_misspelt_member_is_refused_at_once(member, message):
    with pytest.raises(KeybeamError, match=message):
        Extractor.load({"classifier": {"name": "ensemble", "members": [member]}})

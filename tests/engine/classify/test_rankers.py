"""Formulas 3.1 to 3.6, on cases small enough to work out by hand."""

from dataclasses import replace
from math import hypot, log

import numpy as np
import pytest
from pytest import approx

from keybeam.engine.features.graph import find_nodes
from keybeam.engine.features.neighbours import load_reference, nearest
from keybeam.engine.frequencies import DocumentFrequencies
from keybeam.engine.model import Part
from tests.labelled import scores, stages_of, tagged


def nouns(text):
    return " ".join(f"{word}/{word if word == ',' else 'NN'}" for word in text.split())


def knowing(stages, **parts):
    learned = {name: Part(arrays) for name, arrays in parts.items()}
    return replace(stages, knowledge=stages.knowledge.plus(**learned))


def textrank(text, **settings):
    stages = stages_of("thesis-textrank", classifier={"window": 2, "damping": 0.5, **settings})
    return scores(stages, tagged(stages, text))


def test_frequency_counts_every_inflection():
    stages = stages_of("thesis-frequency")
    assert scores(stages, tagged(stages, nouns("cat , dog , cats"))) == {"cat": 2, "dog": 1}


def test_tfidf():
    stages, frequencies = stages_of("thesis-tfidf"), DocumentFrequencies()
    frequencies.add(tagged(stages, nouns("cat , dog , dog"), nouns("cat"), nouns("cat")))
    stages = knowing(stages, frequencies=frequencies.arrays())
    assert scores(stages, tagged(stages, nouns("cat , dog , dog , dog , owl"))) == approx(
        {"cat": 0, "dog": 3 * log(4 / 2), "owl": log(4 / 1)}
    )


def test_tfidf_without_a_model_prefers_what_is_rare_in_general_language():
    stages = stages_of("thesis-tfidf")
    found = scores(stages, tagged(stages, nouns("time , year , time , turbine")))
    assert found["turbine"] > found["time"] > found["year"] > 0


def test_textrank_scores_words_and_merges_them():
    # cat = owl = 1/2 + 1/2 * dog/2, and dog = 1/2 + 1/2 * (cat + owl)
    end, middle = 5 / 6, 4 / 3
    pair = 3 * 2 * end * middle / (end + middle)
    triple = 2 * 2 * pair * end / (pair + end)
    assert textrank(nouns("cat dog owl")) == approx(
        {"cat": end, "dog": middle, "owl": end, "cat dog": pair, "dog owl": pair}
        | {"cat dog owl": triple},
        abs=1e-5,
    )


def test_four_words_score_little_and_unlike_words_do_not_merge():
    assert 0 < textrank(nouns("cat dog owl fox"))["cat dog owl fox"] < 0.1
    assert textrank(nouns("cat dog owl"), max_difference=0.4)["cat dog"] < 0


def test_edges_weigh_their_co_occurrences_and_stop_at_commas():
    # dog is 4/3 as above, and gives two thirds of it to cat
    found = textrank(nouns("cat dog , cat dog , owl dog , fox"))
    expected = {"cat": 1 / 2 + 4 / 9, "owl": 1 / 2 + 2 / 9, "fox": 1 / 2}
    assert {word: found[word] for word in expected} == approx(expected, abs=1e-5)


@pytest.mark.parametrize(("window", "score"), [(2, 0.5), (3, 1)])
def test_other_words_take_room_in_the_window(window, score):
    assert textrank("cat/NN sees/VBZ dog/NN", window=window)["cat"] == approx(score)


@pytest.fixture
def expandrank():
    stages = stages_of("thesis-expandrank", classifier={"window": 2, "damping": 0.5})
    stored = tagged(stages, nouns("fox , hen"), nouns("dog owl"), nouns("dog , hen"))
    return knowing(stages, reference=find_nodes(stored, stages.knowledge)[0]._asdict())


def neighbours(stages, text):
    nodes, _ = find_nodes(tagged(stages, nouns(text)), stages.knowledge)
    found, cosines = nearest(nodes, load_reference(stages.knowledge.part("reference").arrays), 3)
    return [(index, cosine) for index, cosine in zip(found[0], cosines[0], strict=True) if cosine]


# The inverse document frequencies in that corpus of three.
CAT, DOG, HEN, OWL = log(4 / 1), log(4 / 3), log(4 / 3), log(4 / 2)
TO_DOG_OWL = DOG**2 / hypot(CAT, DOG) / hypot(DOG, OWL)
TO_DOG_HEN = DOG**2 / hypot(CAT, DOG) / hypot(DOG, HEN)


def test_neighbours_are_the_nearest_by_cosine(expandrank):
    assert neighbours(expandrank, "cat dog") == [(2, approx(TO_DOG_HEN)), (1, approx(TO_DOG_OWL))]


def test_a_stored_document_is_not_its_own_neighbour(expandrank):
    assert [index for index, _ in neighbours(expandrank, "dog owl")] == [2]


def test_a_neighbour_adds_its_edges_weighted_by_its_cosine(expandrank):
    weights = np.array([[0, 1, 0], [1, 0, TO_DOG_OWL], [0, TO_DOG_OWL, 0]])  # cat, dog, owl
    cat, dog, _ = np.linalg.solve(np.eye(3) - 0.5 * weights / weights.sum(axis=0), np.full(3, 0.5))
    found = scores(expandrank, tagged(expandrank, nouns("cat dog")))
    assert [found["cat"], found["dog"]] == approx([cat, dog], abs=1e-5)

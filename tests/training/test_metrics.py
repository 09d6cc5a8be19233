import pytest

from keybeam.training.matching import Match
from keybeam.training.metrics import Tally, find_hits
from tests.labelled import corpus_of, stages_of


def hits(match, keywords, extracted):
    corpus = corpus_of([{"text": ". ".join(keywords), "keywords": keywords, "lang": "en"}])
    return find_hits([extracted], corpus.examples, match, stages_of())[0]


def test_figures():
    first, second = Tally(candidates=9, gold_among_candidates=4), Tally()
    first.count([True, False, True, False, False, True], 4)
    second.count([False], 1)
    assert (first + second).figures() == {
        **{"documents": 2, "gold": 5, "candidates": 9, "assigned": 7, "correct": 3},
        **{"P": 42.9, "R": 60.0, "F": 50.0, "F@gold": 40.0, "candidate_recall": 80.0},
        **{"F@M": 30.0, "F@5": 22.2, "F@10": 21.4},  # half of 6/10, 4/9 and 6/14
    }
    assert (first + first).figures(repeats=2) == first.figures()


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        (Match.EXACT, [True, False, False, False, False, False]),
        (Match.STEMMED, [True, True, True, False, False, False]),
        (Match.LEMMATIZED, [True, True, False, True, False, False]),
        (Match.SUBSUMING, [True, True, False, True, True, False]),
    ],
)
def test_each_kind_of_match(match, expected):
    keywords = ["heat pump", "cat", "connection", "mouse", "brown dog", "red fox"]
    extracted = ["Heat  Pump", "cats", "connected", "mice", "brown old dogs", "fox red"]
    assert hits(match, keywords, extracted) == expected


@pytest.mark.parametrize("match", list(Match))
def test_no_keyword_is_hit_twice(match):
    assert hits(match, ["cat", "cats"], ["cat", "cats", "cat"]) == [True, False, False]


def test_a_subsuming_phrase_hits_the_longest_keyword_in_it():
    assert hits(Match.SUBSUMING, ["dog", "brown dog"], ["big brown dog", "dog"]) == [True, True]

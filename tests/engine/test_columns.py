"""What a user's own step does to the columns between two stages."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from keybeam.engine import Batch, Extractor, KeybeamError

SAMPLES = Path(__file__).parents[2] / "examples/documents.jsonl"
STAGES = ("parse", "lemmatize", "select_candidates", "featurize", "classify", "post_process")


def keywords_with(step, after):
    extractor = Extractor.load(top=5)
    batch = Batch.of(map(json.loads, SAMPLES.read_bytes().splitlines()))
    for stage in STAGES:
        batch = getattr(extractor, stage)(batch)
        if stage == after:
            batch = replace(batch, documents=list(map(step, batch.documents)))
    return [record["extracted_keywords"] for record in batch.records]


@pytest.mark.parametrize(("name", "after"), [("features", "featurize"), ("scores", "classify")])
def test_values_in_double_precision_give_the_same_keywords(name, after):
    def widen(documents):
        column = getattr(documents, name)
        return documents.having(**{name: column._replace(values=column.values.astype(np.float64))})

    assert keywords_with(widen, after) == keywords_with(None, None)


@pytest.mark.parametrize("after", STAGES[2:5])
def test_candidates_can_be_dropped_after_any_stage(after):
    def without_e(documents):
        texts = map(documents.text, *documents.candidates.first_spans)
        return documents.keeping(["e" not in text for text in texts])

    found = keywords_with(without_e, after)
    assert all(found)
    assert not [each for own in found for each in own if "e" in each["lemma"][1:3]]
    assert keywords_with(lambda d: d.keeping(d.candidates.counts < 0), after) == [[]] * len(found)
    assert keywords_with(lambda d: d.keeping(d.candidates.counts > 0), after) == keywords_with(
        None, None
    )


def test_a_misspelt_column_is_refused():
    with pytest.raises(KeybeamError, match="did you mean 'scores'"):
        keywords_with(lambda documents: documents.having(score=documents.scores), "classify")


def test_scores_must_match_the_candidates():
    def cut(documents):
        return documents.having(scores=documents.scores._replace(values=np.ones(3)))

    with pytest.raises(KeybeamError, match="one row for each candidate"):
        keywords_with(cut, "classify")

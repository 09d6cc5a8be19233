"""A step of your own between two of keybeam's: it drops every phrase of several words.

python examples/custom_stage.py
"""

import json
from dataclasses import replace
from pathlib import Path

import apache_beam as beam

from keybeam.transforms import Classify, Featurize, Lemmatize, Parse, PostProcess, SelectCandidates


def single_words_only(batch):
    changed = []
    for documents in batch.documents:  # one for each language in the batch
        first, end = documents.candidates.first_spans
        changed.append(documents.keeping(end - first == 1))
    return replace(batch, documents=changed)


def show(record):
    lemmas = [keyword["lemma"] for keyword in record["extracted_keywords"]]
    print(json.dumps({"id": record["id"], "keywords": lemmas}))


lines = Path(__file__).with_name("documents.jsonl").read_bytes().splitlines()
with beam.Pipeline("FnApiRunner") as pipeline:
    result = (
        pipeline
        | beam.Create(map(json.loads, lines))
        | Parse(top=5)
        | Lemmatize()
        | SelectCandidates()
        | Featurize()
        | Classify()
        | beam.Map(single_words_only)
        | PostProcess()
    )
    result.annotated | beam.Map(show)

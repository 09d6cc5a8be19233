"""Scoring stages on labelled documents, as they are or by cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import msgspec
import numpy as np

from keybeam.engine.stages import Stages
from keybeam.engine.threads import one_thread
from keybeam.training.corpus import Corpus, Indices
from keybeam.training.matching import Match
from keybeam.training.metrics import Tally, find_hits
from keybeam.training.trainers import train
from keybeam.training.trainers.lesson import FEWEST_DOCUMENTS, TooLittleData

TOKENS_AT_ONCE = 100_000
HOLD_OUT_ONE_IN = 5


@dataclass(frozen=True)
class Protocol:
    match: Match = Match.STEMMED
    # The thesis has a classifier that only ranks give as many keywords as the document has.
    gold_count: bool = False
    folds: int | None = None  # without folds, nothing is trained
    repeats: int = 1
    from_scratch: bool = False


def evaluate(stages: Stages, corpus: Corpus, protocol: Protocol) -> Tally:
    if protocol.folds is None:
        return score(stages, corpus, np.arange(len(corpus.examples)), protocol)
    total = Tally()
    for seed in range(stages.config.seed, stages.config.seed + protocol.repeats):
        seeded = replace(stages, config=msgspec.structs.replace(stages.config, seed=seed))
        for held_out in folds(corpus, protocol.folds, seed):
            trained = train(seeded, corpus.without(held_out), from_scratch=protocol.from_scratch)
            total += score(trained, corpus, held_out, protocol)
    return total


def before_and_after(stages: Stages, corpus: Corpus, from_scratch: bool) -> dict[str, Tally]:
    """Scores on some examples, around training on the others. Empty if there are too few."""
    if len(corpus.examples) < FEWEST_DOCUMENTS:
        return {}
    held_out = folds(corpus, HOLD_OUT_ONE_IN, stages.config.seed)[0]
    try:
        trained = train(stages, corpus.without(held_out), from_scratch=from_scratch)
    except TooLittleData:
        return {}
    versions = {"before": stages, "after": trained}
    return {
        when: score(version, corpus, held_out, Protocol())
        for when, version in versions.items()
        if version.can_run()
    }


def folds(corpus: Corpus, count: int, seed: int) -> list[Indices]:
    shuffled = np.random.default_rng(seed).permutation(len(corpus.examples))
    return [np.sort(fold) for fold in np.array_split(shuffled, count) if len(fold)]


def score(stages: Stages, corpus: Corpus, indices: Indices, protocol: Protocol) -> Tally:
    """Extract from some of the examples, and compare."""
    tally = Tally()
    phrases, examples = [], []
    with one_thread:
        for gold_count, some in _batches(corpus, indices, protocol.gold_count):
            documents = stages.classify(stages.featurize(stages.select_candidates(some.documents)))
            reached = some.keyword_of_candidates(documents, stages.knowledge)
            tally.candidates += len(reached)
            tally.gold_among_candidates += len(np.unique(reached[reached >= 0]))
            chooser, scores = stages, documents.scores
            if gold_count and scores.accepted is None and not scores.are_probabilities:
                config = msgspec.structs.replace(stages.config, top=gold_count)
                chooser = replace(stages, config=config)
            phrases += [[each["text"] for each in own] for own in chooser.post_process(documents)]
            examples += some.examples
        hits = find_hits(phrases, examples, protocol.match, stages)
    for own, example in zip(hits, examples, strict=True):
        tally.count(own, len(example.gold))
    return tally


def _batches(corpus: Corpus, indices: Indices, by_gold: bool) -> Iterator[tuple[int, Corpus]]:
    """Small corpora. With `by_gold`, each has one number of keywords a document, given first."""

    def gold_count(index: int) -> int:
        return len(corpus.examples[index].gold) if by_gold else 0

    lengths = np.diff(corpus.documents.tokens.bounds)
    for count, members in groupby(sorted(indices.tolist(), key=gold_count), gold_count):
        group = np.array(list(members))
        batch = lengths[group].cumsum() // TOKENS_AT_ONCE
        for some in np.split(group, np.flatnonzero(np.diff(batch)) + 1):
            yield count, corpus.take(some)

import numpy as np

from keybeam.training import evaluation
from keybeam.training.evaluation import Protocol, evaluate, folds
from tests.labelled import corpus_of, records, stages_of


def test_folds_part_the_examples_and_follow_the_seed():
    corpus = corpus_of([*records(11), {"text": "No keywords here.", "lang": "en"}])
    first, again, other = ([f.tolist() for f in folds(corpus, 3, seed)] for seed in (0, 0, 1))
    assert sorted(np.concatenate(first)) == list(range(11))
    assert list(map(len, first)) == [4, 4, 3]
    assert first == again != other


def test_nothing_is_learned_from_the_held_out_fold(monkeypatch):
    score, seen = evaluation.score, []

    def watched(trained, corpus, held_out, protocol):
        knowledge = trained.knowledge
        seen.append(
            (knowledge.frequencies.documents, knowledge.part("patterns").arrays["counts"].sum())
        )
        # The title is in one document only, so its frequency tells whether that one was counted.
        documents = stages_of(selector="ngrams").select_candidates(corpus.take(held_out).documents)
        titles = documents.candidates.key[documents.candidates.bounds[:-1]]
        assert not knowledge.frequencies.of(titles).any()
        return score(trained, corpus, held_out, protocol)

    given = [{**record, "title": f"unit{record['id']}"} for record in records(30)]
    corpus = corpus_of([{**own, "keywords": [own["title"]]} for own in given])
    monkeypatch.setattr(evaluation, "score", watched)
    stages = stages_of(selector={"name": "learned-patterns", "min_count": 1}, classifier="tfidf")
    tally = evaluate(stages, corpus, Protocol(folds=3, repeats=2))
    assert seen == [(20, 20)] * 6
    assert tally.figures(repeats=2)["documents"] == 30


def test_gold_count_cuts_a_rankers_list_but_not_a_classifiers():
    corpus = corpus_of(records(12))
    ranker, decider = stages_of("thesis-frequency"), stages_of("thesis-kbann-textrank")
    assert evaluate(ranker, corpus, Protocol(gold_count=True)).assigned == corpus.gold
    assert evaluate(ranker, corpus, Protocol()).assigned > corpus.gold
    assert evaluate(decider, corpus, Protocol(gold_count=True, folds=2)).assigned > corpus.gold


def test_the_size_of_batches_changes_nothing(monkeypatch):
    corpus, stages = corpus_of(records(12)), stages_of("thesis-textrank")
    whole = evaluate(stages, corpus, Protocol())
    monkeypatch.setattr(evaluation, "TOKENS_AT_ONCE", 100)
    assert evaluate(stages, corpus, Protocol()) == whole

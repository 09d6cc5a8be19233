"""Training an ensemble's members, and the threshold on their total score (thesis, 3.7)."""

from dataclasses import replace

import msgspec
import numpy as np

from keybeam.engine.classify.ensemble import Ensemble, Union, total_score
from keybeam.engine.model import Part
from keybeam.training.corpus import Corpus
from keybeam.training.trainers import learn
from keybeam.training.trainers.lesson import FEWEST_DOCUMENTS, Lesson, Parts
from keybeam.training.trainers.rows import best_threshold

SAMPLE = 0.7  # the share of the documents that each of a member's copies is trained on


def train_selectors(method: Union, lesson: Lesson) -> Parts:
    return {name: part for each in method.selectors for name, part in learn(each, lesson).items()}


def train_ensemble(method: Ensemble, lesson: Lesson) -> Parts:
    stages, random = lesson.stages, lesson.random()
    parts: Parts = {}
    for member, prefixes in method.seats():
        selector, classifier = member.own_selector() or stages.selector, member.own_classifier()
        for prefix in prefixes:
            config = msgspec.structs.replace(stages.config, seed=int(random.integers(2**31)))
            own = replace(stages, config=config, selector=selector, classifier=classifier)
            corpus = _sample(lesson.corpus, random) if member.copies > 1 else lesson.corpus
            learned = learn(classifier, replace(lesson, stages=own, corpus=corpus))
            parts |= {prefix + name: part for name, part in learned.items()}
    if method.combine == "regression":
        trained = replace(stages, knowledge=stages.knowledge.plus(**parts))
        documents, is_keyword = replace(lesson, stages=trained).featurized()
        totals, ones = total_score(documents.features).astype(float), np.ones(len(is_keyword))
        threshold = best_threshold(totals, is_keyword * ones, ones, lesson.corpus.gold)
        parts["threshold"] = Part({"value": np.array(threshold)})
    return parts


def _sample(corpus: Corpus, random: np.random.Generator) -> Corpus:
    """The same share of the labelled documents as of the others."""
    kinds = np.split(np.arange(len(corpus.documents)), [len(corpus.examples)])
    drawn = [
        random.permutation(own)[: max(int(SAMPLE * len(own)), FEWEST_DOCUMENTS)] for own in kinds
    ]
    return corpus.take(np.sort(np.concatenate(drawn)))

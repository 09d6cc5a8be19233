"""Counting the probabilities of the naive Bayesian classifier (thesis, 3.4)."""

import numpy as np

from keybeam.engine.arrays import Arrays
from keybeam.engine.classify.bayes import NaiveBayes
from keybeam.engine.model import Part
from keybeam.training.trainers.lesson import Lesson, Parts
from keybeam.training.trainers.rows import Rows, merged_rows


def train_bayes(method: NaiveBayes, lesson: Lesson) -> Parts:
    return {method.part: Part(probabilities(merged_rows(lesson)))}


def probabilities(rows: Rows) -> Arrays:
    """P(C), P(F = 1 | C) and P(F = 1).

    Each feature is given one more candidate with it and one more without, each a keyword as
    often as the average one. So no factor is 0, and a feature that was never seen says nothing.
    """
    everyone = rows.keywords + rows.others
    prior = rows.keywords.sum() / everyone.sum()
    return {
        "prior": np.array(prior),
        "among_keywords": (rows.keywords @ rows.vectors + prior)
        / (rows.keywords.sum() + 2 * prior),
        "among_all": (everyone @ rows.vectors + 1) / (everyone.sum() + 2),
    }

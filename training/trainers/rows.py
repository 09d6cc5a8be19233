"""Training data for the yes-or-no features, with equal rows merged into weights (thesis, 5.2)."""

from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Bools, Doubles
from keybeam.engine.features.boolean import FeatureSpace, feature_space
from keybeam.training.metrics import f_measure
from keybeam.training.trainers.lesson import Lesson


class Rows(NamedTuple):
    """The feature vectors that occur, and how many candidates of each class have each."""

    space: FeatureSpace
    vectors: Doubles
    keywords: Doubles
    others: Doubles
    gold: int  # all the keywords, be they candidates or not

    def f_of(self, accepted: Bools) -> Doubles:
        """The F of each row of verdicts on the vectors."""
        f: Doubles = f_measure(
            accepted @ self.keywords, accepted @ (self.keywords + self.others), self.gold
        )
        return f

    def by_class(self) -> tuple[Doubles, Doubles, Doubles]:
        """A row for each vector and class that occur together: vectors, targets and weights."""
        weights = np.concatenate([self.others, self.keywords])
        target, row = np.divmod(np.flatnonzero(weights), len(self.vectors))
        return self.vectors[row], target.astype(np.float64), weights[weights > 0]


def merged_rows(lesson: Lesson) -> Rows:
    documents, is_keyword = lesson.featurized()
    space = feature_space(lesson.stages.knowledge.language)
    row = space.rows_of(documents.features)
    keywords, others = (np.bincount(row, own).astype(float) for own in (is_keyword, ~is_keyword))
    seen = np.flatnonzero(keywords + others)
    return Rows(space, space.vectors[seen], keywords[seen], others[seen], lesson.corpus.gold)


def best_threshold(scores: Doubles, keywords: Doubles, candidates: Doubles, gold: int) -> float:
    """The score to accept all above, for the highest F. Each score stands for some candidates."""
    distinct, level = np.unique(-scores, return_inverse=True)
    correct, assigned = (np.bincount(level, counts).cumsum() for counts in (keywords, candidates))
    last = f_measure(correct, assigned, gold).argmax()
    return -float(np.append(distinct, distinct[-1] + 1)[last : last + 2].mean())

"""Learning which rows of tags keywords have (thesis, 2.3.2)."""

from collections import Counter

import numpy as np

from keybeam.engine.arrays import pack
from keybeam.engine.automaton import base_tag
from keybeam.engine.candidates.matches import LONGEST
from keybeam.engine.candidates.patterns import LearnedPatterns
from keybeam.engine.model import Part
from keybeam.training.trainers.lesson import Lesson, Parts, TooLittleData


def learn_patterns(method: LearnedPatterns, lesson: Lesson) -> Parts:
    """Each keyword counts once for its document, as it is tagged where it is first used."""
    corpus = lesson.labelled()
    (first, end), keyword = corpus.keyword_spans()
    opening = np.unique(keyword, return_index=True)[1]
    tags = np.array(list(map(base_tag, lesson.stages.knowledge.language.tags)), object)
    counted = Counter(
        " ".join(tags[corpus.documents.tags[low:high]])
        for low, high in zip(first[opening].tolist(), end[opening].tolist(), strict=True)
        if high - low <= LONGEST
    )
    if max(counted.values(), default=0) < method.min_count:
        raise TooLittleData(
            f"no tag pattern fits {method.min_count} keywords; add documents, lower "
            "selector.min_count or use the selector 'patterns'"
        )
    patterns, counts = zip(*counted.most_common(), strict=True)
    return {"patterns": Part({"patterns": pack(patterns), "counts": np.array(counts)})}

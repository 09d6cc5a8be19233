"""Choosing among scored candidates: which are redundant, and how many to keep."""

import numpy as np

from keybeam.engine.arrays import Bools, Floats, Ints, Keys
from keybeam.engine.columns import Candidates, Documents
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.config import Config
from keybeam.engine.postprocess.ranking import pop_best, rank
from keybeam.engine.postprocess.redundancy import family_of, find_overlaps

RANKER_TOP = 10  # for a classifier that only ranks
MOST_KEYWORDS = 1000  # without `top`; a low threshold would let through half a book
COVERAGE = 0.9  # the share of a document's keywords that are candidates


def choose_keywords(
    documents: Documents, config: Config, allowed: Bools, preferred: Bools
) -> tuple[Ints, Ints]:
    """The keywords' candidates, best first within each document, and their bounds."""
    values, accepted, are_probabilities = documents.scores
    decides = config.top is None and config.min_score is None
    if config.min_score is not None:
        allowed = allowed & (values >= config.min_score)
    if decides and accepted is not None:
        allowed = allowed & accepted
    only_ranks = decides and accepted is None and not are_probabilities
    return _choose(
        documents.candidates,
        documents.lemmas.stem,
        values,
        preferred | (allowed & (values >= 0)),
        preferred,
        config.top or (RANKER_TOP if only_ranks else MOST_KEYWORDS),
        decides and are_probabilities,
        not are_probabilities,
    )


@kernel
def _choose(
    candidates: Candidates,
    stems: Keys,
    scores: Floats,
    allowed: Bools,
    preferred: Bools,
    top: int,
    by_expected_f: bool,
    longer_wins: bool,
) -> tuple[Ints, Ints]:
    """Take the best that is left, over and over, passing over what those taken make redundant.

    Where a phrase hardly occurs outside a longer one, only one of them stays. Probabilities
    already weigh length, so there the likelier stays; otherwise the longer does (`longer_wins`).
    """
    chosen, bounds = np.empty(len(scores), np.int32), np.zeros(len(candidates.bounds), np.int32)
    # One document's phrases so far. A variant is not shown, but its fragments are redundant too.
    kept, families = np.empty(len(scores), np.int32), np.empty(len(scores), np.uint64)
    is_shown, is_subsumed = np.empty(len(scores), np.bool_), np.empty(len(scores), np.bool_)
    for document in range(len(bounds) - 1):
        low, high = candidates.bounds[document], candidates.bounds[document + 1]
        queue, expected = rank(scores[low:high], allowed[low:high], preferred[low:high])
        count, shown, hits = 0, 0, 0.0
        for waiting in range(len(queue), 0, -1):
            new = low + pop_best(queue[:waiting])
            # One more keyword raises the expected F only if it is likelier than half that F.
            is_unlikely = by_expected_f and scores[new] * (shown + expected / COVERAGE) < hits
            if shown == top or (is_unlikely and not preferred[new]):
                break
            family, is_variant = family_of(candidates, new, stems), False
            if not preferred[new]:
                fits = find_overlaps(candidates, new, kept[:count], is_subsumed)
                for index in range(count):
                    fits &= not is_subsumed[index] or (longer_wins and not preferred[kept[index]])
                    is_variant |= is_shown[index] and families[index] == family
                if not fits:
                    continue
                for index in range(count):
                    if is_subsumed[index] and is_shown[index] and not is_variant:
                        is_shown[index], shown = False, shown - 1
            kept[count], families[count], is_shown[count] = new, family, not is_variant
            count, shown = count + 1, shown + (not is_variant)
            hits += 0.0 if is_variant else scores[new]
        bounds[document + 1] = bounds[document] + shown
        _best_first(kept[:count], is_shown, scores, chosen[bounds[document] :])
    return chosen[: bounds[-1]], bounds


@inlined
def _best_first(kept: Ints, is_shown: Bools, scores: Floats, chosen: Ints) -> None:
    """An insertion sort: only preferred terms, which were taken first, are out of order."""
    count = 0
    for index in range(len(kept)):
        if is_shown[index]:
            at = count
            while at and scores[chosen[at - 1]] < scores[kept[index]]:
                chosen[at] = chosen[at - 1]
                at -= 1
            chosen[at] = kept[index]
            count += 1

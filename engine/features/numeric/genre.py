"""What kind of document it is, going by its form alone. These are equal for all its candidates."""

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import STARTS_PARAGRAPH, Candidates
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric.evidence import Evidence, log, write
from keybeam.engine.languages import Role

NAMES = (
    *("length", "has_title", "has_run_on_title", "word_rarity"),
    *("nouns", "names", "pronouns", "numbers", "verbs", "sentences", "brackets", "quotes"),
)
_ROLES = len(Role)


@kernel
def describe(candidates: Candidates, evidence: Evidence, values: Floats, at: int) -> None:
    for document in range(len(candidates.bounds) - 1):
        start, stop = evidence.bounds[document], evidence.bounds[document + 1]
        if start == stop:
            continue
        roles, zipf = np.zeros(_ROLES, np.int32), 0.0
        for token in range(start, stop):
            roles[evidence.role[token]] += 1
            zipf += evidence.zipf[token]
        title_end = evidence.title_end[document]
        is_apart = title_end == stop or evidence.flags[title_end] & STARTS_PARAGRAPH > 0
        scale = 10 / (stop - start + 20)  # so that a few words do not make an extreme
        row = (
            log(stop - start + 20) / 2 - 2.0,
            np.float64(title_end > start and is_apart),
            np.float64(title_end > start and not is_apart),
            scale * zipf / 10,
            scale * (roles[Role.NOUN.value] + roles[Role.PLURAL.value]) / 2,
            scale * roles[Role.NAME.value],
            scale * roles[Role.PRONOUN.value] * 2,
            scale * roles[Role.NUMBER.value],
            scale * roles[Role.VERB.value],
            scale * roles[Role.STOP.value],
            scale * roles[Role.BRACKET.value] * 2,
            scale * roles[Role.QUOTE.value] * 2,
        )
        for candidate in range(candidates.bounds[document], candidates.bounds[document + 1]):
            write(values, candidate, at, row)

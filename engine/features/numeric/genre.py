"""What kind of document it is, going by its form alone. These are equal for all its candidates."""

import numpy as np

from keybeam.engine.arrays import Bytes, Floats
from keybeam.engine.columns import STARTS_PARAGRAPH
from keybeam.engine.compiling import inlined
from keybeam.engine.features.numeric.evidence import Evidence, log, write
from keybeam.engine.languages import Role

NAMES = (
    *("length", "has_title", "has_run_on_title", "word_rarity"),
    *("nouns", "names", "pronouns", "numbers", "verbs", "sentences", "brackets", "quotes"),
)


@inlined
def describe(evidence: Evidence, document: int, own: range, values: Floats, at: int) -> None:
    start, stop = evidence.bounds[document], evidence.bounds[document + 1]
    roles, zipf = evidence.role[start:stop], 0.0
    for token in range(start, stop):
        zipf += evidence.zipf[token]
    title_end = evidence.title_end[document]
    is_apart = title_end == stop or evidence.flags[title_end] & STARTS_PARAGRAPH > 0
    scale = 10 / (stop - start + 20)  # so that a few words do not make an extreme
    row = (
        log(stop - start + 20) / 2 - 2.0,
        np.float64(title_end > start and is_apart),
        np.float64(title_end > start and not is_apart),
        scale * zipf / 10,
        scale * (_count(roles, Role.NOUN) + _count(roles, Role.PLURAL)) / 2,
        scale * _count(roles, Role.NAME),
        scale * _count(roles, Role.PRONOUN) * 2,
        scale * _count(roles, Role.NUMBER),
        scale * _count(roles, Role.VERB),
        scale * _count(roles, Role.STOP),
        scale * _count(roles, Role.BRACKET) * 2,
        scale * _count(roles, Role.QUOTE) * 2,
    )
    for candidate in own:
        write(values, candidate, at, row)


@inlined
def _count(roles: Bytes, role: Role) -> int:
    count = 0
    for token in range(len(roles)):
        count += roles[token] == role
    return count

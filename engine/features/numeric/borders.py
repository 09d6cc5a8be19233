"""What stands around the phrase, as shares of its occurrences: is it a unit or a fragment?"""

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    IN_TITLE,
    STARTS_PARAGRAPH,
    STARTS_SENTENCE,
    Candidates,
)
from keybeam.engine.compiling import inlined
from keybeam.engine.features.numeric.evidence import Evidence, log, write
from keybeam.engine.languages import Role

NAMES = (
    *("opens_run", "closes_run", "whole_run", "whole_run_count", "whole_run_in_title"),
    *("starts_sentence", "is_heading", "enclosed", "defines_acronym"),
    *("capitalised", "ends_capitalised", "turns_capital", "after_capital", "before_capital"),
    *("after_determiner", "after_preposition", "in_list", "before_verb", "before_preposition"),
    *("name", "plural", "ends_in_noun"),
)


@inlined
def describe(
    candidates: Candidates, evidence: Evidence, own: range, values: Floats, at: int
) -> None:
    flags, shape, role = evidence.flags, evidence.shape, evidence.role
    for candidate in own:
        low, high = candidates.occurrences[candidate], candidates.occurrences[candidate + 1]
        opens = closes = whole = titled = starts = heading = enclosed = defines = 0
        capital = ends_capital = turns = after_capital = before_capital = 0
        determined = governed = listed = subject = qualified = names = plural = nouns = 0
        for occurrence in range(low, high):
            first, last = candidates.first[occurrence], candidates.end[occurrence] - 1
            before, after = evidence.before[first], evidence.after[last]
            is_whole = evidence.opens_run[first] & evidence.closes_run[last]
            opens += evidence.opens_run[first]
            closes += evidence.closes_run[last]
            whole += is_whole
            titled += is_whole & (flags[first] & IN_TITLE > 0)
            starts += flags[first] & STARTS_SENTENCE > 0
            heading += (flags[first] & STARTS_PARAGRAPH > 0) & (after == Role.EDGE)
            enclosed += (before == after) & ((after == Role.BRACKET) | (after == Role.QUOTE))
            if after == Role.BRACKET and evidence.after[last + 1] != Role.EDGE:
                defines += shape[last + 2] & ACRONYM > 0

            is_capital = shape[first] & CAPITALISED > 0
            capital += is_capital & (flags[first] & (STARTS_SENTENCE | IN_TITLE) == 0)
            ends_capital += shape[last] & CAPITALISED > 0
            turns += (shape[last] & (CAPITALISED | ACRONYM) == CAPITALISED) & (not is_capital)
            if before != Role.EDGE and not flags[first - 1] & STARTS_SENTENCE:
                after_capital += shape[first - 1] & CAPITALISED > 0
            if after != Role.EDGE:
                before_capital += shape[last + 1] & CAPITALISED > 0

            determined += before == Role.DETERMINER
            governed += before == Role.PREPOSITION
            listed += (
                (before == Role.CONJUNCTION) | (before == Role.COMMA) | (after == Role.CONJUNCTION)
            )
            subject += after == Role.VERB
            qualified += after == Role.PREPOSITION
            names += role[last] == Role.NAME
            plural += role[last] == Role.PLURAL
            nouns += role[last] <= Role.NAME
        share = 1 / (high - low)
        row = (
            *(share * opens, share * closes, share * whole, np.float64(log(whole + 1))),
            *(
                np.float64(titled > 0),
                share * starts,
                np.float64(heading > 0),
                np.float64(enclosed > 0),
            ),
            *(np.float64(defines > 0), share * capital, share * ends_capital, share * turns),
            *(share * after_capital, share * before_capital, share * determined, share * governed),
            *(share * listed, share * subject, share * qualified),
            *(share * names, share * plural, share * nouns),
        )
        write(values, candidate, at, row)

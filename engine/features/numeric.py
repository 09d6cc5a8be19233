"""The default model's features. They say how a phrase is used, and hold in any language.

Each is scaled to about 0-3, and lies on the network's grid.
"""

import numpy as np

from keybeam.engine.arrays import Floats, kernel
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    HAS_DIGIT,
    HYPHENATED,
    IN_TITLE,
    STARTS_PARAGRAPH,
    STARTS_SENTENCE,
    Candidates,
    Documents,
    Features,
)
from keybeam.engine.features.evidence import Evidence, gather_evidence, log
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.layers import activate

OPENING = 250  # tokens: a paper's abstract, or a story's first paragraphs

PLACEMENT = (
    *("count", "once", "density", "count_in_opening", "tenths_covered", "in_title"),
    *("first_place", "first_token", "last_place", "in_first_sentence", "length", "has_title"),
)
BORDERS = (
    *("opens_run", "closes_run", "whole_run", "whole_run_count", "whole_run_in_title"),
    *("starts_sentence", "is_heading", "enclosed", "defines_acronym", "capitalised", "name"),
    *("after_determiner", "after_preposition", "in_list", "before_verb", "before_preposition"),
    *("plural", "ends_in_noun"),
)
WORDING = (
    *("one_word", "two_words", "three_words", "more_words", "characters", "acronym", "digit"),
    *("hyphen", "unlisted", "least_zipf", "most_zipf", "mean_zipf", "first_zipf", "last_zipf"),
    *("least_uses", "mean_uses", "first_uses", "last_uses", "share_of_first", "share_of_last"),
    *("mean_salience", "most_salience", "words_in_title", "novelty"),
    *("mean_topic", "least_topic", "last_topic", "mean_lead", "most_lead"),
)
NAMES = (*PLACEMENT, *BORDERS, *WORDING)
_BORDERS_AT, _WORDING_AT = len(PLACEMENT), len(PLACEMENT) + len(BORDERS)


def numeric_features(documents: Documents, knowledge: Knowledge) -> Features:
    candidates, evidence = documents.candidates, gather_evidence(documents, knowledge)
    values = np.empty((len(candidates.key), len(NAMES)), np.float32)
    for describe in (_placement, _borders, _wording):
        describe(candidates, evidence, values)
    return Features(NAMES, activate(values, np.zeros(len(NAMES), np.float32), -np.inf))


@kernel
def _placement(candidates: Candidates, evidence: Evidence, values: Floats) -> None:
    """How often and where in its document the phrase occurs."""
    flags, first = evidence.flags, candidates.first
    for document in range(len(candidates.bounds) - 1):
        start, stop = evidence.bounds[document], evidence.bounds[document + 1]
        length = stop - start
        for candidate in range(candidates.bounds[document], candidates.bounds[document + 1]):
            low, high = candidates.occurrences[candidate], candidates.occurrences[candidate + 1]
            early = tenths = next_tenth = 0
            for occurrence in range(low, high):
                at = first[occurrence] - start
                early += at < OPENING
                if at * 10 >= next_tenth:
                    tenths += 1
                    next_tenth = (at * 10 // length + 1) * length
            row = (
                log(high - low),
                np.float32(high - low == 1),
                (log(high - low) - log(length + 100) + np.float32(7)) / np.float32(2),
                log(early + 1),
                np.float32(tenths / 4),
                np.float32(flags[first[low]] & IN_TITLE > 0),
                np.float32(2 * (first[low] - start) / length),
                log(first[low] - start + 4) / np.float32(2) - np.float32(1),
                np.float32(2 * (first[high - 1] - start) / length),
                np.float32(first[low] < evidence.lead_end[document]),
                log(length + 20) / np.float32(2) - np.float32(2),
                np.float32(flags[start] & IN_TITLE > 0),
            )
            for column in range(len(row)):
                values[candidate, column] = row[column]


@kernel
def _borders(candidates: Candidates, evidence: Evidence, values: Floats) -> None:
    """What stands around the phrase, as shares of its occurrences: is it a unit or a fragment?"""
    flags, shape, role = evidence.flags, evidence.shape, evidence.role
    for candidate in range(len(candidates.key)):
        low, high = candidates.occurrences[candidate], candidates.occurrences[candidate + 1]
        opens = closes = whole = titled = starts = heading = enclosed = defines = capitalised = 0
        names = determined = governed = listed = subject = qualified = plural = nouns = 0
        for occurrence in range(low, high):
            first, last = candidates.first[occurrence], candidates.end[occurrence] - 1
            before, after = evidence.before[first], evidence.after[last]
            is_whole = evidence.opens_run[first] and evidence.closes_run[last]
            opens += evidence.opens_run[first]
            closes += evidence.closes_run[last]
            whole += is_whole
            titled += is_whole and flags[first] & IN_TITLE > 0
            starts += flags[first] & STARTS_SENTENCE > 0
            heading += flags[first] & STARTS_PARAGRAPH > 0 and after == Role.EDGE
            enclosed += Role.BRACKET <= before <= Role.QUOTE and before == after
            defines += (
                after == Role.BRACKET
                and shape[min(last + 2, len(shape) - 1)] & ACRONYM > 0
                and evidence.after[last + 1] != Role.EDGE
            )
            capitalised += shape[first] & CAPITALISED > 0 and not flags[first] & (
                STARTS_SENTENCE | IN_TITLE
            )
            names += role[last] == Role.NAME
            determined += before == Role.DETERMINER
            governed += before == Role.PREPOSITION
            listed += Role.CONJUNCTION <= before <= Role.COMMA or after == Role.CONJUNCTION
            subject += after == Role.VERB
            qualified += after == Role.PREPOSITION
            plural += role[last] == Role.PLURAL
            nouns += role[last] <= Role.NAME
        share = np.float32(1) / np.float32(high - low)
        row = (
            share * np.float32(opens),
            share * np.float32(closes),
            share * np.float32(whole),
            log(whole + 1),
            np.float32(titled > 0),
            share * np.float32(starts),
            np.float32(heading > 0),
            np.float32(enclosed > 0),
            np.float32(defines > 0),
            share * np.float32(capitalised),
            share * np.float32(names),
            share * np.float32(determined),
            share * np.float32(governed),
            share * np.float32(listed),
            share * np.float32(subject),
            share * np.float32(qualified),
            share * np.float32(plural),
            share * np.float32(nouns),
        )
        for column in range(len(row)):
            values[candidate, _BORDERS_AT + column] = row[column]


@kernel
def _wording(candidates: Candidates, evidence: Evidence, values: Floats) -> None:
    """The phrase's words: their form, how rare they are, and how central to the document."""
    zipf, family, uses = evidence.zipf, evidence.family, evidence.uses
    for candidate in range(len(candidates.key)):
        low, high = candidates.occurrences[candidate], candidates.occurrences[candidate + 1]
        first, last = candidates.first[low], candidates.end[low] - 1
        shapes = characters = unlisted = titled = novel = 0
        least_zipf = least_uses = least_topic = np.float32(99)
        most_zipf = most_salience = most_lead = np.float32(-99)
        zipfs = log_uses = salience = topic = lead = np.float32(0)
        for token in range(first, last + 1):
            word = family[token]
            shapes |= evidence.shape[token]
            characters += evidence.characters[token]
            unlisted += evidence.is_unlisted[token]
            titled += evidence.flags[evidence.first_use[word]] & IN_TITLE > 0
            novel += evidence.first_use[word] == token
            zipfs += zipf[token]
            least_zipf, most_zipf = min(least_zipf, zipf[token]), max(most_zipf, zipf[token])
            log_uses += log(uses[word])
            least_uses = min(least_uses, log(uses[word]))
            salience += evidence.salience[word]
            most_salience = max(most_salience, evidence.salience[word])
            topic += evidence.topic[word]
            least_topic = min(least_topic, evidence.topic[word])
            lead += evidence.lead[word]
            most_lead = max(most_lead, evidence.lead[word])
        words = last + 1 - first
        share = np.float32(1) / np.float32(words)
        row = (
            np.float32(words == 1),
            np.float32(words == 2),
            np.float32(words == 3),
            np.float32(max(words - 3, 0)),
            log(characters) - np.float32(2),
            np.float32(shapes & ACRONYM > 0),
            np.float32(shapes & HAS_DIGIT > 0),
            np.float32(shapes & HYPHENATED > 0),
            share * np.float32(unlisted),
            least_zipf,
            most_zipf,
            share * zipfs,
            zipf[first],
            zipf[last],
            least_uses,
            share * log_uses,
            log(uses[family[first]]),
            log(uses[family[last]]),
            np.float32(high - low) / np.float32(uses[family[first]]),
            np.float32(high - low) / np.float32(uses[family[last]]),
            share * salience,
            most_salience,
            share * np.float32(titled),
            share * np.float32(novel),
            share * topic,
            least_topic,
            evidence.topic[family[last]],
            share * lead,
            most_lead,
        )
        for column in range(len(row)):
            values[candidate, _WORDING_AT + column] = row[column]

"""The phrase's words: their form, how rare they are, and how central to the document."""

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.columns import (
    ACRONYM,
    HAS_DIGIT,
    HYPHENATED,
    Candidates,
)
from keybeam.engine.compiling import inlined
from keybeam.engine.features.numeric.evidence import Evidence, log, write

NAMES = (
    *("one_word", "two_words", "three_words", "more_words", "characters", "acronym", "digit"),
    *("hyphen", "unlisted", "least_zipf", "most_zipf", "mean_zipf", "first_zipf", "last_zipf"),
    *("least_uses", "mean_uses", "first_uses", "last_uses", "share_of_first", "share_of_last"),
    *("mean_salience", "most_salience", "words_in_title", "novelty"),
    *("mean_topic", "least_topic", "last_topic", "mean_lead", "most_lead"),
)


@inlined
def describe(
    candidates: Candidates, evidence: Evidence, own: range, values: Floats, at: int
) -> None:
    zipf, family, uses = evidence.zipf, evidence.family, evidence.uses
    for candidate in own:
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
            titled += evidence.is_in_title[word]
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
        write(values, candidate, at, row)

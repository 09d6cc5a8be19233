"""Which candidates hold an acronym, or words that their document abbreviates to one."""

import numpy as np

from keybeam.engine.arrays import Bools, CodePoints, Ints, Keys
from keybeam.engine.columns import ACRONYM, Candidates, Documents
from keybeam.engine.compiling import kernel
from keybeam.engine.hashing import HASH_START, empty_table, mix, slot_of
from keybeam.engine.lines import HYPHEN, NEWLINE, hash_words


def has_acronym(documents: Documents) -> Bools:
    tokens, words = documents.tokens, documents.words
    is_acronym = words.shape & ACRONYM > 0
    listed = np.flatnonzero(is_acronym)
    letters = [words.text[word].replace(".", "").partition(":")[0] for word in listed.tolist()]
    spellings = np.zeros((len(is_acronym), 2), np.uint64)  # as written, and without a plural's "s"
    spellings[listed, 0] = hash_words(letters)
    spellings[listed, 1] = hash_words([acronym.removesuffix("s") for acronym in letters])
    token = np.flatnonzero(is_acronym.take(tokens.word))
    acronyms, bounds = spellings[tokens.word[token]].ravel(), 2 * token.searchsorted(tokens.bounds)

    text = np.append(np.uint32(NEWLINE), words.lines.text)
    follows = np.flatnonzero((text[:-1] == NEWLINE) | (text[:-1] == HYPHEN))
    initial_bounds = np.append(np.flatnonzero(text[follows] == NEWLINE), len(follows))
    return _has_acronym(
        documents.candidates, tokens.word, is_acronym, acronyms, bounds.astype(np.int32),
        text[follows + 1], initial_bounds.astype(np.int32),
    )  # fmt: skip


@kernel
def _has_acronym(
    candidates: Candidates,
    word: Ints,
    is_acronym: Bools,
    acronyms: Keys,
    acronym_bounds: Ints,
    initials: CodePoints,
    initial_bounds: Ints,
) -> Bools:
    found = np.zeros(len(candidates.key), np.bool_)
    for document in range(len(acronym_bounds) - 1):
        table = empty_table(acronym_bounds[document + 1] - acronym_bounds[document])
        for index in range(acronym_bounds[document], acronym_bounds[document + 1]):
            table[slot_of(acronyms[index], table, acronyms)] = index
        for candidate in range(candidates.bounds[document], candidates.bounds[document + 1]):
            occurrence = candidates.occurrences[candidate]
            end = candidates.end[occurrence]
            for start in range(candidates.first[occurrence], end):
                found[candidate] |= is_acronym[word[start]]
                key, length = HASH_START, 0
                for token in range(start, end):
                    for at in range(initial_bounds[word[token]], initial_bounds[word[token] + 1]):
                        key, length = mix(key, initials[at]), length + 1
                    found[candidate] |= length > 1 and table[slot_of(key, table, acronyms)] >= 0
    return found

"""Each keyword's readable base form."""

import numpy as np

from keybeam.engine.arrays import Bools, Bytes, Ints
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    IN_TITLE,
    STARTS_SENTENCE,
    Candidates,
    Documents,
    Tokens,
)
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Phrase

_END = -1  # closes a keyword in a list of words


def base_forms(
    documents: Documents, chosen: Ints, first: Ints, end: Ints, knowledge: Knowledge
) -> list[str]:
    """For the chosen candidates, shown as the spans from `first` up to `end`."""
    language, lexicon, words = knowledge.language, knowledge.lexicon, documents.words
    is_base = documents.lemmas.is_base
    token, word, changed, inflected = _spread(
        documents.candidates, chosen, first, end, documents.tokens, words.shape, is_base
    )
    text = [*words.text, "\n"]
    written = [text[index] for index in word.tolist()]
    lemmas, given = written.copy(), documents.tagger_lemmas
    if given:
        found = [given[index] for index in token.take(changed).tolist()]
    else:
        found = lexicon.lemmas_of(words, word.take(changed))
    for at, lemma in zip(changed.tolist(), found, strict=True):
        lemmas[at] = lemma
    roles = documents.roles.take(token).tolist()
    is_neuter = lexicon.is_neuter.take(words.entry.take(word)).tolist()
    for low, high, lower, capital in zip(*inflected.T.tolist(), strict=True):
        own = slice(low, high)
        phrase = Phrase(written[own], lemmas[own], roles[own], is_neuter[high - 1], lower, capital)
        written[own] = language.base_form(phrase)
    # Endings such as "'s" and ":s" are tokens of their own.
    lines = " ".join(written).replace(" '", "'").replace(" :", ":").split("\n")
    return [line.strip() for line in lines[:-1]]


@kernel
def _spread(
    candidates: Candidates,
    chosen: Ints,
    first: Ints,
    end: Ints,
    tokens: Tokens,
    shapes: Bytes,
    is_base: Bools,
) -> tuple[Ints, Ints, Ints, Ints]:
    """The spans' tokens and words, end to end, and where among those the inflected words are.

    Last, a row for each span that has one: its start and its end there, and its `_cases`.
    """
    size = len(chosen)
    for span in range(len(chosen)):
        size += end[span] - first[span]
    token, word = np.zeros(size, np.int32), np.empty(size, np.int32)
    inflected = np.empty((len(chosen), 4), np.int32)
    changed = np.empty(size, np.int32)
    at = changes = count = 0
    for span in range(len(chosen)):
        low, changes_before = at, changes
        for own in range(first[span], end[span]):
            token[at], word[at] = own, tokens.word[own]
            changed[changes] = at
            changes += not is_base[own]
            at += 1
        if changes > changes_before:
            inflected[count, 0], inflected[count, 1] = low, at
            inflected[count, 2], inflected[count, 3] = _cases(
                candidates, chosen[span], tokens, shapes
            )
            count += 1
        word[at] = _END
        at += 1
    return token, word, changed[:changes], inflected[:count]


@inlined
def _cases(
    candidates: Candidates, candidate: int, tokens: Tokens, shapes: Bytes
) -> tuple[bool, bool]:
    """Whether it is ever in lower case, or ends in an acronym; and capitalised mid-sentence."""
    in_lower_case = capitalised = False
    for occurrence in range(
        candidates.occurrences[candidate], candidates.occurrences[candidate + 1]
    ):
        first, last = candidates.first[occurrence], candidates.end[occurrence] - 1
        shape, head_shape = shapes[tokens.word[first]], shapes[tokens.word[last]]
        if not (shape | head_shape) & CAPITALISED or head_shape & ACRONYM:
            in_lower_case = True
        elif shape & (CAPITALISED | ACRONYM) == CAPITALISED and not tokens.flags[first] & (
            STARTS_SENTENCE | IN_TITLE
        ):
            capitalised = True
    return in_lower_case, capitalised

"""The default selector: every stretch of nouns and their modifiers that could be a term."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Bools, Bytes, Floats, Ints
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    DANGLING,
    HAS_DIGIT,
    HAS_LETTER,
    HYPHENATED,
    IN_TITLE,
    NOISE,
    STARTS_PARAGRAPH,
    STARTS_SENTENCE,
    Documents,
    Spans,
    Tokens,
)
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.methods import Selector

# Where in a phrase a token may stand.
STARTS, INSIDE, ENDS, ALONE, LINKS, LEADS, CLOSES, CONTENT = 1, 2, 4, 8, 16, 32, 64, 128
ANYWHERE = STARTS | INSIDE | ENDS | ALONE

COMMON, EVERYDAY = 4.3, 5.0  # on the Zipf scale


class Runs(Selector, frozen=True):
    max_words: Annotated[int, Meta(ge=1, le=10)] = 5

    def spans(self, documents: Documents, knowledge: Knowledge) -> Spans:
        place = places(documents, knowledge)
        return Spans(*_spans(documents.tokens, documents.words.shape, place, self.max_words))


def places(documents: Documents, knowledge: Knowledge) -> Bytes:
    """Per token: where in a phrase it may stand."""
    lexicon, words = knowledge.lexicon, documents.words
    return _places(
        documents.tokens, documents.roles, words.shape, words.entry, words.prefix,
        lexicon.is_stop, lexicon.is_filler, lexicon.is_linker, lexicon.zipf,
    )  # fmt: skip


@kernel
def _places(
    tokens: Tokens,
    roles: Bytes,
    shapes: Bytes,
    entries: Ints,
    prefix: Ints,
    is_stop: Bools,
    is_filler: Bools,
    is_linker: Bools,
    zipf: Floats,
) -> Bytes:
    places = np.zeros(len(roles), np.uint8)
    before = 0  # the shape of the token before
    for token in range(len(roles)):
        word, role = tokens.word[token], roles[token]
        shape, length = shapes[word], tokens.end[token] - tokens.start[token]
        entry = 0 if prefix[word] else entries[word]
        is_word = shape & (HAS_LETTER | NOISE) == HAS_LETTER
        # "IT" and "US" are no stop words where they are tagged as nouns.
        is_content = is_word and (not is_stop[entry] or (shape & ACRONYM and role <= Role.NAME))
        place = 0
        if is_word and shape & DANGLING:
            place = STARTS | INSIDE
        elif is_content:
            following = roles[min(token + 1, len(roles) - 1)]
            place = _content_place(role, following, shape, tokens.flags[token], zipf[entry])
            place &= ~ALONE if length == 1 or is_filler[entry] else place
            place |= CONTENT if length > 1 else 0
            # Between nouns these are misread verbs: "pump moves heat", "bank raised rates".
            if roles[token - 1] <= Role.NAME and not shape & (CAPITALISED | HYPHENATED):
                place |= CLOSES if role == Role.PLURAL or role == Role.PARTICIPLE else 0
        elif role == Role.NUMBER and before & CAPITALISED and shape & HAS_DIGIT:  # "Windows 11"
            place = INSIDE | ENDS
        elif role == Role.POSSESSIVE or (role == Role.CONJUNCTION and before & DANGLING):
            place = INSIDE
        elif is_linker[entry]:
            place = LINKS
        places[token], before = place, shape
    return places


@inlined
def _content_place(role: int, following: int, shape: int, flags: int, zipf: float) -> int:
    if role == Role.PARTICIPLE:
        return STARTS | INSIDE
    # Whatever their tags: "3D", "follow-up", and capitals in the middle of a sentence.
    is_coined = shape & (HAS_DIGIT | HYPHENATED)
    is_name = shape & CAPITALISED and not flags & (STARTS_SENTENCE | IN_TITLE)
    if role <= Role.NAME or is_coined or is_name:
        return ANYWHERE
    if role == Role.GERUND:
        return ANYWHERE if zipf < EVERYDAY else ANYWHERE & ~ALONE
    if role == Role.ADJECTIVE and zipf < COMMON:  # it may well be a noun that the tagger misread
        return ANYWHERE
    if role <= Role.COMPARATIVE and role != Role.NUMBER:
        return STARTS | INSIDE
    is_premodifier = role == Role.ADVERB and Role.GERUND <= following <= Role.PARTICIPLE
    return LEADS if is_premodifier and zipf < EVERYDAY else 0  # "fully automated", not "so big"


@kernel
def _spans(tokens: Tokens, shapes: Bytes, places: Bytes, max_words: int) -> tuple[Ints, Ints]:
    first = np.empty(len(places) * max_words, np.int32)
    end = np.empty(len(places) * max_words, np.int32)
    count = 0
    for document in range(len(tokens.bounds) - 1):
        before, stop = count, tokens.bounds[document + 1]
        for start in range(tokens.bounds[document], stop):
            if not places[start] & (STARTS | LEADS):
                continue
            links, is_name = 0, True
            for last in range(start, min(start + max_words, stop)):
                place = places[last]
                if last > start and tokens.flags[last] & STARTS_PARAGRAPH:
                    break
                if place & LINKS and not links and places[last - 1] & ENDS:
                    links = 1
                    continue
                if place & LEADS and last == start:
                    continue
                is_name = is_name and bool(shapes[tokens.word[last]] & CAPITALISED)
                # "rate of return" and "Bank of New York", but no longer common phrase with "of"
                if not place & INSIDE or (links and last - start > 2 and not is_name):
                    break
                if place & (ENDS if last > start else ALONE) and not (
                    places[start] & LEADS and last == start + 1
                ):
                    first[count], end[count] = start, last + 1
                    count += 1
                if place & CLOSES and last > start:
                    break
        if count == before:  # no noun at all: any content word is better than no keyword
            for start in range(tokens.bounds[document], stop):
                if places[start] & CONTENT:
                    first[count], end[count] = start, start + 1
                    count += 1
    return first[:count], end[:count]

"""The spans whose tags fit a set of patterns."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from keybeam.engine.arrays import Bytes, Ints
from keybeam.engine.automaton import DEAD, START, Automaton, compile_patterns
from keybeam.engine.columns import (
    ACRONYM,
    HAS_DIGIT,
    HAS_LETTER,
    NOISE,
    STARTS_PARAGRAPH,
    Documents,
    Spans,
)
from keybeam.engine.compiling import kernel
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role

# What a token is. A phrase holds no symbol, and has no stop word at either end.
SYMBOL, STOP_WORD, CONTENT = 0, 1, 2
LONGEST = 10  # words; this also keeps the search linear on an endless row of adjectives

WordCount = Annotated[int, Meta(ge=1, le=LONGEST)]


def token_kinds(documents: Documents, knowledge: Knowledge) -> Bytes:
    words = documents.words
    is_word = (words.shape & (HAS_LETTER | HAS_DIGIT) > 0) & (words.shape & NOISE == 0)
    is_stop = knowledge.lexicon.is_stop[words.entry] & (words.prefix == 0)
    # "IT" and "US" are content, but not "THE" in a heading.
    is_noun = documents.roles <= Role.NAME
    word = documents.tokens.word
    is_content = ~is_stop.take(word) | ((words.shape & ACRONYM > 0).take(word) & is_noun)
    kinds: Bytes = is_word.take(word) * (is_content + np.uint8(STOP_WORD))
    return kinds


def find_matches(
    patterns: tuple[str, ...],
    documents: Documents,
    knowledge: Knowledge,
    *,
    max_words: int = LONGEST,
    longest_only: bool = False,
) -> Spans:
    """Every match or, with `longest_only`, the longest ones from left to right, with no overlap."""
    automaton = compile_patterns(patterns, knowledge.language)
    kinds, flags = token_kinds(documents, knowledge), documents.tokens.flags
    return Spans(*_matches(automaton, documents.tags, kinds, flags, max_words, longest_only))


@kernel
def _matches(
    automaton: Automaton, tags: Bytes, kinds: Bytes, flags: Bytes, max_words: int, longest: bool
) -> tuple[Ints, Ints]:
    first = np.empty(len(tags) * max_words, np.int32)
    end = np.empty(len(tags) * max_words, np.int32)
    count = 0
    for start in range(len(tags)):
        if kinds[start] != CONTENT or (longest and count and start < end[count - 1]):
            continue
        state = START
        for last in range(start, min(start + max_words, len(tags))):
            state = automaton.step[state, tags[last]]
            is_cut = last > start and flags[last] & STARTS_PARAGRAPH
            if state == DEAD or kinds[last] == SYMBOL or is_cut:
                break
            if automaton.match[state] >= 0 and kinds[last] == CONTENT:
                if longest and count and first[count - 1] == start:
                    count -= 1
                first[count], end[count] = start, last + 1
                count += 1
    return first[:count], end[:count]

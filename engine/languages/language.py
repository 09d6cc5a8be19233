"""What the engine needs to know about a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from keybeam.engine.arrays import Bytes


class Role(IntEnum):
    """What a tag means for keywords, in any language. Nouns come first, then their modifiers."""

    NOUN = 0
    PLURAL = 1
    DEFINITE = 2
    GENITIVE = 3
    NAME = 4
    GERUND = 5
    ADJECTIVE = 6
    PARTICIPLE = 7
    NUMBER = 8
    COMPARATIVE = 9
    POSSESSIVE = 10
    VERB = 11
    INFINITIVE = 12
    ADVERB = 13
    DETERMINER = 14
    PRONOUN = 15
    PREPOSITION = 16
    CONJUNCTION = 17
    COMMA = 18
    STOP = 19
    BRACKET = 20
    QUOTE = 21
    OTHER = 22
    EDGE = 23  # beyond the start or end of a paragraph


class Phrase(Struct, gc=False):
    """A keyword's words, for `Language.base_form`."""

    words: Sequence[str]  # in lower case
    lemmas: Sequence[str]
    roles: Sequence[int]
    is_neuter: bool  # the last word, by the lexicon
    seen_in_lower_case: bool
    seen_capitalised: bool  # in the middle of a sentence


class Grammar(NamedTuple):
    """The shapes of keywords, for the thesis's methods, as patterns for `Automaton`."""

    patterns: tuple[str, ...]  # the usual tags of keywords
    chunks: tuple[str, ...]  # noun phrases, less their opening determiners
    tag_features: Mapping[str, str]  # name -> pattern; a candidate has the first that fits
    term_size: Mapping[int, float]  # TextRank's weight for a phrase of so many words


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    stemmer: str  # its name in Snowball
    roles: Mapping[str, Role]  # every tag that the tagger gives
    tag_of: Callable[[str], str]  # a treebank's XPOS as one of those tags
    stop_words: frozenset[str]
    fillers: frozenset[str]  # lemmas that may be part of a keyword, but never one alone
    endings: Sequence[tuple[str, str]]  # (ending, replacement) for words that no lexicon has
    base_form: Callable[[Phrase], list[str]]  # asked only of a phrase with an inflected word
    grammar: Grammar
    linkers: tuple[str, ...] = ()  # join two nouns into one term, as in "quality of service"
    shows_base_form: bool = False  # of a keyword's occurrences, prefer an uninflected one

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.roles)

    @cached_property
    def role_of_tag(self) -> Bytes:
        return np.array(list(self.roles.values()), np.uint8)

    @cached_property
    def _endings_by_last_letter(self) -> dict[str, list[tuple[str, str]]]:
        letters = {ending[-1] for ending, _ in self.endings}
        return {last: [rule for rule in self.endings if rule[0][-1] == last] for last in letters}

    def strip_ending(self, word: str) -> str:
        """A guess at the lemma of a word that no lexicon has."""
        for ending, replacement in self._endings_by_last_letter.get(word[-1:], ()):
            if word.endswith(ending) and len(word) > len(ending) + 1:
                return word[: -len(ending)] + replacement
        return word

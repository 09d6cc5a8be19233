"""Patterns over part-of-speech tags, compiled so that matching costs one look-up a token.

A pattern is a row of terms, such as "jj/pc* nn". A term lists its tags, separated by "/", and
may end in "?", "*" or "+". A tag stands for its subdivisions too: "nn" for "NN|PLU".
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Ints
from keybeam.engine.languages import Language

DEAD, START = 0, 1


class Automaton(NamedTuple):
    step: Ints  # [state, tag] -> state
    match: Ints  # per state: the first pattern that ends there, or -1


class _Term(NamedTuple):
    tags: frozenset[int]
    is_optional: bool
    repeats: bool


def base_tag(tag: str) -> str:
    return tag.partition("|")[0].lower()


@lru_cache(maxsize=64)
def compile_patterns(patterns: tuple[str, ...], language: Language) -> Automaton:
    """The subset construction. A state is the set of (pattern, next term) that are still open."""
    terms = [[_term(term, language.tags) for term in pattern.split()] for pattern in patterns]

    def skipping(pattern: int, at: int) -> set[tuple[int, int]]:
        may_skip = at < len(terms[pattern]) and terms[pattern][at].is_optional
        return {(pattern, at)} | (skipping(pattern, at + 1) if may_skip else set())

    def after(state: frozenset[tuple[int, int]], tag: int) -> frozenset[tuple[int, int]]:
        reached: set[tuple[int, int]] = set()
        for pattern, at in state:
            if at < len(terms[pattern]) and tag in terms[pattern][at].tags:
                reached |= skipping(pattern, at + 1)
                if terms[pattern][at].repeats:
                    reached.add((pattern, at))
        return frozenset(reached)

    start = frozenset(place for pattern in range(len(terms)) for place in skipping(pattern, 0))
    states = [frozenset(), start]
    number = {start: START, states[DEAD]: DEAD}
    step = []
    for state in states:  # grows as new states are reached
        row = [after(state, tag) for tag in range(len(language.tags))]
        for reached in row:
            if number.setdefault(reached, len(states)) == len(states):
                states.append(reached)
        step.append([number[reached] for reached in row])
    match = [min((p for p, at in state if at == len(terms[p])), default=-1) for state in states]
    return Automaton(np.array(step, np.int32), np.array(match, np.int32))


def _term(term: str, tags: Sequence[str]) -> _Term:
    names = term.rstrip("?*+").split("/")
    fitting = frozenset(index for index, tag in enumerate(tags) if base_tag(tag) in names)
    return _Term(fitting, term[-1] in "?*", term[-1] in "*+")

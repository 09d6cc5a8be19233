"""The graph of a document's nouns and adjectives, and their rank in it (thesis, 3.3)."""

from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Bytes, Doubles, Ints, Keys
from keybeam.engine.candidates.matches import CONTENT, SYMBOL, token_kinds
from keybeam.engine.columns import HAS_LETTER, STARTS_SENTENCE, Documents
from keybeam.engine.compiling import kernel
from keybeam.engine.hashing import number_keys
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role

NODE_ROLES = (Role.NOUN, Role.PLURAL, Role.DEFINITE, Role.GENITIVE, Role.NAME, Role.ADJECTIVE)
FAR = 255  # wider than any window
TOLERANCE = 1e-6
MAX_ROUNDS = 200


class Nodes(NamedTuple):
    """The tokens that are nodes, in order."""

    bounds: Ints
    key: Keys
    gap: Bytes  # words since the node before; FAR if that is in another clause


def find_nodes(documents: Documents, knowledge: Knowledge) -> tuple[Nodes, Ints]:
    """The nodes, and each one's token."""
    tokens, kinds = documents.tokens, token_kinds(documents, knowledge)
    role_of_tag = knowledge.language.role_of_tag
    is_node = np.isin(role_of_tag, NODE_ROLES).take(documents.tags) & (kinds == CONTENT)
    is_node &= (documents.words.shape & HAS_LETTER > 0).take(tokens.word)
    token = np.flatnonzero(is_node).astype(np.int32)
    # The thesis ends sentences at commas, colons and semicolons too (5.3.1).
    is_break = (documents.roles == Role.COMMA) & (kinds == SYMBOL)
    is_break |= tokens.flags & STARTS_SENTENCE > 0
    place = np.cumsum(np.where(is_break, FAR, kinds != SYMBOL))
    gap = np.diff(place[token], prepend=0).clip(max=FAR).astype(np.uint8)
    bounds = token.searchsorted(tokens.bounds).astype(np.int32)
    return Nodes(bounds, documents.lemmas.key[token], gap), token


@kernel
def rank_documents(nodes: Nodes, window: int, damping: float) -> Doubles:
    """Each node's score in the graph of its own document."""
    scores = np.ones(len(nodes.key))
    for document in range(len(nodes.bounds) - 1):
        low, high = nodes.bounds[document], nodes.bounds[document + 1]
        ranked = rank(nodes.key[low:high], nodes.gap[low:high], scores[low:high], window, damping)
        for index in range(len(ranked)):
            scores[low + index] = ranked[index]
    return scores


@kernel
def rank(key: Keys, gap: Bytes, weight: Doubles, window: int, damping: float) -> Doubles:
    """Formula 3.2, until it settles. Each co-occurrence adds its tokens' `weight` to an edge."""
    word, word_bounds = number_keys(key, np.array([0, len(key)], np.int32))
    ones = np.ones(word_bounds[1])
    strength = _from_neighbours(word, gap, weight, window, ones)
    score, share = ones, np.zeros(len(ones))
    for _ in range(MAX_ROUNDS):
        for each in range(len(score)):
            share[each] = score[each] / strength[each] if strength[each] else 0.0
        received = _from_neighbours(word, gap, weight, window, share)
        change = 0.0
        for each in range(len(score)):
            new = 1 - damping + damping * received[each]
            change, score[each] = max(change, abs(new - score[each])), new
        if change < TOLERANCE:
            break
    scores = np.empty(len(word))
    for index in range(len(word)):
        scores[index] = score[word[index]]
    return scores


@kernel
def _from_neighbours(
    word: Ints, gap: Bytes, weight: Doubles, window: int, values: Doubles
) -> Doubles:
    """For each word, the sum over its edges of the edge's weight times the other word's value."""
    sums = np.zeros(len(values))
    for one in range(len(word)):
        distance = 0
        for other in range(one + 1, len(word)):
            distance += gap[other]
            if distance >= window:
                break
            if word[one] != word[other]:
                sums[word[one]] += weight[one] * values[word[other]]
                sums[word[other]] += weight[one] * values[word[one]]
    return sums

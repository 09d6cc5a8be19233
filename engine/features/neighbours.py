"""A reference corpus, whose documents extend the graphs of those like them (thesis, 3.3.1)."""

from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Arrays, Doubles, Ints, Keys, as_bounds, owners
from keybeam.engine.compiling import kernel
from keybeam.engine.features.graph import Nodes, rank
from keybeam.engine.features.tfidf import inverse_frequency
from keybeam.engine.hashing import number_keys

SAME = 1 - 1e-9  # a document this similar is the document itself, and no neighbour


class Reference(NamedTuple):
    nodes: Nodes
    # An inverted index: word w is in document[postings[w]:postings[w + 1]].
    words: Keys  # sorted
    postings: Ints
    document: Ints
    weight: Doubles  # the word's share of the document's TF-IDF vector, which has length 1


def load_reference(arrays: Arrays) -> Reference:
    nodes = Nodes(**arrays)
    bounds, key, counts = _count_words(nodes)
    words, word, holders = np.unique(key, return_inverse=True, return_counts=True)
    weight = _unit_length(counts * inverse_frequency(holders, len(bounds) - 1)[word], bounds)
    order = word.argsort(kind="stable")
    postings = as_bounds(holders)
    return Reference(nodes, words, postings, owners(bounds)[order], weight[order])


def nearest(nodes: Nodes, reference: Reference, count: int) -> tuple[Ints, Doubles]:
    """Per document, the most similar ones and their cosines (formula 3.5); 0 where they run out."""
    bounds, key, counts = _count_words(nodes)
    low = reference.postings[reference.words.searchsorted(key, "left")]
    high = reference.postings[reference.words.searchsorted(key, "right")]
    idf = inverse_frequency(high - low, len(reference.nodes.bounds) - 1)
    return _nearest(bounds, low, high, _unit_length(counts * idf, bounds), reference, count)


def _count_words(nodes: Nodes) -> tuple[Ints, Keys, Doubles]:
    """Each document's distinct words: their bounds, keys and counts."""
    word, bounds = number_keys(nodes.key, nodes.bounds)
    key = np.empty(bounds[-1], np.uint64)
    key[word] = nodes.key
    return bounds, key, np.bincount(word).astype(np.float64)


def _unit_length(weights: Doubles, bounds: Ints) -> Doubles:
    owner = owners(bounds)
    lengths: Doubles = np.sqrt(np.bincount(owner, weights**2)).clip(min=1e-12)
    return weights / lengths[owner]


@kernel
def _nearest(
    bounds: Ints, low: Ints, high: Ints, weight: Doubles, reference: Reference, count: int
) -> tuple[Ints, Doubles]:
    neighbours = np.zeros((len(bounds) - 1, count), np.int32)
    cosines = np.zeros((len(bounds) - 1, count))
    for document in range(len(bounds) - 1):
        products = np.zeros(len(reference.nodes.bounds) - 1)
        for word in range(bounds[document], bounds[document + 1]):
            for posting in range(low[word], high[word]):
                products[reference.document[posting]] += weight[word] * reference.weight[posting]
        best, best_cosines = neighbours[document], cosines[document]
        for other in range(len(products)):
            if best_cosines[-1] < products[other] < SAME:
                at = count - 1
                while at and best_cosines[at - 1] < products[other]:
                    best[at], best_cosines[at] = best[at - 1], best_cosines[at - 1]
                    at -= 1
                best[at], best_cosines[at] = other, products[other]
    return neighbours, cosines


@kernel
def rank_expanded(
    nodes: Nodes, stored: Nodes, neighbours: Ints, cosines: Doubles, window: int, damping: float
) -> Doubles:
    """Each node's score in a graph that its document's neighbours add to (formula 3.6)."""
    scores = np.empty(len(nodes.key))
    for document in range(len(neighbours)):
        low, high = nodes.bounds[document], nodes.bounds[document + 1]
        key, gap, weight = nodes.key[low:high], nodes.gap[low:high], np.ones(high - low)
        for place in range(neighbours.shape[1]):
            other, cosine = neighbours[document, place], cosines[document, place]
            if cosine:
                start, stop = stored.bounds[other], stored.bounds[other + 1]
                key = np.concatenate((key, stored.key[start:stop]))
                gap = np.concatenate((gap, stored.gap[start:stop]))
                weight = np.concatenate((weight, np.full(stop - start, cosine)))
        ranked = rank(key, gap, weight, window, damping)
        for index in range(high - low):
            scores[low + index] = ranked[index]
    return scores

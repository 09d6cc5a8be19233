"""The default classifier's network while it trains: a pass forward, and one back."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats, Ints
from keybeam.engine.classify.network import (
    PLACE_OF_COLUMN,
    ROLE_PLACES,
    ROLES,
    WORD_PLACES,
    Inputs,
)
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric import NAMES, genre
from keybeam.engine.layers import add_rows, compact
from keybeam.engine.lexicon import Lexicon
from keybeam.training.backpropagation import Dropout, Layers, Weights, random_layers, table_gradient

_GENRE = np.array([NAMES.index(name) for name in genre.NAMES if name != "length"])


class Schedule(NamedTuple):
    units: tuple[int, int] = (64, 32)
    epochs: int = 8
    fewest_steps: int = 300  # a few documents are gone through more often
    rate: float = 0.005
    word_decay: float = 2.0  # strong, so that it learns kinds of word rather than words
    decay: float = 0.02
    word_dropout: float = 0.2
    wordless: float = 0.1  # the share of candidates that it has to judge without their words
    dropout: float = 0.1
    genreless: float = 0.0  # and the share whose document's genre is scrambled
    teachers: int = 0


class Trainee:
    """The network as training needs it: with dropout, centred features, and words not folded."""

    def __init__(
        self,
        inputs: Inputs,
        lexicon: Lexicon,
        schedule: Schedule,
        random: np.random.Generator,
        start: Weights | None,
    ) -> None:
        self.inputs, self.schedule, self.random = inputs, schedule, random
        present, words = compact(np.append(np.int32(0), inputs.words), len(lexicon.vectors))
        self.vectors = lexicon.vectors_of(present)
        self.words = words[1:].reshape(inputs.words.shape)
        self.centre = inputs.features.mean(axis=0, dtype=np.float64).astype(np.float32)
        if start:
            self.weights = {name: array.copy() for name, array in start.items()}
            self.weights["features_bias"] += self.centre @ start["features"]
        else:
            self.weights = _random_weights(
                len(self.centre), self.vectors.shape[1], schedule, random
            )
        self.word_dropout = Dropout(schedule.word_dropout, random)
        self.layers = Layers(self.weights, ["hidden", "output"], Dropout(schedule.dropout, random))

    def forward(self, rows: NDArray[np.int64]) -> Floats:
        weights, inputs = self.weights, self.inputs
        features, words, roles = inputs.features[rows], self.words[rows], inputs.roles[rows]
        words[self.random.random(len(rows)) < self.schedule.wordless] = 0
        vectors = _by_place(self.vectors, words).reshape(len(rows), -1)
        vectors *= self.word_dropout.mask(vectors.shape)
        scrambled = np.flatnonzero(self.random.random(len(rows)) < self.schedule.genreless)
        donors = self.random.integers(len(rows), size=(len(scrambled), len(_GENRE)))
        features[scrambled[:, None], _GENRE] = features[donors, _GENRE]
        features -= self.centre
        self.seen = features, vectors, roles
        sums = features @ weights["features"] + weights["features_bias"]
        sums += vectors @ weights["words"].reshape(-1, sums.shape[1])
        return self.layers.forward(add_rows(sums, weights["roles"], roles, 1.0))[:, 0]

    def backward(self, error: Floats) -> Weights:
        features, vectors, roles = self.seen
        gradients: Weights = {}
        error = self.layers.backward(error[:, None], gradients)
        gradients["features"], gradients["features_bias"] = features.T @ error, error.sum(axis=0)
        gradients["words"] = vectors.T @ error
        gradients["roles"] = table_gradient(self.weights["roles"], roles, error)
        return gradients

    def exported(self) -> Weights:
        bias = self.weights["features_bias"] - self.centre @ self.weights["features"]
        return self.weights | {"features_bias": bias}


def _random_weights(
    features: int, dimensions: int, schedule: Schedule, random: np.random.Generator
) -> Weights:
    weights = random_layers(
        ["features", "hidden", "output"], [features, *schedule.units, 1], random
    )
    units = schedule.units[0]
    weights["output_bias"] -= 3  # few candidates are keywords
    weights["words"] = random.normal(0, 0.01, (len(WORD_PLACES), dimensions, units)).astype(
        np.float32
    )
    weights["roles"] = np.zeros((len(ROLE_PLACES) * ROLES, units), np.float32)
    return weights


@kernel
def _by_place(vectors: Floats, words: Ints) -> Floats:
    summed = np.zeros((len(words), len(WORD_PLACES), vectors.shape[1]), np.float32)
    for row in range(len(words)):
        for column, place in enumerate(PLACE_OF_COLUMN):
            word, at = np.uint64(words[row, column]), np.uint64(place)
            for axis in range(vectors.shape[1]):
                summed[row, at, axis] += vectors[word, axis]
    return summed

"""Training the default classifier, from scratch or from the network that the stages have."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats, Ints
from keybeam.engine.classify.network import (
    PLACE_OF_COLUMN,
    ROLE_PLACES,
    ROLES,
    WORD_PLACES,
    Inputs,
    Network,
    logits_of,
    network_inputs,
    sigmoid,
)
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric import NAMES, genre
from keybeam.engine.layers import add_rows, load_weights, store_weights
from keybeam.engine.lexicon import Lexicon
from keybeam.engine.model import Part
from keybeam.training.optimiser import (
    Adam,
    Dropout,
    Layers,
    Weights,
    minibatches,
    random_layers,
    table_gradient,
)
from keybeam.training.trainers.lesson import Lesson, Parts

BATCH = 256
TEACHER_UNITS = (128, 48)
_UNHINDERED: dict[str, Any] = {
    **dict.fromkeys(("word_dropout", "dropout", "wordless", "genreless", "decay"), 0.0),
    "word_decay": 0.1,
}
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


FROM_SCRATCH = Schedule(teachers=4)
# The decay pulls towards the starting weights, so that a few documents cannot do harm.
FINE_TUNING = Schedule(fewest_steps=100, rate=0.001, word_decay=8.0, decay=4.0)


class Rows(NamedTuple):
    """Candidates to learn from."""

    inputs: Inputs
    targets: Floats
    weights: Floats

    @classmethod
    def of(cls, lesson: Lesson, weight: float = 1) -> "Rows":
        documents, is_keyword = lesson.featurized()
        inputs = network_inputs(documents, lesson.stages.knowledge)
        return cls(
            inputs, is_keyword.astype(np.float32), np.full(len(is_keyword), weight, np.float32)
        )

    @classmethod
    def join(cls, several: Sequence["Rows"]) -> "Rows":
        inputs, *columns = zip(*several, strict=True)
        joined = Inputs(*map(np.concatenate, zip(*inputs, strict=True)))
        return cls(joined, *map(np.concatenate, columns))


def train_default(method: Network, lesson: Lesson) -> Parts:
    knowledge = lesson.stages.knowledge
    start = None if lesson.from_scratch else load_weights(knowledge.part("network").arrays)
    schedule = FROM_SCRATCH if lesson.from_scratch else FINE_TUNING
    weights = fit(Rows.of(lesson), knowledge.lexicon, schedule, lesson.random(), start)
    return {"network": Part(store_weights(weights))}


def fit(
    rows: Rows,
    lexicon: Lexicon,
    schedule: Schedule,
    random: np.random.Generator,
    start: Weights | None = None,
) -> Weights:
    """Several networks together beat any one, so one more learns from their mean opinion."""
    if schedule.teachers:
        wide = schedule._replace(units=TEACHER_UNITS, dropout=2 * schedule.dropout)
        teachers = (_descend(rows, lexicon, wide, random, start) for _ in range(schedule.teachers))
        logits = np.mean([logits_of(rows.inputs, each, lexicon) for each in teachers], axis=0)
        rows = rows._replace(targets=sigmoid(logits))
        schedule = schedule._replace(
            epochs=2 * schedule.epochs, **_UNHINDERED
        )  # these targets hold no noise to guard against
    return _descend(rows, lexicon, schedule, random, start)


def _descend(
    rows: Rows,
    lexicon: Lexicon,
    schedule: Schedule,
    random: np.random.Generator,
    start: Weights | None,
) -> Weights:
    model = Trainee(rows.inputs, lexicon, schedule, random, start)
    decay = dict.fromkeys(("features", "hidden", "roles"), schedule.decay) | {
        "words": schedule.word_decay
    }
    adam = Adam(model.weights, decay, anchored=start is not None)
    epochs = max(schedule.epochs, min(schedule.fewest_steps * BATCH // len(rows.targets), 30))
    likelihood = np.full(len(rows.targets), rows.targets.mean())
    for epoch in range(epochs):
        if epoch.bit_count() == 1:
            likelihood = sigmoid(logits_of(rows.inputs, model.exported(), lexicon))
        # Most candidates are plainly no keywords. A sample of those, weighted up, teaches as much.
        chance = (rows.targets + 10 * likelihood + 0.02) * np.minimum(2 * rows.weights, 1)
        drawn = np.flatnonzero(random.random(len(chance)) < chance)
        weight = (rows.weights / np.minimum(chance, 1)).astype(np.float32)
        for step, batch in enumerate(minibatches(len(drawn), BATCH, random)):
            some = drawn[batch]
            error = sigmoid(model.forward(some)) - rows.targets[some]
            progress = (epoch + step * BATCH / len(drawn)) / epochs
            adam.update(
                model.backward(error * weight[some] / BATCH), schedule.rate * (1 - progress)
            )
    return model.exported()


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
        self.vectors = lexicon.vectors_of(np.arange(len(lexicon.vectors), dtype=np.int32))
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
        features, words, roles = inputs.features[rows], inputs.words[rows], inputs.roles[rows]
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
        return self.layers.forward(add_rows(sums, weights["roles"], roles))[:, 0]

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

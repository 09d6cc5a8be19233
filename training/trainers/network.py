"""Training the default classifier, from scratch or from the network that the stages have."""

from collections.abc import Sequence
from functools import partial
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
from keybeam.engine.layers import add_rows, compact, load_weights, store_weights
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


FROM_SCRATCH = Schedule(word_decay=1.2, word_dropout=0.3, decay=0.1, teachers=6)
# From gentle, for labels much like those the network knows, to forceful, for a style of their own.
# The decay pulls towards the starting weights.
FINE_TUNINGS = (
    Schedule(fewest_steps=100, rate=0.001, word_decay=8.0, decay=4.0),
    Schedule(fewest_steps=200, rate=0.003, word_decay=8.0, decay=4.0),
    Schedule(fewest_steps=400, rate=0.006, word_decay=2.0, decay=0.5),
)
TRIAL_ROWS, TRIAL_FOLDS = 20_000, 3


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

    def take(self, some: NDArray[np.int64]) -> "Rows":
        inputs = Inputs._make(each[some] for each in self.inputs)
        return Rows(inputs, self.targets[some], self.weights[some])


def train_default(method: Network, lesson: Lesson) -> Parts:
    rows, knowledge = Rows.of(lesson), lesson.stages.knowledge
    start, schedule = None, FROM_SCRATCH
    if not lesson.from_scratch:
        start = load_weights(knowledge.part("network").arrays)
        schedule = min(FINE_TUNINGS, key=partial(_trial_loss, rows, lesson, start))
    weights = fit(rows, knowledge.lexicon, schedule, lesson.random(), start)
    return {"network": Part(store_weights(weights))}


def _trial_loss(rows: Rows, lesson: Lesson, start: Weights, schedule: Schedule) -> float:
    """The cross-validated log loss. Rows are in order, so a fold is nearly whole documents."""
    lexicon, trial = lesson.stages.knowledge.lexicon, np.arange(min(len(rows.targets), TRIAL_ROWS))
    loss = 0.0
    for fold in np.array_split(trial, TRIAL_FOLDS):
        weights = fit(rows.take(np.delete(trial, fold)), lexicon, schedule, lesson.random(), start)
        held_out = rows.take(fold)
        logits = logits_of(held_out.inputs, weights, lexicon)
        loss += float(np.sum(np.logaddexp(0, logits) - held_out.targets * logits))
    return loss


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
    epochs = max(schedule.epochs, min(schedule.fewest_steps * BATCH // len(rows.targets), 100))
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
        present, words = compact(np.append(np.int32(0), inputs.words), len(lexicon.vectors))
        self.vectors, self.words = (
            lexicon.vectors_of(present),
            words[1:].reshape(inputs.words.shape),
        )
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

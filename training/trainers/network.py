"""Training the default classifier, from scratch or from the network that the stages have."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats
from keybeam.engine.classify.network import (
    Inputs,
    Network,
    Scorer,
    network_inputs,
)
from keybeam.engine.layers import load_weights, sigmoid, store_weights
from keybeam.engine.lexicon import Lexicon
from keybeam.engine.model import Part
from keybeam.training.backpropagation import Weights
from keybeam.training.optimiser import Adam, minibatches
from keybeam.training.trainers.lesson import Lesson, Parts
from keybeam.training.trainers.trainee import Schedule, Trainee

BATCH = 256
TEACHER_UNITS = (128, 48)
_UNHINDERED: dict[str, Any] = {
    **dict.fromkeys(("word_dropout", "dropout", "wordless", "genreless", "decay"), 0.0),
    "word_decay": 0.1,
}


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
        logits = Scorer(weights, lexicon).logits(held_out.inputs)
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
        logits = np.mean([Scorer(each, lexicon).logits(rows.inputs) for each in teachers], axis=0)
        rows = rows._replace(targets=sigmoid(logits))
        # These targets hold no noise to guard against.
        schedule = schedule._replace(epochs=2 * schedule.epochs, **_UNHINDERED)
    return _descend(rows, lexicon, schedule, random, start)


def _descend(
    rows: Rows,
    lexicon: Lexicon,
    schedule: Schedule,
    random: np.random.Generator,
    start: Weights | None,
) -> Weights:
    model = Trainee(rows.inputs, lexicon, schedule, random, start)
    decay = dict.fromkeys(("features", "hidden", "roles"), schedule.decay)
    decay["words"] = schedule.word_decay
    adam = Adam(model.weights, decay, anchored=start is not None)
    epochs = max(schedule.epochs, min(schedule.fewest_steps * BATCH // len(rows.targets), 100))
    likelihood = np.full(len(rows.targets), rows.targets.mean())
    for epoch in range(epochs):
        if epoch.bit_count() == 1:
            likelihood = sigmoid(Scorer(model.exported(), lexicon).logits(rows.inputs))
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

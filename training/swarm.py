"""Particle swarm optimisation, with function stretching to leave local minima (thesis, 3.5.3)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Doubles

Objective = Callable[[Doubles], Doubles]  # a row a particle -> a value a particle

COGNITIVE = SOCIAL = 1.9  # their sum must be below 4
FIRST_INERTIA, LAST_INERTIA, INERTIA_DECAY = 1.4, 0.4, 0.99
LEAST_GAIN = 1e-6
# Stretching is gentle: a steep cone around the old minimum would hide the other valleys.
GAMMA_1, GAMMA_2, MU = 1e-3, 1e-3, 1.0


class Point(NamedTuple):
    position: Doubles
    value: float


@dataclass(frozen=True)
class Swarm:
    low: Doubles  # the box that particles start in, and stay in if `is_confined`
    high: Doubles
    particles: int = 30
    patience: int = 300  # rounds without a gain, after which the swarm is stuck
    is_confined: bool = True
    known: Doubles | None = None  # where to start instead of at random; NaN for no preference

    def minimise(self, objective: Objective, random: np.random.Generator) -> Point:
        """Fly until stuck; then stretch the function there and start anew, while that helps."""
        best = self.fly(objective, random)
        while True:
            found = self.fly(stretched(objective, best), random)
            if found.value > best.value - LEAST_GAIN:
                return best
            best = found

    def fly(self, objective: Objective, random: np.random.Generator) -> Point:
        """Algorithm 3.2."""
        width, shape = self.high - self.low, (self.particles, len(self.low))
        position = self.low + width * random.random(shape)
        if self.known is not None:
            position = np.where(np.isnan(self.known), position, self.known)
        velocity = width * (random.random(shape) - 0.5)
        own_best, own_value = position.copy(), objective(position)
        inertia, idle, record, limit = FIRST_INERTIA, 0, own_value.min(), width / 2
        while idle < self.patience:
            cognitive, social = random.random((2, *shape))
            velocity *= inertia
            velocity += COGNITIVE * cognitive * (own_best - position)
            velocity += SOCIAL * social * (own_best[own_value.argmin()] - position)
            position += velocity.clip(-limit, limit, out=velocity)
            if self.is_confined:
                position.clip(self.low, self.high, out=position)
            value = objective(position)
            is_better = value < own_value
            own_best[is_better], own_value[is_better] = position[is_better], value[is_better]
            idle += 1
            if own_value.min() < record - LEAST_GAIN:
                idle, record = 0, own_value.min()
            inertia = max(inertia * INERTIA_DECAY, LAST_INERTIA)
        return Point(own_best[own_value.argmin()], float(own_value.min()))


def stretched(objective: Objective, stuck: Point) -> Objective:
    """The function with a peak where the swarm was stuck. Every lower value is unchanged."""

    def transformed(positions: Doubles) -> Doubles:
        values = objective(positions)
        lifted = values + GAMMA_1 * np.linalg.norm(positions - stuck.position, axis=1)
        with np.errstate(divide="ignore"):
            peaked = lifted + GAMMA_2 / np.tanh(MU * (lifted - stuck.value))
        return np.where(values < stuck.value, values, peaked)

    return transformed

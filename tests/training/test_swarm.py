import numpy as np
from pytest import approx

from keybeam.training.swarm import Point, Swarm, stretched

BOX = np.full(2, -10.0), np.full(2, 10.0)
LEVY_MINIMUM = -176.1375


def levy_5(positions):
    i, x, y = np.arange(1, 6), positions[:, 0], positions[:, 1]
    across = np.cos(np.outer(x, i - 1) + i) @ i
    along = np.cos(np.outer(y, i + 1) + i) @ i
    return across * along + (x + 1.42513) ** 2 + (y + 0.80032) ** 2


def successes(search, runs):
    found = [search(levy_5, np.random.default_rng(seed)).value for seed in range(runs)]
    return sum(value == approx(LEVY_MINIMUM, abs=1e-3) for value in found)


def test_it_finds_the_global_minimum_of_levy_5():
    assert successes(Swarm(*BOX).minimise, 100) >= 99


def test_stretching_rescues_a_swarm_that_is_too_small():
    small = Swarm(*BOX, particles=5)
    assert successes(small.minimise, 20) >= successes(small.fly, 20) + 3


def test_stretching_makes_a_peak_and_leaves_lower_values_alone():
    def line(positions):
        return positions[:, 0]

    points = np.array([[-1.0], [0.0], [0.5], [1.0]])
    lower, stuck, near, far = stretched(line, Point(np.zeros(1), 0.0))(points)
    assert (lower, stuck) == (-1, np.inf)
    assert near > 0.5
    assert far > 1


def test_a_confined_swarm_stays_in_its_box():
    best = Swarm(*BOX, patience=20).minimise(lambda x: x.sum(axis=1), np.random.default_rng(0))
    assert best.position.tolist() == [-10, -10]

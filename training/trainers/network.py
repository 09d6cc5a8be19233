"""The default classifier's entry in the table of trainers."""

from keybeam.engine.classify.network import Network
from keybeam.training.network import train_network
from keybeam.training.trainers.lesson import Lesson, Parts


def train_default(method: Network, lesson: Lesson) -> Parts:
    examples = lesson.labelled().examples
    return train_network(lesson.stages, examples, from_scratch=lesson.from_scratch)

"""Building a model from trained stages."""

from collections.abc import Iterable

import msgspec

from keybeam.engine.config import Config
from keybeam.engine.model import Model
from keybeam.engine.stages import Stages

# These describe the training files, and would be wrong for the next input.
_NOT_CARRIED = ("fields", "lang")


def build_model(config: Config, trained: Iterable[Stages], start: Model | None = None) -> Model:
    """All that the trained languages need, shipped parts included, on top of what `start` had."""
    parts = dict(start.parts) if start else {}
    for stages in trained:
        knowledge = stages.knowledge
        needed = {name: knowledge.part(name) for name in stages.needs()}
        parts[knowledge.language.code] = {**knowledge.learned, **needed}
    settings = msgspec.to_builtins(config).items()
    return Model({key: value for key, value in settings if key not in _NOT_CARRIED}, parts)

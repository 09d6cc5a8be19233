"""From a model to the stages that training starts with, and from trained stages to a model."""

from collections.abc import Iterable

import msgspec

from keybeam.engine.config import Config
from keybeam.engine.errors import unknown
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.model import Model
from keybeam.engine.stages import Stages

# These describe the training files, and would be wrong for the next input.
_NOT_CARRIED = ("fields", "lang")


def starting_stages(config: Config, start: Model | None = None) -> dict[str, Stages]:
    """Each language's stages, whether or not they can run yet."""
    if config.lang is not None and config.lang not in LANGUAGES:
        raise unknown("language", config.lang, LANGUAGES)
    parts = start.parts if start else {}
    return {
        code: Stages.of(config, Knowledge(language, parts.get(code, {})))
        for code, language in LANGUAGES.items()
    }


def build_model(config: Config, trained: Iterable[Stages], start: Model | None = None) -> Model:
    """All that the trained languages need, shipped parts included, on top of what `start` had."""
    parts = dict(start.parts) if start else {}
    for stages in trained:
        knowledge = stages.knowledge
        needed = {name: knowledge.part(name) for name in stages.needs()}
        parts[knowledge.language.code] = {**knowledge.learned, **needed}
    settings = msgspec.to_builtins(config).items()
    return Model({key: value for key, value in settings if key not in _NOT_CARRIED}, parts)

"""What `keybeam run` was asked to do."""

from dataclasses import dataclass

from keybeam.engine.config import Config


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: tuple[str, ...]
    output: str
    config: Config
    model: str | None = None
    rejected: str | None = None
    runner: str = "DirectRunner"
    workers: int | None = None
    overwrite: bool = False
    beam_arguments: tuple[str, ...] = ()

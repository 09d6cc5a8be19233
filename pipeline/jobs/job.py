"""What `keybeam run` or `keybeam adapt` was asked to do."""

from dataclasses import dataclass

from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage


@dataclass(frozen=True, kw_only=True)
class Job:
    inputs: tuple[str, ...]
    output: str
    config: Config  # resolved: the model's own config is already laid under it
    model: str | None = None
    rejected: str | None = None
    runner: str = "DirectRunner"
    workers: int | None = None
    overwrite: bool = False
    beam_arguments: tuple[str, ...] = ()
    update: bool = False  # add keywords to documents that an index already holds

    # Batch only.
    resume: bool = False
    format: str = "jsonl"
    max_rejected: float = 1.0  # percent
    part_megabytes: float | None = None

    # Streaming to files only.
    roll_megabytes: float = 128.0
    roll_seconds: float = 300.0

    def __post_init__(self) -> None:
        if self.beam_arguments and not self.beam_arguments[0].startswith("-"):
            raise KeybeamError(
                f"unexpected argument {self.beam_arguments[0]}; put --input before each input, "
                "or quote a pattern so that the shell leaves it alone"
            )
        if not self.output or self.rejected == "":
            raise KeybeamError("the output has an empty name; give a folder")
        if self.rejected and storage.absolute(self.rejected) == storage.absolute(self.output):
            raise KeybeamError("--rejected and --output are the same; give rejects their own place")


def is_runner(name: str, *kinds: str) -> bool:
    """Whether a name is one of these runners. Like Beam, it takes `dask` for `DaskRunner`."""
    return name.lower().removesuffix("runner") in map(str.lower, kinds)

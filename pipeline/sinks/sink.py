"""What a job asks of a place that takes annotated records."""

from typing import Protocol

from keybeam.engine.batch import Batch, Reject


class Sink(Protocol):
    """Picklable until first used: it opens its connection or file in the process that writes."""

    def check(self) -> None:
        """Raise KeybeamError if the destination cannot be used. Called once, before the job."""

    def write(self, batch: Batch) -> list[Reject]:
        """Return once `batch.records` are durable, with those that the destination refused."""

    def close(self) -> None: ...

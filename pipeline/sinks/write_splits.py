"""The Beam step that writes each split and notes it as finished."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import apache_beam as beam

from keybeam.engine.config import Fields
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.sinks.parts import Destination
from keybeam.pipeline.sinks.summary import Tally
from keybeam.pipeline.sources.source import Damage
from keybeam.transforms.counters import count, languages


class WriteSplitsFn(beam.DoFn):
    """Takes the annotated `SplitBatch`es of one split after another."""

    def __init__(self, destination: Destination, fields: Fields) -> None:
        self._destination = destination
        self._fields = fields

    def start_bundle(self) -> None:
        self._tallies: list[Tally] = []

    def process(self, batch: Any) -> None:
        if batch.index == 0:
            self._split, self._tallies, self._files = batch.split, [], ExitStack()
            self._write = self._files.enter_context(self._destination.open(batch.split))
        elif batch.index != len(self._tallies) or batch.split != self._split:
            raise KeybeamError("the runner did not keep a split's batches together and in order")
        with self._giving_up_on_error():
            self._tallies.append(self._write_and_count(batch))
            if batch.last:
                self._files.close()
                self._destination.ledger.record(batch.split, Tally.sum(self._tallies))

    def _write_and_count(self, batch: Any) -> Tally:
        refused = self._write(batch)
        rejects = [*batch.rejected, *refused]
        lost = {id(reject.content) for reject in refused}
        written = [record for record in batch.records if id(record) not in lost]
        count("written", len(written))
        count("rejected", len(refused))
        return Tally(
            read=batch.read,
            written=len(written),
            rejected=len(rejects),
            languages=languages(written, self._fields),
            errors=[reject.reason for reject in rejects if isinstance(reject, Damage)],
            first_reason=rejects[0].reason if rejects else None,
        )

    @contextmanager
    def _giving_up_on_error(self) -> Iterator[None]:
        """Discard the split's unfinished files, and say how to go on after a full disk."""
        try:
            with ExitStack() as unfinished:
                unfinished.push(self._files)
                yield
                unfinished.pop_all()
        except OSError as error:
            raise KeybeamError(
                f"cannot write to {self._destination.ledger.name}: {error.strerror or error}; "
                "mend that, then run the same command with --resume"
            ) from None

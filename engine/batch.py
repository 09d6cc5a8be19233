"""What travels between the stages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from keybeam.engine.records import Record

if TYPE_CHECKING:
    from keybeam.engine.columns import Documents

# Large enough to spread the cost of each call, small enough to stay in the processor's cache.
BATCH_CHARACTERS = 400_000
BATCH_RECORDS = 1_000


class Origin(NamedTuple):
    """Where a record came from: a file and a line, or a subscription and a message id."""

    file: str | None = None
    line: int | str | None = None

    def place(self) -> str:
        return ":".join(str(part) for part in self if part is not None)


@dataclass(frozen=True)
class Reject:
    """A record that could not be annotated or written, as it was given, and why."""

    reason: str
    content: Any
    origin: Origin = field(default_factory=Origin)


@dataclass(frozen=True)
class Batch:
    """Records, and the columns worked out for them so far.

    It holds its own rejects, so that a job is one chain on every runner. After the last stage,
    `records` are the annotated records and `documents` is empty.
    """

    records: list[Record]
    origins: list[Origin]
    rejected: list[Reject] = field(default_factory=list)
    documents: list[Documents] = field(default_factory=list)  # one entry per language

    @classmethod
    def of(cls, records: Iterable[Record]) -> Batch:
        listed = list(records)
        return cls(listed, [Origin()] * len(listed))


def batches(records: Iterable[Record]) -> Iterator[Batch]:
    """Group records into batches of a useful size."""
    held: list[Record] = []
    size = 0
    for record in records:
        held.append(record)
        size += characters(record)
        if size >= BATCH_CHARACTERS or len(held) >= BATCH_RECORDS:
            yield Batch.of(held)
            held, size = [], 0
    if held:
        yield Batch.of(held)


def characters(value: Any, depth: int = 8) -> int:
    """About how much text a record holds."""
    if isinstance(value, str):
        return len(value)
    if not depth or not isinstance(value, (dict, list)):
        return 0
    size = 0
    for item in value.values() if isinstance(value, dict) else value:
        size += len(item) if type(item) is str else characters(item, depth - 1)
    return size

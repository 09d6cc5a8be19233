"""Keeping rejects in a sink, whatever their size."""

from collections.abc import Iterator

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.errors import KeybeamError
from keybeam.engine.records import Record
from keybeam.pipeline.codec import encode_record, reject_record
from keybeam.pipeline.sinks.sink import Sink

# A character of JSON takes at most four bytes when it is quoted again, so a piece fits a message.
_PIECE_CHARACTERS = 2_000_000


def write_rejects(sink: Sink, rejects: list[Reject]) -> None:
    """Return once every reject is durable. One that is too large for the sink goes in pieces."""
    for refused in sink.write(Batch.of(map(reject_record, rejects))):
        for lost in sink.write(Batch.of(_pieces(refused.content))):
            raise KeybeamError(f"cannot keep a rejected record: {lost.reason}")


def _pieces(reject: Record) -> Iterator[Record]:
    content = encode_record(reject["content"]).decode()
    starts = range(0, len(content), _PIECE_CHARACTERS)
    for number, start in enumerate(starts, 1):
        yield reject | {
            "reason": reject["reason"][:10_000],
            "content": content[start : start + _PIECE_CHARACTERS],
            "piece": number,
            "pieces": len(starts),
        }

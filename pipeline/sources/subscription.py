"""The Beam steps that read a subscription."""

from collections.abc import Iterator
from typing import Any

import apache_beam as beam
from apache_beam.io.gcp.pubsub import ReadFromPubSub

from keybeam.engine.batch import BATCH_CHARACTERS, BATCH_RECORDS, Batch, Origin
from keybeam.engine.config import Fields
from keybeam.pipeline.in_process import InProcess
from keybeam.pipeline.sources.leases import Leases, Received
from keybeam.pipeline.sources.message import to_batch


class Receipt(Origin):
    """The origin of a leased message. It stays beside the record, or the reject, to the end."""

    ack_id: str
    published: float


class ReadLeased(beam.PTransform):
    """`Batch`es with `Receipt`s, until the leases are stopped. It runs in their process.

    Beam's own local reader acknowledges a message before it is processed, so it can lose it.
    """

    def __init__(self, leases: Leases, fields: Fields) -> None:
        super().__init__()
        self._pull = _PullFn(leases, fields)

    def expand(self, begin: Any) -> Any:
        return begin | beam.Impulse() | "Pull" >> beam.ParDo(self._pull)


class _PullFn(beam.DoFn):
    def __init__(self, leases: Leases, fields: Fields) -> None:
        self._leases = InProcess(leases)
        self._fields = fields

    def process(self, _: bytes) -> Iterator[Batch]:
        leases = self._leases.get()
        for group in leases.groups():
            yield to_batch(((each.message, _receipt(each, leases)) for each in group), self._fields)


def _receipt(received: Received, leases: Leases) -> Receipt:
    receipt = Receipt(leases.subscription, received.message.message_id)
    receipt.ack_id = received.ack_id
    receipt.published = received.message.publish_time.ToMilliseconds() / 1000
    return receipt


class ReadOnDataflow(beam.PTransform):
    """`Batch`es from Beam's reader, for a service that keeps a message until its work is done."""

    def __init__(self, subscription: str, fields: Fields) -> None:
        super().__init__()
        self._subscription = subscription
        self._fields = fields

    def expand(self, begin: Any) -> Any:
        return (
            begin
            | ReadFromPubSub(subscription=self._subscription, with_attributes=True)
            # Within a bundle, so no message waits for another.
            | beam.BatchElements(BATCH_CHARACTERS, BATCH_CHARACTERS, element_size_fn=_weight)
            | "Decode" >> beam.Map(_decode, self._subscription, self._fields)
        )


def _weight(message: Any) -> int:
    return max(len(message.data or b""), BATCH_CHARACTERS // BATCH_RECORDS)


def _decode(messages: Any, subscription: str, fields: Fields) -> Batch:
    return to_batch(((each, Origin(subscription, each.message_id)) for each in messages), fields)

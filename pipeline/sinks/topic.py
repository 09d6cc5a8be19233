"""A Pub/Sub topic, which gets a JSON message for each record."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from google.pubsub_v1 import PublishRequest, PubsubMessage

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.errors import BadRecord
from keybeam.engine.records import Record
from keybeam.pipeline import pubsub
from keybeam.pipeline.backoff import PATIENCE_SECONDS
from keybeam.pipeline.chunks import chunks
from keybeam.pipeline.codec import encode_each, encode_record

# The service takes 10 MB and 1,000 messages a request. This leaves room for the envelope.
MAX_BYTES = 9_990_000
MAX_MESSAGES = 1_000
_TIMEOUT_SECONDS = 60

# The plain protocol buffers cost a fraction of their wrappers.
_Message, _Request = PubsubMessage.pb(), PublishRequest.pb()


@dataclass
class TopicSink:
    topic: str
    patience: float = PATIENCE_SECONDS

    def check(self) -> None:
        with pubsub.publisher() as client:
            pubsub.look_up(client.get_topic, "topic", self.topic)

    def write(self, batch: Batch) -> list[Reject]:
        messages, refused = encode_each(batch, _message)
        for chunk in chunks(messages.values(), _Message.ByteSize, MAX_BYTES, MAX_MESSAGES):
            request = PublishRequest.wrap(_Request(topic=self.topic, messages=chunk))
            publish = partial(self._client.publish, request, retry=None, timeout=_TIMEOUT_SECONDS)
            pubsub.persist(publish, self.topic, self.patience)
        return refused

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            client.transport.close()

    @cached_property
    def _client(self) -> Any:
        return pubsub.publisher()


def _message(record: Record) -> Any:
    attributes = {}
    if _are_attributes(record.get(pubsub.ATTRIBUTES)):
        record = dict(record)
        attributes = record.pop(pubsub.ATTRIBUTES)
    message = _Message(data=encode_record(record), attributes=attributes)
    if message.ByteSize() > MAX_BYTES:
        raise BadRecord("the record with its keywords is larger than Pub/Sub's limit of 10 MB")
    return message


def _are_attributes(value: Any) -> bool:
    """Whether the service would take these. If not, they stay in the record."""
    try:
        return len(value) <= 100 and all(
            0 < len(key.encode()) <= 256
            and not key.lower().startswith("goog")
            and len(text.encode()) <= 1024
            for key, text in value.items()
        )
    except (AttributeError, TypeError, UnicodeEncodeError):
        return False

"""Turning Pub/Sub messages into records."""

import re
from collections.abc import Iterable, Mapping
from typing import Protocol

from keybeam.engine.batch import Batch, Origin, Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.engine.records import Record, first
from keybeam.pipeline.codec import decode_record, decode_text
from keybeam.pipeline.pubsub import ATTRIBUTES

# What starts like an object, or a list of them, is JSON: if it is broken, it is not prose.
_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(\[\s*)?\{")


class Message(Protocol):
    """What Beam's messages and the client library's have in common."""

    data: bytes
    attributes: Mapping[str, str]
    message_id: str


def to_batch(messages: Iterable[tuple[Message, Origin]], fields: Fields) -> Batch:
    """Each message becomes one record or one reject."""
    batch = Batch([], [])
    for message, origin in messages:
        data = message.data or b""
        # Names that start with "goog" are the service's own, and cannot be published again.
        given = message.attributes or {}
        attributes = {name: given[name] for name in sorted(given) if not name.startswith("goog")}
        try:
            record = decode_record(data) if _JSON.match(data) else _plain(data, attributes, fields)
        except BadRecord as error:
            text = data.decode(errors="backslashreplace")
            content = {"data": text, ATTRIBUTES: attributes} if attributes else text
            batch.rejected.append(Reject(str(error), content, origin))
            continue
        if first(record, fields.id) in (None, ""):
            record[fields.id] = message.message_id
        if attributes:
            own = record.get(ATTRIBUTES)
            record[ATTRIBUTES] = attributes | own if isinstance(own, dict) else own or attributes
        batch.records.append(record)
        batch.origins.append(origin)
    return batch


def _plain(data: bytes, attributes: dict[str, str], fields: Fields) -> Record:
    """Plain text has no fields, so attributes may give its id, title and language."""
    if not data:
        raise BadRecord("the message has no data")
    wanted = (fields.id, fields.title, fields.lang)
    named = {name: attributes[name] for name in wanted if name in attributes}
    return {**named, fields.text[0]: decode_text(data)}

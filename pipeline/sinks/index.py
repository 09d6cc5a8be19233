"""An OpenSearch or Elasticsearch index, written through the bulk API."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from opensearchpy import OpenSearch, SerializationError, TransportError

from keybeam.engine.batch import Batch, Origin, Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord, KeybeamError
from keybeam.engine.records import Record, first
from keybeam.pipeline.backoff import PATIENCE_SECONDS, Backoff
from keybeam.pipeline.chunks import chunks
from keybeam.pipeline.codec import encode_each, encode_record
from keybeam.pipeline.sinks.cluster import connect, describe, parse_address, reason

MAX_BYTES = 5_000_000
MAX_ACTIONS = 1_000
_MAX_ID_BYTES = 512
_CHECK_SECONDS = 10
# A server error that keeps striking one document is that document's fault.
_MAX_FAILURES = 4
_BUSY = (429, 502, 503, 504)
_BLOCKED = ("cluster_block_exception", "index_closed_exception", "index_not_found_exception")


@dataclass
class _Action:
    lines: bytes
    record: Record
    origin: Origin
    failures: int = 0

    def reject(self, cause: str) -> Reject:
        return Reject(f"the index refused the record: {cause}", self.record, self.origin)


def mapping(fields: Fields) -> dict[str, Any]:
    """What a new index starts with. The server works out the record's other fields."""
    keyword = {
        "text": {"type": "text"},
        "lemma": {"type": "keyword", "ignore_above": 1024},
        "score": {"type": "float"},
        "field": {"type": "keyword"},
        **{name: {"type": "integer"} for name in ("count", "start", "end")},
    }
    properties = {
        fields.id: {"type": "keyword", "ignore_above": 1024},
        fields.extracted_lang: {"type": "keyword"},
        fields.extracted_keywords: {"properties": keyword},
    }
    properties.pop("_id", None)
    # Otherwise a first title such as "2024-05-01" would make the server refuse all others.
    return {"date_detection": False, "properties": properties}


class IndexSink:
    """With `update`, it adds the two extracted fields to documents that the index already has."""

    def __init__(
        self, url: str, fields: Fields, *, update: bool = False, patience: float = PATIENCE_SECONDS
    ) -> None:
        self._cluster, self._index = parse_address(url)
        self._url = url
        self._fields = fields
        self._added = (fields.extracted_lang, fields.extracted_keywords)
        self._update = update
        self._patience = patience

    def check(self) -> None:
        """Create the index if it is missing."""
        try:
            if self._client.indices.exists(index=self._index, request_timeout=_CHECK_SECONDS):
                return
            if self._update:
                raise KeybeamError(f"the index {self._url} does not exist, so --update cannot work")
            self._client.indices.create(index=self._index, body={"mappings": mapping(self._fields)})
        except TransportError as error:
            if error.error != "resource_already_exists_exception":  # another process was first
                raise self._unusable(describe(error)) from None
        finally:
            self.close()

    def write(self, batch: Batch) -> list[Reject]:
        lines, refused = encode_each(batch, self._lines)
        actions = [_Action(lines[at], batch.records[at], batch.origins[at]) for at in lines]
        for chunk in chunks(actions, lambda action: len(action.lines), MAX_BYTES, MAX_ACTIONS):
            refused += self._send(chunk)
        return refused

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            client.close()

    @cached_property
    def _client(self) -> OpenSearch:
        return connect(self._cluster)

    def _lines(self, record: Record) -> bytes:
        target: Record = {"_id": self._id(record)}
        if self._update:
            action = {"update": {**target, "retry_on_conflict": 5}}
            body = {"doc": {name: record[name] for name in self._added if name in record}}
        else:
            action = {"index": target}
            body = {name: value for name, value in record.items() if name != "_id"}
        return b"%b\n%b\n" % (encode_record(action), encode_record(body))

    def _id(self, record: Record) -> str:
        """A dump's `_id`, else the record's id, else a digest, so that a retry adds no copy."""
        value = record.get("_id", first(record, self._fields.id))
        if value is None or value == "":
            if self._update:
                raise BadRecord(f"the record has no {self._fields.id!r} to update a document by")
            given = {name: item for name, item in record.items() if name not in self._added}
            return hashlib.sha256(encode_record(given)).hexdigest()
        if isinstance(value, dict | list):
            raise BadRecord("the id is not a string or a number; name another with --id-field")
        if len(str(value).encode(errors="replace")) > _MAX_ID_BYTES:
            raise BadRecord(f"the id is longer than the index's limit of {_MAX_ID_BYTES} bytes")
        return str(value)

    def _send(self, actions: list[_Action]) -> list[Reject]:
        """Send actions until each one is either done or refused."""
        refused: list[Reject] = []
        backoff = Backoff(self._url, self._patience)
        while True:
            try:
                results = self._bulk(actions)
            except TransportError as error:
                status, cause = error.status_code, describe(error)
                if status in (400, 413):  # too large for a proxy, or one action is at fault
                    if len(actions) == 1:
                        return [*refused, actions[0].reject(cause)]
                    half = len(actions) // 2
                    return refused + self._send(actions[:half]) + self._send(actions[half:])
                if isinstance(status, int) and status < 500 and status not in (408, 429):
                    raise self._unusable(cause) from None
            else:
                actions, cause = self._sort_out(actions, results, refused)
                if not actions:
                    return refused
            backoff.wait(cause)

    def _bulk(self, actions: list[_Action]) -> list[Record]:
        """The server's result for each action."""
        try:
            response = self._client.bulk(
                body=b"".join(action.lines for action in actions),
                index=self._index,
                filter_path="items.*._id,items.*.status,items.*.error",
            )
            return [result for item in response["items"] for result in item.values()]
        except (SerializationError, KeyError, TypeError):
            raise self._unusable("the answer is not that of OpenSearch or Elasticsearch") from None

    def _sort_out(
        self, actions: list[_Action], results: list[Record], refused: list[Reject]
    ) -> tuple[list[_Action], str]:
        """Add to `refused`, and return the actions to send again, with a reason."""
        again, cause = [], ""
        waiting: set[str | None] = set()
        for action, result in zip(actions, results, strict=True):
            if "error" not in result:
                # An earlier version that is sent again must not end up on top of this one.
                if result.get("_id") in waiting:
                    again.append(action)
                continue
            status, error = result["status"], reason(result["error"])
            if not (status in _BUSY or error.startswith(_BLOCKED)):
                if status in (401, 403):
                    raise self._unusable(describe(TransportError(status, "", None)))
                action.failures += 1
                if (status < 500 and status != 409) or action.failures == _MAX_FAILURES:
                    refused.append(action.reject(error))
                    continue
            again.append(action)
            waiting.add(result.get("_id"))
            cause = error
        return again, cause

    def _unusable(self, cause: str) -> KeybeamError:
        return KeybeamError(f"cannot use the index {self._url}: {cause}")

"""Taking documents out of Elasticsearch and OpenSearch dumps."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from keybeam.engine.batch import Reject
from keybeam.engine.config import Fields
from keybeam.engine.records import Record, first
from keybeam.pipeline.sources.source import Item

_ACTIONS = ("index", "create", "update", "delete")
_HIT_KEYS = ("fields", "found", "highlight", "inner_hits", "matched_queries", "sort")
_ACTION_LINE = re.compile(
    rb'(?m)^[^\w\n]*\{\s*"(?:index|create|update|delete)"\s*:\s*\{[^{}]*\}\s*\}'
)


def is_bulk(head: bytes) -> bool:
    """Whether a file has action lines of the bulk API near its start."""
    return _ACTION_LINE.search(head[:10_000]) is not None


def unwrap(items: Iterable[Item], fields: Fields, bulk: bool) -> Iterator[Item]:
    """Replace each hit, search response or bulk pair by its documents. Others pass unchanged."""
    for item in _paired(items) if bulk else items:
        line, size, value = item
        if isinstance(value, Reject) or not ("_source" in value or "hits" in value):
            yield item
        elif _is_hit(value):
            yield line, size, _document(value, fields)
        elif hits := _hits(value):
            yield from ((line, size // len(hits), _document(hit, fields)) for hit in hits)
        else:
            yield item


def _paired(items: Iterable[Item]) -> Iterator[Item]:
    """Join each action to the line after it, in the shape of a hit."""
    waiting: tuple[int | None, Record] | None = None
    for line, size, value in items:
        if isinstance(value, dict) and _is_action(value):
            if waiting:
                yield _alone(*waiting)
            waiting = line, value
            continue
        if waiting and isinstance(value, dict):
            ((action, target),) = waiting[1].items()
            source = value.get("doc", value) if action == "update" else value
            value = {"_id": target.get("_id"), "_source": source}
        yield line, size, value
        waiting = None
    if waiting:
        yield _alone(*waiting)


def _alone(line: int | None, action: Record) -> Item:
    return line, 0, Reject("a bulk action with no document", action)


def _is_action(value: Record) -> bool:
    return len(value) == 1 and any(isinstance(value.get(name), dict) for name in _ACTIONS)


def _is_hit(value: Any) -> bool:
    """A record with fields of its own beside `_source` is no hit: they would be lost."""
    return (
        isinstance(value, dict)
        and isinstance(value.get("_source"), dict)
        and all(key.startswith("_") or key in _HIT_KEYS for key in value)
    )


def _hits(response: Record) -> list[Record]:
    outer = response.get("hits")
    hits = outer.get("hits") if isinstance(outer, dict) else None
    return hits if isinstance(hits, list) and all(map(_is_hit, hits)) else []


def _document(hit: Record, fields: Fields) -> Record:
    """A hit's source. Its `_id` becomes the id, or is kept beside an id that differs."""
    source: Record = hit["_source"]
    own = first(source, fields.id)
    if hit.get("_id") is None or (own is not None and str(own) == str(hit["_id"])):
        return source
    return {fields.id if own is None and fields.id not in source else "_id": hit["_id"], **source}

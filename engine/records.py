"""Finding a record's title, text and language, wherever the config says they are."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord

Record = dict[str, Any]

MAX_CHARACTERS = 20_000_000


class Passage(NamedTuple):
    """One string of a record. `field` is its dotted path, with list positions as numbers."""

    field: str
    text: str
    is_title: bool


def passages(record: Record, fields: Fields) -> list[Passage]:
    """The title and text of a record, title first. Raises BadRecord if they cannot be read."""
    if not isinstance(record, Mapping):
        raise BadRecord(f"a record must be an object, not {type(record).__name__}")
    found: list[Passage] = []
    present = False
    size = 0
    for position, path in enumerate((fields.title, *fields.text)):
        for field, value in find(record, path):
            present = True
            if isinstance(value, str):
                found.append(Passage(field, value, position == 0))
                size += len(value)
            elif isinstance(value, Mapping):
                raise BadRecord(f"the field {field!r} holds an object, not text")
    if not present:
        raise BadRecord(f"the record has no {' or '.join(map(repr, fields.text))} field")
    if size > MAX_CHARACTERS:
        raise BadRecord(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters")
    return found


def find(value: Any, path: str, at: str = "") -> Iterator[tuple[str, Any]]:
    """Each (exact path, value) that a dotted path reaches. Lists are walked item by item."""
    if isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from find(item, path, f"{at}{index}.")
    elif not path:
        yield at[:-1], value
    elif isinstance(value, Mapping):
        key, _, rest = (path, "", "") if path in value else path.partition(".")
        if key in value:
            yield from find(value[key], rest, f"{at}{key}.")


def first(record: Record, path: str) -> Any:
    """The first value at a dotted path, or None."""
    return next((value for _, value in find(record, path)), None)

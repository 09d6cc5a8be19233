"""Finding a record's title, text and language, wherever the config says they are."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.engine.markup import read_page

Record = dict[str, Any]

MAX_CHARACTERS = 20_000_000
_MAPPINGS = (dict, Mapping)  # the check for a dict is much the faster


class Passage(NamedTuple):
    """One string of a record. `field` is its dotted path, with list positions as numbers."""

    field: str
    text: str
    is_title: bool


def passages(record: Record, fields: Fields) -> list[Passage]:
    """The title and text of a record, title first. Raises BadRecord if they cannot be read.

    The passage for an HTML field is its plain text, which `plain_texts` gives for the output.
    """
    if not isinstance(record, _MAPPINGS):
        raise BadRecord(f"a record must be an object, not {type(record).__name__}")
    found: list[Passage] = []
    present = False
    size = 0
    for path in dict.fromkeys((fields.title, *fields.text, *fields.html)):
        plain = record.get(path)
        for field, value in [(path, plain)] if type(plain) is str else find(record, path):
            present = True
            if isinstance(value, str):
                size += len(value)
                if size > MAX_CHARACTERS:
                    raise BadRecord(
                        f"the text is longer than the limit of {MAX_CHARACTERS:,} characters"
                    )
                if path in fields.html:
                    field = f"{fields.extracted_text}.{field.replace('.', '_')}"
                    value = read_page(value).text
                found.append(Passage(field, value, path == fields.title))
            elif isinstance(value, Mapping | bytes):
                kind = "bytes" if isinstance(value, bytes) else "an object"
                raise BadRecord(f"the field {field!r} holds {kind}, not text")
    if not present and not has_text(record, fields):
        raise BadRecord(f"the record has no {' or '.join(map(repr, fields.text))} field")
    return found


def plain_texts(found: list[Passage], fields: Fields) -> Record:
    """What an output record gains so that offsets into its HTML fields' text point somewhere."""
    if not fields.html:
        return {}
    prefix = f"{fields.extracted_text}."
    texts = {name.removeprefix(prefix): text for name, text, _ in found if name.startswith(prefix)}
    return {fields.extracted_text: texts}


def has_text(record: Record, fields: Fields) -> bool:
    """Whether a record has a text field at all, be it null or an empty list."""
    return any(
        record.get(path) == [] or next(find(record, path), None)
        for path in (*fields.text, *fields.html)
    )


def find(value: Any, path: str, at: str = "") -> Iterator[tuple[str, Any]]:
    """Each (exact path, value) that a dotted path reaches.

    Lists are walked item by item, unless the path goes on with a position. A key in another
    letter case serves where there is no exact one.
    """
    if isinstance(value, list | tuple):
        position, _, rest = path.partition(".")
        for index, item in enumerate(value):
            if not position.isdecimal():
                yield from find(item, path, f"{at}{index}.")
            elif position == str(index):
                yield from find(item, rest, f"{at}{index}.")
    elif not path:
        yield at[:-1], value
    elif isinstance(value, _MAPPINGS):
        head, _, rest = path.partition(".")
        if (key := _key(value, path)) is not None:
            yield from find(value[key], "", f"{at}{key}.")
        elif rest and (key := _key(value, head)) is not None:
            yield from find(value[key], rest, f"{at}{key}.")


def first(record: Mapping[str, Any], path: str) -> Any:
    """The first value at a dotted path, or None."""
    if "." not in path and not isinstance(
        plain := record.get(_key(record, path) or path), list | tuple
    ):
        return plain
    return next((value for _, value in find(record, path)), None)


def field_names(value: Any, at: str = "") -> Iterator[str]:
    """The dotted path of each value in a record."""
    if isinstance(value, Mapping) and value:
        for key, item in value.items():
            yield from field_names(item, f"{at}{key}.")
    elif isinstance(value, list) and value:
        yield from field_names(value[0], at)
    else:
        yield at[:-1]


def _key(table: Mapping[Any, Any], name: str) -> str | None:
    if name in table:
        return name
    name = name.lower()
    for key in table:
        if isinstance(key, str) and key.lower() == name:
            return key
    return None

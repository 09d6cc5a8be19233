"""An annotated record, as the report reads it."""

from typing import NamedTuple

import msgspec

from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.engine.records import Record, first, passages


class Spot(msgspec.Struct):
    field: str
    start: int
    end: int


class Extracted(Spot):
    text: str
    lemma: str
    score: float
    occurrences: list[Spot] = []


class Document(NamedTuple):
    record: Record
    fields: Fields
    lang: str
    keywords: list[Extracted]

    def texts(self) -> dict[str, str]:
        """The text by field. Keywords name their fields, so the run's options are not needed."""
        try:
            texts = {field: text for field, text, _ in passages(self.record, self.fields)}
        except BadRecord:
            texts = {}
        for spot in (spot for each in self.keywords for spot in (each, *each.occurrences)):
            if spot.field not in texts and isinstance(text := first(self.record, spot.field), str):
                texts[spot.field] = text
        return texts


def as_document(record: Record, fields: Fields) -> Document | None:
    """None for a record that keybeam did not annotate."""
    try:
        keywords = msgspec.convert(record.get(fields.extracted_keywords), list[Extracted])
    except msgspec.ValidationError:
        return None
    return Document(record, fields, str(record.get(fields.extracted_lang) or "und"), keywords)

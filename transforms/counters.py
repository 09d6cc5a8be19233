"""Beam counters, in the namespace `keybeam`."""

import re
from collections import Counter
from collections.abc import Iterable

from apache_beam.metrics import Metrics

from keybeam.engine.config import Fields
from keybeam.engine.records import Record

_LANGUAGE = re.compile(r"[a-z]{2,3}(?![a-z])")


def count(name: str, amount: int) -> None:
    if amount:
        Metrics.counter("keybeam", name).inc(amount)


def languages(records: Iterable[Record], fields: Fields) -> Counter[str]:
    """Annotated records by language. A record's own code can be anything, so odd ones are `und`."""
    counts: Counter[str] = Counter()
    for code, amount in Counter(str(each[fields.extracted_lang]) for each in records).items():
        language = _LANGUAGE.match(code.lower())
        counts[language[0] if language else "und"] += amount
    return counts

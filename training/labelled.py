"""Records, as users have them, sorted by language into examples and unlabelled text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.config import Config
from keybeam.engine.errors import BadRecord
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.parse import sort_by_language
from keybeam.engine.records import Passage, Record, find
from keybeam.training.matching import present

_SEPARATORS = re.compile(r"[|\t\n]")
_LIST_SYNTAX = " \r[]\"'"  # of a list that was saved in a cell as JSON or as Python prints it


@dataclass(frozen=True)
class Example:
    passages: list[Passage]
    keywords: list[str]  # as they were given
    gold: set[str]  # the normal forms of those that occur in the text; never empty


@dataclass
class Collection:
    """One language's documents."""

    examples: list[Example] = field(default_factory=list)
    unlabelled: list[list[Passage]] = field(default_factory=list)


@dataclass
class Reading:
    languages: dict[str, Collection] = field(default_factory=lambda: defaultdict(Collection))
    rejected: list[Reject] = field(default_factory=list)
    # How many records cannot serve as examples, for each reason.
    unusable: Counter[str] = field(default_factory=Counter)


def read_labelled(batches: Iterable[Batch], config: Config) -> Reading:
    reading = Reading()
    for whole in batches:
        batch, texts = sort_by_language(whole, config)
        reading.rejected += batch.rejected
        for lang, documents in texts.items():
            for position, passages in sorted(documents.items()):
                record = batch.records[position]
                try:
                    _add(reading, record, passages, lang, config.fields.keywords)
                except BadRecord as error:
                    reading.rejected.append(Reject(str(error), record, batch.origins[position]))
    reading.languages = dict(sorted(reading.languages.items()))
    return reading


def _add(reading: Reading, record: Record, passages: list[Passage], lang: str, path: str) -> None:
    if not any(passage.text.strip() for passage in passages):
        reading.unusable["with no text"] += 1
    elif lang not in LANGUAGES:
        reading.unusable["in another language"] += 1
    else:
        keywords = keywords_of(record, path, passages, lang)
        if gold := keywords and present(keywords, passages, lang):
            reading.languages[lang].examples.append(Example(passages, keywords, gold))
        else:
            reading.languages[lang].unlabelled.append(passages)
            unlabelled = f"with no {path!r} (--keywords-field names another field)"
            reading.unusable["whose keywords are not in the text" if keywords else unlabelled] += 1


def keywords_of(record: Record, path: str, passages: Sequence[Passage], lang: str) -> list[str]:
    """A list's items as they are, or the phrases of one string."""
    keywords = []
    for name, value in find(record, path):
        if isinstance(value, dict | bytes):
            raise BadRecord(
                f"the field {name!r} is not text; point --keywords-field at the phrases themselves"
            )
        if value is not None:
            is_item = any(map(str.isdecimal, name.split(".")))
            keywords += [str(value)] if is_item else _split(str(value), passages, lang)
    return [keyword for keyword in keywords if keyword.strip()]


def _split(listed: str, passages: Sequence[Passage], lang: str) -> list[str]:
    phrases = listed.split(";") if ";" in listed else _SEPARATORS.split(listed)
    # A comma separates too, unless it is part of a phrase in the text, like "Washington, D.C."
    if len(phrases) == 1 and "," in listed and not present(phrases, passages, lang):
        phrases = listed.split(",")
    return [" ".join(phrase.split()).strip(_LIST_SYNTAX) for phrase in phrases]

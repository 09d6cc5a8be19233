"""A sampled document, cut down to what the page shows."""

from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from keybeam.engine.records import first
from keybeam.pipeline.report.agreement import judge
from keybeam.pipeline.report.document import Document, Extracted, Spot

_HEAD = 1_500  # characters shown from the start of a field; after that, only around keywords
_CONTEXT = 60
_MOST_FIELDS, _MOST_KEYWORDS, _MOST_SPOTS = 20, 50, 100
_LONGEST_NAME = 200


class Piece(NamedTuple):
    text: str
    lemmas: list[str]  # of the keywords that cover it, shortest first


class Chip(NamedTuple):
    lemma: str
    score: float
    hit: bool


class Card(NamedTuple):
    name: str
    lang: str
    title: list[Piece]
    paragraphs: list[list[Piece]]
    chips: list[Chip]
    missed: list[str]
    absent: list[str]


def short(value: object) -> str:
    text = str(value)
    return text if len(text) <= _LONGEST_NAME else text[:_LONGEST_NAME] + "…"


def to_card(document: Document, wanted: frozenset[str]) -> Card:
    """Of a long list of keywords it shows the best, and those with a `wanted` lemma."""
    verdict = judge(document)
    hits = verdict.hits if verdict else [False] * len(document.keywords)
    shown = [
        (each, hit)
        for rank, (each, hit) in enumerate(zip(document.keywords, hits, strict=True))
        if rank < _MOST_KEYWORDS or short(each.lemma) in wanted
    ]
    spots: list[tuple[Extracted, Spot]] = [(each, each) for each, _ in shown]
    spots += islice(((each, spot) for each, _ in shown for spot in each.occurrences), _MOST_SPOTS)
    pieces = {}
    for number, (field, text) in enumerate(document.texts().items()):
        spans = {(at.start, at.end, short(each.lemma)) for each, at in spots if at.field == field}
        if spans or number < _MOST_FIELDS:
            pieces[field.lower()] = list(_pieces(text, spans, _HEAD * (number < _MOST_FIELDS)))
    name = first(document.record, document.fields.id)
    return Card(
        name="" if name is None else short(name),
        lang=short(document.lang),
        title=pieces.pop(document.fields.title.lower(), []),
        paragraphs=[paragraph for paragraph in pieces.values() if paragraph],
        chips=[Chip(short(each.lemma), each.score, hit) for each, hit in shown],
        missed=[short(each) for each in verdict.missed[:_MOST_KEYWORDS]] if verdict else [],
        absent=[short(each) for each in verdict.absent[:_MOST_KEYWORDS]] if verdict else [],
    )


def _pieces(text: str, spans: set[tuple[int, int, str]], head: int) -> Iterator[Piece]:
    """The text, cut wherever a keyword starts or ends, with long unmarked stretches left out."""
    marks = sorted(
        (span for span in spans if 0 <= span[0] < span[1] <= len(text)),
        key=lambda span: (span[1] - span[0], span),
    )
    for start, end in pairwise(sorted({0, len(text), *(at for mark in marks for at in mark[:2])})):
        lemmas = [lemma for begins, ends, lemma in marks if begins <= start and end <= ends]
        cut, resume = max(head, start + _CONTEXT), end - _CONTEXT * (end < len(text))
        if resume - cut > _CONTEXT:
            before, after = text[start:cut].rsplit(" ", 1)[0], text[resume:end].split(" ", 1)[-1]
            yield Piece(f"{before} […] {after}", lemmas)
        else:
            yield Piece(text[start:end], lemmas)

"""Keywords as `keybeam extract` shows them. rich is loaded only for a terminal."""

import sys
from collections.abc import Iterator
from typing import Any

from keybeam.engine.batch import Origin
from keybeam.engine.config import Fields
from keybeam.engine.records import Record, first, passages
from keybeam.pipeline.messages import printable


class Display:
    """Annotated records on standard output: styled on a terminal, plain lines in a pipe."""

    def __init__(self, fields: Fields, highlight: bool) -> None:
        self._fields = fields
        self._highlight = highlight
        self._console: Any = None
        if sys.stdout.isatty():
            from rich.console import Console

            # A document's text must not be read as rich's markup.
            self._console = Console(markup=False, emoji=False, highlight=False)

    def show(self, record: Record, origin: Origin) -> None:
        given = first(record, self._fields.id)
        name = _cell(origin.place() if given in (None, "") else given)
        keywords = record[self._fields.extracted_keywords]
        if self._console:
            lang = _cell(record[self._fields.extracted_lang])
            self._console.print(
                f"{'standard input' if name == '-' else name} ({lang})", style="bold"
            )
        if self._highlight:
            self._marked(record, keywords)
        elif self._console:
            self._table(keywords)
        else:
            for each in keywords:
                cells = (name, f"{each['score']:.3f}", _cell(each["text"]), _cell(each["lemma"]))
                _write("\t".join(cells))

    def _table(self, keywords: list[Record]) -> None:
        from rich import box
        from rich.table import Column, Table

        table = Table(
            Column("keyword", overflow="fold"),
            Column("lemma", overflow="fold"),
            Column("score", justify="right"),
            Column("count", justify="right"),
            box=box.SIMPLE_HEAD,
            show_edge=False,
        )
        for each in keywords:
            score = f"{each['score']:.2f}"
            table.add_row(_cell(each["text"]), _cell(each["lemma"]), score, str(each["count"]))
        self._console.print(table if keywords else "no keywords", end="\n")
        self._console.print()

    def _marked(self, record: Record, keywords: list[Record]) -> None:
        spots = [spot for each in keywords for spot in each.get("occurrences") or [each]]
        for field, text, _ in passages(record, self._fields):
            spans = [(spot["start"], spot["end"]) for spot in spots if spot["field"] == field]
            pieces = list(_pieces(printable(text).rstrip(), spans))
            if self._console:
                from rich.text import Text

                styled = [(piece, "reverse" if marked else "") for piece, marked in pieces]
                self._console.print(Text.assemble(*styled, "\n"))
            else:
                _write(
                    "".join(f"[[{piece}]]" if marked else piece for piece, marked in pieces) + "\n"
                )


def _pieces(text: str, spans: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is marked. Spans that overlap are joined."""
    joined: list[list[int]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1][1] = max(end, joined[-1][1])
        else:
            joined.append([start, end])
    at = 0
    for start, end in joined:
        yield text[at:start], False
        yield text[start:end], True
        at = end
    yield text[at:], False


def _cell(value: object) -> str:
    return " ".join(printable(str(value)).split())


def _write(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode())

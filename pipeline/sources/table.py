"""CSV and TSV, as spreadsheets save them."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import IO

from keybeam.engine.batch import Reject
from keybeam.engine.config import Fields
from keybeam.pipeline.codec import MAX_RECORD_BYTES
from keybeam.pipeline.sources.header import LINES_ABOVE_HEADER, Header, find_header
from keybeam.pipeline.sources.source import Item, Source, too_large, undecodable


def read(source: Source, fields: Fields) -> Iterator[Item]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    lines = _Lines(source.text(newline=""))
    texts = {name.casefold() for name in (*fields.text, *fields.html)}
    others = {name.casefold() for name in (fields.id, fields.title, fields.lang, fields.keywords)}
    header = find_header(lines.peek(LINES_ABOVE_HEADER), texts, others)
    if header is None:
        return
    deque(islice(lines, header.line), maxlen=0)
    names = header.column_names()
    unnamed = [name for name, cell in zip(names, header.cells, strict=True) if not cell.strip()]
    # Spreadsheets may leave out a row's last, empty cells, but a row without its text is broken.
    needed = max((n for n, name in enumerate(names, 1) if name.casefold() in texts), default=1)
    for line, raw, cells in _rows(lines, header):
        if isinstance(cells, Reject):
            yield line, len(raw), cells
        elif not any(map(str.strip, cells)):
            continue
        elif len(cells) < needed or any(map(str.strip, cells[len(names) :])):
            reason = f"the header has {len(names)} cells, but the row has {len(cells)}"
            yield line, len(raw), Reject(reason, raw)
        else:
            record = dict(zip(names, cells, strict=False))
            for name in unnamed:
                if not record.get(name):
                    record.pop(name, None)
            yield line, len(raw), undecodable(raw) or record


def _rows(lines: "_Lines", header: Header) -> Iterator[tuple[int, str, list[str] | Reject]]:
    """Each row's first line, its text and its cells."""
    spaced = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=spaced, strict=True)
    while True:
        line = lines.start_row()
        cells: list[str] | Reject
        try:
            cells = next(reader)
            if len(lines.row) > 1 and _are_rows(lines.row, header):
                raise csv.Error("two stray quotes have paired up")
        except StopIteration:
            return
        except csv.Error:
            if sum(map(len, lines.row)) >= MAX_RECORD_BYTES:
                yield line, "", too_large(lines.skip_row())
                continue
            # A stray quote swallows the rows after it: they get another chance.
            lines.keep_only_first()
            cells = lines.row[0].rstrip("\r\n").split(header.separator)
            # Many TSV files do not quote at all, and a cell may well start with a quotation.
            if header.separator != "\t" or len(cells) != len(header.cells):
                reason = "a quote is not closed, or not doubled inside a quoted cell"
                cells = Reject(reason, lines.row[0].rstrip("\r\n"))
        raw = "".join(lines.row).rstrip("\r\n")
        yield line, raw, too_large(raw) if len(raw) >= MAX_RECORD_BYTES else cells


def _are_rows(lines: list[str], header: Header) -> bool:
    """Whether each line has a whole row's tabs. The lines of one quoted cell hardly would."""
    tabs = len(header.cells) - 1
    return header.separator == "\t" and tabs > 0 and all(line.count("\t") == tabs for line in lines)


class _Lines:
    """A file's lines for `csv.reader`, which remembers those of the row being read."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._ahead: deque[str] = deque()
        self._rows_end = 0
        self.row: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not (line := self._ahead.popleft() if self._ahead else self._read()):
            raise StopIteration
        self.row.append(line)
        return line

    def peek(self, count: int) -> list[str]:
        size = 0
        while len(self._ahead) < count and size < 1_000_000 and (line := self._read()):
            self._ahead.append(line)
            size += len(line)
        return list(self._ahead)

    def start_row(self) -> int:
        """Forget the last row, and return the number of the line that comes next."""
        self._rows_end += len(self.row)
        self.row.clear()
        return self._rows_end + 1

    def keep_only_first(self) -> None:
        self._ahead.extendleft(reversed(self.row[1:]))
        del self.row[1:]

    def skip_row(self) -> str:
        """Pass over the rest of a row without holding it, and return its first line."""
        first, quotes = self.row[0], sum(line.count('"') for line in self.row)
        while quotes % 2:
            self.start_row()
            if not (line := next(self, "")):
                raise EOFError("a quote is never closed")
            quotes += line.count('"')
        return first

    def _read(self) -> str:
        """The next line. One past the limit is cut short, but keeps its quotes in balance."""
        line = rest = self._text.readline(MAX_RECORD_BYTES)
        quotes = 0
        while len(line) == MAX_RECORD_BYTES and rest and not rest.endswith(("\n", "\r")):
            rest = self._text.readline(1_000_000)
            quotes += rest.count('"')
        return line + '"' * (quotes % 2)

"""Finding a table's header and its separator, below whatever title it was saved with."""

import csv
from collections import Counter
from itertools import islice
from typing import NamedTuple

LINES_ABOVE_HEADER = 50

_SEPARATORS = "\t,;|"  # a table with one column gets the first, which prose is least likely to hold
_LONGEST_LINE = 100_000  # as much of one as is looked at
_LONGEST_NAME = 60
_ROWS_COMPARED = 5


class Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]

    def column_names(self) -> list[str]:
        names: dict[str, None] = {}
        for number, cell in enumerate(self.cells, 1):
            name = _name(cell) or "column"
            while name in names or name == "column" != _name(cell):
                name = f"{name}_{number}"
            names[name] = None
        return list(names)

    @property
    def given(self) -> list[str]:
        return [name for cell in self.cells if (name := _name(cell).casefold())]

    @property
    def looks_like_names(self) -> bool:
        names = self.given
        return len(names) > 1 and not any(n.isdigit() or len(n) > _LONGEST_NAME for n in names)


def find_header(lines: list[str], texts: set[str], others: set[str]) -> Header | None:
    """The line that names most of the wanted fields. Failing that, the first of a regular table."""
    lines = [line[:_LONGEST_LINE] for line in lines]
    candidates = [
        Header(number, separator, next(csv.reader([line], delimiter=separator)))
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
    ]
    shapes = Counter((each.separator, len(each.cells)) for each in candidates)
    best, best_rank = None, (0, False, 0, 0)
    for each in candidates:
        names = each.given
        wanted = 2 * len(texts.intersection(names)) + len(others.intersection(names))
        regularity = shapes[each.separator, len(each.cells)] if len(names) > 1 else 0
        rank = (wanted, len(names) > 1, regularity, len(names))
        if rank > best_rank and not (best and _is_row(each, best, lines, texts | others)):
            best, best_rank = each, rank
    return best


def _is_row(line: Header, above: Header, lines: list[str], wanted: set[str]) -> bool:
    """Whether a line is data under `above`: a cell that happens to say "text" makes no header."""
    if line.line == above.line:
        return False
    fits = len(above.given) > 1 and len(line.given) <= len(above.given)
    if fits and not line.looks_like_names:
        return True
    if len(wanted.intersection(line.given)) > max(1, len(wanted.intersection(above.given))):
        return False
    if fits and above.looks_like_names and line.separator == above.separator:
        return True
    following = csv.reader(lines[line.line :], delimiter=line.separator)
    widths = [len(row) for row in islice(filter(any, following), _ROWS_COMPARED)]
    return 2 * widths.count(len(line.cells)) < max(1, len(widths))


def _name(cell: str) -> str:
    return cell.strip().strip('"')

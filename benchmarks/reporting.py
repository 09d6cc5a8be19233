"""What the benchmarks' command lines share: their help, and their tables."""

from argparse import ArgumentParser, RawTextHelpFormatter
from collections.abc import Iterable, Iterator, Sequence

Rows = Iterator[list[object]]


def new_parser(description: str | None) -> ArgumentParser:
    return ArgumentParser(description=description, formatter_class=RawTextHelpFormatter)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print(f"\n{title}\n", flush=True)
    for part in ([header, ["---", *["---:"] * (len(header) - 1)]], rows):
        for row in part:
            print("|", " | ".join(map(str, row)), "|", flush=True)

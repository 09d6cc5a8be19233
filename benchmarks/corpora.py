"""Reading the public corpora, and printing results."""

import gzip
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def read(folder: Path, pattern: str) -> list[Record]:
    """The records of the files that match, such as "inspec-*"."""
    paths = sorted(folder.glob(f"{pattern}.jsonl.gz"))
    if not paths:
        raise SystemExit(f"no {pattern}.jsonl.gz in {folder}")
    return [
        json.loads(line)
        for path in paths
        for line in gzip.decompress(path.read_bytes()).splitlines()
    ]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, each row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)

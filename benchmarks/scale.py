"""`keybeam run` at scale: its rate from each format, its memory, and what a second worker adds.

    python -m benchmarks.scale CORPORA [--megabytes 200] [--small 50] [--large 500]

CORPORA is a folder of `*.jsonl.gz` files whose records have `title` and `text`. The dumps repeat
them as often as needed, and `Extractor.annotate` gets the very same text. Rates of `keybeam run`
are wall time, start-up included. Use an idle machine with two cores or more.
"""

import csv
import gzip
import html
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import Record, documents, words_in
from benchmarks.processes import KEYBEAM, in_fresh_process
from benchmarks.reporting import new_parser, print_table

PAGE = (
    "<!doctype html><html><head><title>{title}</title><style>p {{ margin: 0 }}</style></head><body>"
    '<nav><a href="/">Home</a></nav><main>{paragraphs}</main><script>track()</script></body></html>'
)


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float  # of its largest process


def read(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def write_dump(corpora: Path, megabytes: float, path: Path) -> int:
    """Write JSON Lines of this size, and return how many words it holds."""
    records = documents(corpora, "*")
    random.Random(0).shuffle(records)
    words = 0
    with path.open("wb") as file:
        for number, record in enumerate(cycle(records)):
            if file.tell() >= megabytes * 1e6:
                break
            line = json.dumps(record | {"id": str(number)}, ensure_ascii=False)
            file.write(line.encode() + b"\n")
            words += words_in([record])
    return words


def as_csv(dump: Path) -> Path:
    with (path := dump.with_suffix(".csv")).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "title", "text"])
        writer.writeheader()
        writer.writerows(read(dump))
    return path


def as_parquet(dump: Path) -> Path:
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(list(read(dump))), path := dump.with_suffix(".parquet"))
    return path


def as_gzip(dump: Path) -> Path:
    (path := dump.with_suffix(".jsonl.gz")).write_bytes(gzip.compress(dump.read_bytes(), 6))
    return path


def as_html(dump: Path) -> Path:
    (folder := dump.with_suffix("")).mkdir()
    for record in read(dump):
        paragraphs = "".join(f"<p>{html.escape(each)}</p>" for each in record["text"].split("\n\n"))
        page = PAGE.format(title=html.escape(record["title"]), paragraphs=paragraphs)
        (folder / f"{record['id']}.html").write_text(page, encoding="utf-8")
    return folder


def time_annotate(dump: Path) -> float:
    """Seconds in `Extractor.annotate` alone, once the models have loaded."""
    from keybeam.engine import Extractor

    extractor = Extractor.load()
    for text in ("The heat pump is warming up.", "Värmepumpen håller på att bli varm."):
        extractor.extract(text)
    records, seconds = read(dump), 0.0
    while chunk := list(islice(records, 5_000)):
        started = time.perf_counter()
        for _ in extractor.annotate(chunk):
            pass
        seconds += time.perf_counter() - started
    return seconds


def run(source: Path, workers: int) -> Run:
    """A child's peak starts from this process's size, so the dumps are made in others."""
    with tempfile.TemporaryDirectory(dir=source.parent) as output:
        started = time.perf_counter()
        job = subprocess.Popen([KEYBEAM, "run", "-i", source, "-o", output, f"--workers={workers}"])
        _, status, usage = os.wait4(job.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"keybeam run failed on {source.name}")
    return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def rates(corpora: Path, folder: Path, megabytes: float) -> None:
    words = in_fresh_process(write_dump, corpora, megabytes, dump := folder / "dump.jsonl")
    engine = in_fresh_process(time_annotate, dump)
    lines = run(dump, 1)
    runs = {"JSON Lines": lines, "JSON Lines, two workers": run(dump, 2)}
    forms = {"CSV": as_csv, "Parquet": as_parquet, "gzip": as_gzip, "HTML files": as_html}
    runs |= {name: run(in_fresh_process(convert, dump), 1) for name, convert in forms.items()}
    rows = [["`Extractor.annotate`", f"{engine:.1f}", f"{words / engine:,.0f}", "", "", ""]]
    for name, (seconds, peak) in runs.items():
        shares = f"{engine / seconds:.0%}", f"{lines.seconds / seconds:.0%}"
        rows.append([name, f"{seconds:.1f}", f"{words / seconds:,.0f}", *shares, f"{peak:.0f}"])
    header = ["from", "seconds", "words/s", "of annotate", "of JSON Lines", "peak MB"]
    print_table(f"{megabytes:g} MB", header, rows)


def memory(corpora: Path, folder: Path, sizes: list[float]) -> None:
    peaks = []
    for megabytes in sizes:
        in_fresh_process(write_dump, corpora, megabytes, dump := folder / "sized.jsonl")
        peaks.append(run(dump, 1).peak_megabytes)
    rows = ([f"{size:g}", f"{peak:.0f}"] for size, peak in zip(sizes, peaks, strict=True))
    print_table("Memory", ["dump, MB", "peak MB"], rows)


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--megabytes", type=float, default=200, help="the dump for rates")
    parser.add_argument("--small", type=float, default=50, help="the first dump for memory")
    parser.add_argument("--large", type=float, default=500, help="the second dump for memory")
    parser.add_argument("--only", choices=["rates", "memory"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="keybeam-scale-") as name:
        folder = Path(name)
        # An untimed run first, so that no timed one compiles the engine's kernels.
        in_fresh_process(write_dump, given.corpora, 0.5, folder / "first.jsonl")
        run(folder / "first.jsonl", 1)
        if given.only != "memory":
            rates(given.corpora, folder, given.megabytes)
        if given.only != "rates":
            memory(given.corpora, folder, [given.small, given.large])


if __name__ == "__main__":
    main()

"""How the time of each command grows, from Inspec's size to ten times that.

    python -m benchmarks.commands CORPORA

Wall time, start-up included. The larger input is ten copies of the smaller.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import read
from benchmarks.processes import KEYBEAM
from benchmarks.reporting import Rows, print_table

COMMANDS = (
    "train --output model",
    "train --output model --from-scratch",
    "adapt --output model",
    "evaluate",
    "run --output annotated --overwrite",
)
COPIES = (1, 10)


def rows(corpora: Path, folder: Path) -> Rows:
    def seconds(command: str, copies: int) -> str:
        started = time.perf_counter()
        arguments = [KEYBEAM, *command.split(), "--input", f"{copies}.jsonl"]
        subprocess.run(arguments, cwd=folder, capture_output=True, check=True)
        return f"{time.perf_counter() - started:.1f}"

    records = [*read(corpora, "inspec-train"), *read(corpora, "inspec-dev")]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    for copies in COPIES:
        (folder / f"{copies}.jsonl").write_text(lines * copies)
    for command in COMMANDS:
        yield [f"`keybeam {command}`", *(seconds(command, copies) for copies in COPIES)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["seconds", "1,500 abstracts", "15,000"]
        print_table("Commands", header, rows(Path(sys.argv[1]), Path(scratch)))

"""How the time of each command grows, from Inspec's size to ten times that.

    python -m benchmarks.commands CORPORA

Wall time, start-up included. The larger input is ten copies of the smaller.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import print_table, read

# Each with the numbers of copies that it is given.
COMMANDS = {
    "train --output model": (1, 10),
    "train --output model --from-scratch": (1,),
    "adapt --output model": (1, 10),
    "evaluate": (1, 10),
    "run --output annotated --overwrite": (1, 10),
}


def rows(corpora: Path, folder: Path) -> Iterator[list[str]]:
    records = [*read(corpora, "inspec-train"), *read(corpora, "inspec-dev")]
    for copies in (1, 10):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        (folder / f"{copies}.jsonl").write_text(lines * copies)
    program = Path(sys.executable).with_name("keybeam")
    for command, sizes in COMMANDS.items():
        seconds = ["-", "-"]
        for column, copies in enumerate(sizes):
            started = time.perf_counter()
            arguments = [program, *command.split(), "--input", f"{copies}.jsonl"]
            subprocess.run(arguments, cwd=folder, capture_output=True, check=True)
            seconds[column] = f"{time.perf_counter() - started:.1f}"
        yield [f"`keybeam {command}`", *seconds]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["seconds", "1,500 abstracts", "15,000"]
        print_table("Commands", header, rows(Path(sys.argv[1]), Path(scratch)))

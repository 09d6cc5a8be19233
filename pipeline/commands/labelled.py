"""What `train` and `evaluate` share: reading labelled input, and showing scores."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

from typer import Option

from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.messages import note, one_line
from keybeam.pipeline.sources.files import read_batches
from keybeam.pipeline.sources.source import refuse_damage

if TYPE_CHECKING:
    from keybeam.training.labelled import Collection

Seed = Annotated[
    int | None, Option(min=0, metavar="N", help="For splits and training. Default: 0.")
]
FromScratch = Annotated[
    bool,
    Option("--from-scratch", help="Do not start from the shipped model's or --model's weights."),
]

_REJECTS_SHOWN = 10
_COLUMNS = ("documents", "assigned", "correct", "P", "R", "F", "F@5", "F@10", "F@gold")


def read_collections(inputs: list[str], config: Config) -> "dict[str, Collection]":
    """Each language's documents. Standard error is told of the records that are no examples."""
    from keybeam.training.labelled import read_labelled

    reading = read_labelled(read_batches(inputs, config.fields), config)
    refuse_damage(reading.rejected)
    for reject in reading.rejected[:_REJECTS_SHOWN]:
        note(f"{reject.origin.place()}: {reject.reason}")
    if reading.rejected:
        note(f"records that could not be read: {len(reading.rejected):,}")
    for reason, count in reading.unusable.items():
        note(f"records {reason}: {count:,}")
    if not reading.languages:
        raise KeybeamError("the input holds no document in English or Swedish")
    return reading.languages


def print_scores(rows: Mapping[str, Mapping[str, float]]) -> None:
    table = [["", *_COLUMNS, "candidate recall"]]
    for name, figures in rows.items():
        table.append(
            [one_line(name), *[f"{figures[c]:,}" for c in (*_COLUMNS, "candidate_recall")]]
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for name, *cells in table:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ", flush=True)

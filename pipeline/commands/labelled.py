"""What `train` and `evaluate` share: options, reading labelled input, and showing scores."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.commands.options import Command, count, flag
from keybeam.pipeline.messages import note, one_line
from keybeam.pipeline.sources.files import read_batches
from keybeam.pipeline.sources.source import refuse_damage

if TYPE_CHECKING:
    from keybeam.training.labelled import Collection

_REJECTS_SHOWN = 10
_COLUMNS = ("documents", "assigned", "correct", "P", "R", "F", "F@5", "F@10", "F@gold")


def with_training(command: Command) -> Command:
    """`seed` and `from_scratch`."""
    seed = count("--seed", 0, "For splits and training. Default: 0.")
    anew = flag("--from-scratch", help="Do not start from the shipped or --model's weights.")
    return seed(anew(command))


def read_collections(inputs: Sequence[str], config: Config) -> "dict[str, Collection]":
    """Each language's documents. Standard error is told of the records that are no examples."""
    from keybeam.training.labelled import read_labelled

    reading = read_labelled(read_batches(inputs, config.fields), config)
    refuse_damage(reading.rejected)
    for reject in reading.rejected[:_REJECTS_SHOWN]:
        note(f"{reject.origin.place()}: {reject.reason}")
    if reading.rejected:
        note(f"records that could not be read: {len(reading.rejected):,}")
    for reason, number in reading.unusable.items():
        note(f"records {reason}: {number:,}")
    if not reading.languages and not reading.unusable:
        raise KeybeamError("the input holds no records that can be read")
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

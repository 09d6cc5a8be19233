"""`keybeam run`: the Beam job, batch or streaming."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Option

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.addresses import is_subscription
from keybeam.pipeline.commands.options import (
    BeamArguments,
    Runner,
    Shared,
    Workers,
    with_shared,
)
from keybeam.pipeline.jobs.job import Job
from keybeam.pipeline.messages import is_interrupt, note, one_line
from keybeam.pipeline.progress import progress_bar


class Format(StrEnum):
    JSONL = "jsonl"
    GZIP = "jsonl.gz"
    BZIP2 = "jsonl.bz2"
    ZSTD = "jsonl.zst"
    PARQUET = "parquet"


@with_shared(without=("keywords_field",))
def run(
    shared: Shared,
    inputs: Annotated[
        list[str],
        Option(
            "--input",
            "-i",
            metavar="IN",
            help="A file, folder, glob, URL or projects/P/subscriptions/S. Repeats.",
        ),
    ],
    output: Annotated[
        str,
        Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A folder, projects/P/topics/T or http(s)://HOST:PORT/INDEX.",
        ),
    ],
    rejected: Annotated[
        str | None,
        Option(metavar="OUT", help="A folder or a topic for bad records. Default: OUT/rejected."),
    ] = None,
    format: Annotated[Format, Option(help="How a batch job writes to a folder.")] = Format.JSONL,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an earlier run's files in the folder.")
    ] = False,
    resume: Annotated[bool, Option("--resume", help="Finish a run that was stopped.")] = False,
    max_rejected: Annotated[
        float, Option(min=0, max=100, metavar="PERCENT", help="Fail if more is rejected.")
    ] = Job.max_rejected,
    update: Annotated[
        bool, Option("--update", help="Add keywords to documents that the index already holds.")
    ] = False,
    workers: Workers = None,
    runner: Runner = Job.runner,
    part_megabytes: Annotated[
        float | None,
        Option(min=0.001, metavar="MB", help="Input for each output file. Default: 4 to 32."),
    ] = None,
    roll_megabytes: Annotated[
        float, Option(min=0.001, metavar="MB", help="Streaming: start a new file at this size.")
    ] = Job.roll_megabytes,
    roll_seconds: Annotated[
        float, Option(min=0.001, metavar="S", help="Streaming: start a new file at this age.")
    ] = Job.roll_seconds,
    beam_arguments: BeamArguments = None,
) -> None:
    """Annotate a dump, or a Pub/Sub subscription without end.

    Example: keybeam run --input 'dump/*.jsonl.gz' --output annotated
    """
    job = Job(
        inputs=tuple(inputs),
        output=output,
        config=shared.extractor().config,
        model=shared.model,
        rejected=rejected,
        runner=runner,
        workers=workers,
        overwrite=overwrite,
        beam_arguments=tuple(beam_arguments or ()),
        update=update,
        resume=resume,
        format=format.value,
        max_rejected=max_rejected,
        part_megabytes=part_megabytes,
        roll_megabytes=roll_megabytes,
        roll_seconds=roll_seconds,
    )
    if any(map(is_subscription, inputs)):
        from keybeam.pipeline.jobs.streaming import stream

        stream(job)
    else:
        _annotate(job)


def _annotate(job: Job) -> None:
    from keybeam.pipeline.jobs.batch import annotate

    try:
        with progress_bar() as progress:
            summary = annotate(job, progress)
    except BaseException as error:
        if is_interrupt(error):
            note("stopped; add --resume to go on from here")
        raise
    print(one_line(summary.line()), file=sys.stderr)
    if failure := summary.failure(job.max_rejected):
        raise KeybeamError(failure)

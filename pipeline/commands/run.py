"""`keybeam run`: the Beam job, batch or streaming."""

import sys
from typing import Any

import click

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.addresses import is_subscription
from keybeam.pipeline.commands.options import (
    Between,
    Decorator,
    Shared,
    flag,
    inputs_option,
    output_option,
    with_runner,
    with_shared,
)
from keybeam.pipeline.jobs.job import Job
from keybeam.pipeline.messages import is_interrupt, note, one_line
from keybeam.pipeline.progress import progress_bar

FORMATS = ("jsonl", "jsonl.gz", "jsonl.bz2", "jsonl.zst", "parquet")


def _amount(name: str, unit: str, default: float | None, help: str) -> Decorator:
    return click.option(name, type=Between(0.001), metavar=unit, default=default, help=help)


@click.command()
@inputs_option("A file, folder, glob, URL or projects/P/subscriptions/S.")
@output_option("A folder, projects/P/topics/T or http(s)://HOST:PORT/INDEX.", "OUT")
@click.option(
    "--rejected", metavar="OUT", help="A folder or a topic for bad records. Default: OUT/rejected."
)
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    default=Job.format,
    help="How a batch job writes to a folder.",
)
@flag("--overwrite", help="Replace an earlier run's files in the folder.")
@flag("--resume", help="Finish a run that was stopped.")
@click.option(
    "--max-rejected",
    type=Between(0, 100),
    default=Job.max_rejected,
    metavar="PERCENT",
    help="Fail if more is rejected.",
)
@flag("--update", help="Add keywords to documents that the index already holds.")
@with_runner
@_amount("--part-megabytes", "MB", None, "Input for each output file. Default: 4 to 32.")
@_amount("--roll-megabytes", "MB", Job.roll_megabytes, "Streaming: a new file at this size.")
@_amount("--roll-seconds", "S", Job.roll_seconds, "Streaming: a new file at this age.")
@with_shared(without=("keywords_field",))
def run(shared: Shared, **options: Any) -> None:
    """Annotate a dump, or a Pub/Sub subscription without end.

    \b
    Example: keybeam run --input 'dump/*.jsonl.gz' --output annotated
    """
    job = Job(config=shared.extractor().config, model=shared.model_path, **options)
    if any(map(is_subscription, job.inputs)):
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

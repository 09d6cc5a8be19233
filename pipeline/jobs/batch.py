"""The batch job: splits -> read -> the six stages -> write, as one chain on every runner."""

import hashlib
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import msgspec

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage
from keybeam.pipeline.addresses import is_folder
from keybeam.pipeline.jobs.job import Job, is_runner
from keybeam.pipeline.jobs.workers import run_splits
from keybeam.pipeline.messages import redact
from keybeam.pipeline.progress import Progress
from keybeam.pipeline.sinks.folder import Folder
from keybeam.pipeline.sinks.parts import Destination, Parts
from keybeam.pipeline.sinks.remote import remote_sink
from keybeam.pipeline.sinks.summary import Summary, Tally
from keybeam.pipeline.sources.files import check_fields
from keybeam.pipeline.sources.listing import list_inputs
from keybeam.pipeline.sources.source import File
from keybeam.pipeline.sources.splits import Split, plan


def annotate(job: Job, progress: Progress = lambda share: None) -> Summary:
    """Run the job to its end. Ask the summary whether it counts as a failure."""
    started = time.monotonic()
    outputs = [each for each in (job.output, job.rejected) if each and is_folder(each)]
    _check_options(job, outputs)
    files, skipped = list_inputs(job.inputs, outputs)
    check_fields(files, job.config.fields)
    splits = plan(files, round(job.part_megabytes * 1e6) if job.part_megabytes else None)
    run = _digest(job, splits, outputs)
    destination = _destination(job, files, run)
    ledger, folders = destination.ledger, destination.folders()

    with ExitStack() as locks:
        for folder in folders:
            locks.enter_context(storage.locked(folder.path))
        if not (job.resume and ledger.run() == run):
            # The stand-in folder is named after this very run, whose rejects come again.
            _start(folders, run, files, replace(job, overwrite=job.overwrite or not outputs))
        elif summary := ledger.summary():
            return summary

        finished = ledger.finished()
        run_splits(
            partial(chain, job=job, destination=destination),
            [split for split in splits if split.number not in finished],
            runner=job.runner,
            workers=job.workers,
            beam_arguments=job.beam_arguments,
            progress=progress,
        )
        summary = Summary(
            keybeam=version("keybeam"),
            **msgspec.structs.asdict(_total(ledger, splits)),
            skipped_files=skipped,
            output=redact(job.output),
            rejects=redact(job.rejected or storage.join(ledger.name, "rejected")),
            seconds=round(time.monotonic() - started, 1),
            run=run,
        )
        for folder in folders:
            only_rejects = folder.name != job.output
            folder.finish(msgspec.structs.replace(summary, only_rejects=only_rejects))
    if not outputs and not storage.walk(ledger.file("rejected")):
        storage.remove_folder(ledger.path)
    return summary


def chain(splits: Any, job: Job, destination: Destination) -> None:
    import apache_beam as beam

    from keybeam.pipeline.sinks.write_splits import WriteSplitsFn
    from keybeam.pipeline.sources.read_splits import ReadSplits
    from keybeam.transforms import AnnotateBatches

    _ = (
        splits
        | ReadSplits(job.config.fields)
        | AnnotateBatches(job.config, job.model)
        | "Write" >> beam.ParDo(WriteSplitsFn(destination, job.config.fields))
    )


def _check_options(job: Job, folders: list[str]) -> None:
    if job.workers and not is_runner(job.runner, "Direct"):
        raise KeybeamError(f"--workers is for local runs; give {job.runner} its own option instead")
    if job.format != Job.format and job.output not in folders:
        raise KeybeamError("--format is for a folder; a topic or an index always takes JSON")
    if job.beam_arguments or not is_runner(job.runner, "Direct"):
        from keybeam.pipeline.jobs.runners import new_pipeline

        new_pipeline(job.runner, job.beam_arguments)  # a typo must not cost the earlier output


def _destination(job: Job, files: list[File], run: str) -> Destination:
    """Where records, rejects and the notes on finished splits go."""
    sink = remote_sink(job.output, job.config, update=job.update)
    reject_sink = remote_sink(job.rejected, job.config) if job.rejected else None
    for each in filter(None, (sink, reject_sink)):
        each.check()
    own = Folder.at(job.rejected) if job.rejected and not reject_sink else None
    ledger = (own or _stand_in(job, run)) if sink else Folder.at(job.output)
    is_apart = own and own.path != ledger.file("rejected")
    rejects = Parts(own) if own and is_apart else Parts(ledger, "rejected/")
    schema = None
    if job.format == "parquet":
        from keybeam.pipeline.sinks.parquet import schema_for

        schema = schema_for(files, job.config)
    records = sink or Parts(ledger, "", job.format, schema)
    return Destination(records, reject_sink or rejects, ledger)


def _stand_in(job: Job, run: str) -> Folder:
    """The folder of a job that was given none. It stays only if it holds rejects."""
    name = f"keybeam-{run}"
    if is_runner(job.runner, "Direct"):
        return Folder.at(name)
    from keybeam.pipeline.jobs.runners import temp_location

    if shared := temp_location(job.beam_arguments):
        return Folder.at(storage.join(shared, name))
    raise KeybeamError("the workers need a folder that they all reach; give it as --rejected")


def _start(folders: list[Folder], run: str, files: list[File], job: Job) -> None:
    inputs = {file.path for file in files}
    for folder in folders:
        if job.resume and not job.overwrite and folder.run() not in (None, "", run):
            raise KeybeamError(
                f"the run in {folder.name} had other input or settings, so it cannot be resumed; "
                "give the same ones, or start afresh with --overwrite"
            )
        earlier = folder.summary()
        if earlier and not earlier.only_rejects and folder.name != job.output:
            raise KeybeamError(f"{folder.name} holds a run's records; choose another --rejected")
        # A run that was stopped as it began has finished nothing.
        folder.check_free(inputs, job.overwrite or (job.resume and folder.run() is not None))
    for folder in folders:
        folder.start(run)


def _digest(job: Job, splits: list[Split], folders: list[str]) -> str:
    """Stands for all that decides what the splits write."""
    model = job.model and hashlib.sha256(storage.read(job.model)).hexdigest()
    places = [
        storage.absolute(each) if each in folders else redact(each)
        for each in (job.output, job.rejected or "")
    ]
    # Where a window on a compressed file ends depends on Python's buffer sizes.
    code = (version("keybeam"), sys.version_info[:2])
    facts = [splits, job.config, model, job.format, job.update, places, code]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


def _total(ledger: Folder, splits: list[Split]) -> Tally:
    finished = ledger.finished()
    if missing := sum(split.number not in finished for split in splits):
        raise KeybeamError(
            f"{missing:,} of {len(splits):,} parts did not arrive in {ledger.name}; check that "
            "every worker reaches that folder, then run the same command with --resume"
        )
    total = Tally.sum(finished[split.number] for split in splits)
    if total.read != total.written + total.rejected:
        total.errors.append("the records written and rejected do not add up to those read")
    return total

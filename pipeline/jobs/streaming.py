"""The streaming job: a subscription, the six stages, the sinks, and then the acknowledgement."""

import math
from contextlib import closing, suppress
from typing import Any

import apache_beam as beam

from keybeam.engine.batch import Batch
from keybeam.engine.errors import KeybeamError, import_extra
from keybeam.engine.languages import LANGUAGES
from keybeam.pipeline import storage
from keybeam.pipeline.addresses import is_folder, is_index, is_topic
from keybeam.pipeline.in_process import InProcess
from keybeam.pipeline.jobs.job import Job, is_runner
from keybeam.pipeline.jobs.runners import new_pipeline, run_to_end
from keybeam.pipeline.jobs.status import Status, say
from keybeam.pipeline.jobs.supervisor import supervise
from keybeam.pipeline.sinks.deliver import DeliverFn
from keybeam.pipeline.sinks.folder import Folder
from keybeam.pipeline.sinks.remote import remote_sink
from keybeam.pipeline.sinks.rolling import RollingSink
from keybeam.pipeline.sinks.sink import Sink
from keybeam.transforms import AnnotateBatches
from keybeam.transforms.recipe import Recipe


def stream(job: Job) -> None:
    """Run here until SIGINT or SIGTERM, or hand the job to Dataflow."""
    _check_options(job)
    import_extra("google.pubsub_v1", "gcp")
    if is_runner(job.runner, "Dataflow"):
        pipeline = new_pipeline(job.runner, [*job.beam_arguments, "--streaming"])
        build_for_dataflow(pipeline, job)
        say(f"started the Dataflow job {pipeline.run().job_id()}; stop it by draining it there")
    else:
        _stream_here(job)


def build_for_dataflow(pipeline: Any, job: Job) -> None:
    from keybeam.pipeline.sources.leases import check_subscription
    from keybeam.pipeline.sources.subscription import ReadOnDataflow

    if is_folder(job.output) or not is_topic(job.rejected or ""):
        raise KeybeamError(
            "a Dataflow worker's disk does not last; "
            "give an index or a topic as --output, and a topic as --rejected"
        )
    check_subscription(job.inputs[0], (job.output, job.rejected))
    _annotate(pipeline | ReadOnDataflow(job.inputs[0], job.config.fields), job)


def _stream_here(job: Job) -> None:
    from keybeam.pipeline.sources.leases import Leases, check_subscription
    from keybeam.pipeline.sources.subscription import ReadLeased

    subscription, status = job.inputs[0], Status()
    pipeline = new_pipeline(job.runner, job.beam_arguments)
    check_subscription(subscription, (job.output, job.rejected))
    with closing(Leases(subscription)) as leases:
        delivered = _annotate(pipeline | ReadLeased(leases, job.config.fields), job)
        _ = delivered | "Acknowledge" >> beam.Map(
            _acknowledge, InProcess(leases), InProcess(status)
        )
        _warm_up(job)
        greeting = f"streaming {subscription} to {job.output}; rejects go to {_rejected(job)}"
        supervise(lambda: run_to_end(pipeline), leases, status, greeting)


def _annotate(batches: Any, job: Job) -> Any:
    output, rejects = _sink(job.output, job, job.update), _sink(_rejected(job), job, False)
    return (
        batches
        | AnnotateBatches(job.config, job.model)
        | "Write" >> beam.ParDo(DeliverFn(output, rejects))
    )


def _acknowledge(delivered: Any, leases: Any, status: Any) -> None:
    receipts, written, rejected = delivered
    leases.get().acknowledge([receipt.ack_id for receipt in receipts])
    status.get().add(written, rejected, min(receipt.published for receipt in receipts))


def _sink(address: str, job: Job, update: bool) -> Sink:
    # A stream waits out any outage: meanwhile the subscription keeps the messages.
    sink = remote_sink(address, job.config, update=update, patience=math.inf)
    if sink is None:
        sink = RollingSink(address, job.roll_megabytes, job.roll_seconds)
        if Folder.at(address).run() is not None:
            raise KeybeamError(f"the folder {address} holds a batch run; choose another")
    sink.check()
    return sink


def _rejected(job: Job) -> str:
    if job.rejected:
        return job.rejected
    if is_folder(job.output):
        return storage.join(job.output, "rejected")
    return f"keybeam-rejected/{job.inputs[0].rpartition('/')[2]}"


def _warm_up(job: Job) -> None:
    """Load the models now, so that the first messages do not wait for them."""
    extractor, fields = Recipe.of(job.config, job.model, {}).extractor(), job.config.fields
    for lang in (None, *LANGUAGES):
        with suppress(KeybeamError):  # a language that is not set up matters only if it comes
            extractor.process(Batch.of([{fields.text[0]: "Warm data.", fields.lang: lang}]))


def _check_options(job: Job) -> None:
    if len(job.inputs) > 1:
        raise KeybeamError("a stream reads one subscription and nothing else; give one --input")
    if not is_runner(job.runner, "Direct", "Dataflow"):
        raise KeybeamError(f"{job.runner} cannot stream; use DirectRunner or DataflowRunner")
    if (job.workers or 1) > 1:
        raise KeybeamError("a stream is one process; for more, start the same command again")
    if job.resume or job.format != Job.format:
        raise KeybeamError("--resume and --format are for batch jobs; leave them out of a stream")
    if job.overwrite:
        raise KeybeamError("a stream only ever adds to its output; leave out --overwrite")
    if job.rejected and is_index(job.rejected):
        raise KeybeamError("--rejected takes a folder or a topic, not an index")

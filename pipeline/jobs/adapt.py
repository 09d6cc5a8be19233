"""The adapt job: splits -> read -> candidates -> one sketch of frequencies for each split.

The sketches meet as files, and are added up one at a time. So memory stays bounded, a retried
split counts once, and the job is one chain, as every runner needs.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

import apache_beam as beam

from keybeam.engine import KeybeamError
from keybeam.engine.frequencies import DocumentFrequencies
from keybeam.engine.model import Model, Part
from keybeam.pipeline import storage
from keybeam.pipeline.jobs.job import Job, is_runner
from keybeam.pipeline.jobs.runners import temp_location
from keybeam.pipeline.jobs.workers import run_splits
from keybeam.pipeline.progress import Progress
from keybeam.pipeline.sources.files import check_fields
from keybeam.pipeline.sources.listing import list_inputs
from keybeam.pipeline.sources.read_splits import ReadSplits
from keybeam.pipeline.sources.source import refuse_damage
from keybeam.pipeline.sources.splits import plan
from keybeam.transforms import Lemmatize, Parse, SelectCandidates

_SPLIT_BYTES = 16_000_000  # so that a split's sketch is small beside its text


def count_frequencies(
    job: Job, progress: Progress = lambda share: None
) -> tuple[dict[str, DocumentFrequencies], Counter[str]]:
    """Each language's document frequencies, and how many records were skipped, by reason."""
    files = list_inputs(job.inputs).files
    check_fields(files, job.config.fields)
    splits = plan(files, _SPLIT_BYTES)
    frequencies: dict[str, DocumentFrequencies] = defaultdict(DocumentFrequencies)
    skipped: Counter[str] = Counter()
    with _scratch(job) as folder:
        run_splits(
            partial(_chain, job=job, folder=folder),
            splits,
            runner=job.runner,
            workers=job.workers,
            beam_arguments=job.beam_arguments,
            progress=progress,
        )
        for split in splits:
            path = storage.join(folder, str(split.number))
            counted = Model.from_bytes(storage.read(path), path)
            skipped.update(counted.config["skipped"])
            for lang, parts in counted.parts.items():
                frequencies[lang] += DocumentFrequencies(parts["frequencies"].arrays)
    return dict(frequencies), skipped


def _chain(splits: Any, job: Job, folder: str) -> None:
    _ = (
        splits
        | ReadSplits(job.config.fields)
        | Parse(job.config, job.model)
        | Lemmatize()
        | SelectCandidates()
        | "Count" >> beam.ParDo(_CountFn(folder))
    )


class _CountFn(beam.DoFn):
    """Takes the `SplitBatch`es of one split after another."""

    def __init__(self, folder: str) -> None:
        self._folder = folder

    def process(self, batch: Any) -> None:
        if batch.index == 0:
            self._counts: dict[str, DocumentFrequencies] = defaultdict(DocumentFrequencies)
            self._skipped: Counter[str] = Counter()
        refuse_damage(batch.rejected)
        self._skipped.update(reject.reason for reject in batch.rejected)
        for documents in batch.documents:
            self._counts[documents.lang].add(documents)
        if batch.last:
            parts = {lang: {"frequencies": Part(n.arrays())} for lang, n in self._counts.items()}
            with storage.create(storage.join(self._folder, str(batch.split))) as file:
                file.write(Model({"skipped": self._skipped}, parts).to_bytes())


@contextmanager
def _scratch(job: Job) -> Iterator[str]:
    """A folder that every worker reaches, removed afterwards."""
    shared = temp_location(job.beam_arguments)
    if not shared and not is_runner(job.runner, "Direct"):
        raise KeybeamError("the workers need a folder that they all reach: -- --temp_location DIR")
    folder = storage.join(shared or tempfile.gettempdir(), f"keybeam-adapt-{uuid4().hex}")
    try:
        yield folder
    finally:
        storage.remove_folder(folder)

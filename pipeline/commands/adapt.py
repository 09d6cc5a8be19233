"""`keybeam adapt`: document frequencies from an unlabelled dump."""

from dataclasses import replace
from typing import Any

import click

from keybeam.engine.errors import KeybeamError
from keybeam.engine.model import Part
from keybeam.pipeline.commands.model_file import check_output, write_model
from keybeam.pipeline.commands.options import (
    OUTPUT_OPTIONS,
    Shared,
    inputs_option,
    output_option,
    with_runner,
    with_shared,
)
from keybeam.pipeline.jobs.job import Job
from keybeam.pipeline.messages import note, one_line
from keybeam.pipeline.progress import progress_bar

_REASONS_SHOWN = 5


@click.command()
@inputs_option()
@output_option()
@with_runner
@with_shared(without=("top", "min_score", "keywords_field", *OUTPUT_OPTIONS))
def adapt(shared: Shared, output: str, **options: Any) -> None:
    """Learn which phrases are everywhere in your documents.

    Those then stop being keywords.

    \b
    Example: keybeam adapt --input 'site/*.jsonl' --output site.model
    """
    from keybeam.pipeline.jobs.adapt import count_frequencies
    from keybeam.training.building import build_model

    check_output(output)
    extractor = shared.extractor()
    job = Job(output=output, config=extractor.config, model=shared.model_path, **options)
    with progress_bar() as progress:
        frequencies, skipped = count_frequencies(job, progress)
    for reason, count in skipped.most_common(_REASONS_SHOWN):
        note(f"skipped {count:,}: {reason}")
    if not frequencies:
        raise KeybeamError("the input holds no document in English or Swedish")
    adapted = []
    for lang, counted in frequencies.items():
        stages = extractor.stages[lang]
        knowledge = stages.knowledge.plus(frequencies=Part(counted.arrays()))
        adapted.append(replace(stages, knowledge=knowledge))
    write_model(build_model(extractor.config, adapted, extractor.model), output)
    counts = " and ".join(f"{n.documents:,} in {lang}" for lang, n in sorted(frequencies.items()))
    print(one_line(f"Wrote {output}, adapted to the documents: {counts}."))

"""`keybeam train`: a model from labelled records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from keybeam.engine.config import Config, load_config
from keybeam.engine.errors import KeybeamError
from keybeam.engine.model import Model
from keybeam.engine.stages import Stages, stages_by_language
from keybeam.pipeline.commands.labelled import print_scores, read_collections, with_training
from keybeam.pipeline.commands.model_file import check_output, write_model
from keybeam.pipeline.commands.options import (
    OUTPUT_OPTIONS,
    Shared,
    inputs_option,
    output_option,
    with_shared,
)
from keybeam.pipeline.messages import note, one_line
from keybeam.pipeline.progress import progress_bar

if TYPE_CHECKING:
    from keybeam.training.corpus import Corpus


@click.command()
@inputs_option()
@output_option()
@with_training
@with_shared(without=("top", "min_score", *OUTPUT_OPTIONS))
def train(
    shared: Shared, inputs: Sequence[str], output: str, seed: int | None, from_scratch: bool
) -> None:
    """Learn from records that have "keywords".

    It writes a model for --model. It first trains on four fifths of the documents, to show a
    score on the rest.

    \b
    Example: keybeam train --input labelled.jsonl --output my.model
    """
    from keybeam.training import trainers
    from keybeam.training.building import build_model
    from keybeam.training.corpus import Corpus
    from keybeam.training.trainers.lesson import TooLittleData

    check_output(output)
    start, config = shared.model, shared.load_config(seed=seed)
    starting = stages_by_language(config, start)
    trained, failures = {}, []
    for lang, collection in read_collections(inputs, config).items():
        try:
            corpus = Corpus.of(collection, starting[lang])
            _show_held_out(starting[lang], corpus, from_scratch)
            with progress_bar():
                trained[lang] = trainers.train(starting[lang], corpus, from_scratch=from_scratch)
        except TooLittleData as error:
            failures.append(f"cannot train {lang}: {error}")
    if not trained:
        raise KeybeamError("; ".join(failures))
    for failure in failures:
        note(failure)
    write_model(build_model(config, trained.values(), start), output)
    print(one_line(f"Wrote {output}, trained for {' and '.join(trained)} on all the documents."))
    for lang, stages in starting.items():
        if lang not in trained and not stages.can_run():
            print(f"Documents in {lang} get the default selector and classifier.")
        elif lang not in trained and stages.knowledge.learned and _methods_differ(config, start):
            note(f"{lang} was trained under other methods than the model now has; train it again")


def _methods_differ(config: Config, start: Model | None) -> bool:
    earlier = load_config(start.config if start else None)
    return any(
        getattr(config, s) != getattr(earlier, s) for s in ("tagger", "selector", "classifier")
    )


def _show_held_out(stages: Stages, corpus: "Corpus", from_scratch: bool) -> None:
    from keybeam.training.evaluation import before_and_after

    lang = stages.knowledge.language.code
    with progress_bar():
        tallies = before_and_after(stages, corpus, from_scratch)
    if tallies:
        print_scores({f"{lang}, held out, {when}": t.figures() for when, t in tallies.items()})
    else:
        print(f"No held-out score for {lang}: too few documents have keywords.")

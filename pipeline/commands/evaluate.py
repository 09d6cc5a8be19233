"""`keybeam evaluate`: how well extracted keywords agree with the records' own."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
import msgspec

from keybeam.engine import Extractor
from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.engine.model import Model
from keybeam.engine.stages import Stages, stages_by_language
from keybeam.pipeline.commands.labelled import print_scores, read_collections, with_training
from keybeam.pipeline.commands.options import (
    OUTPUT_OPTIONS,
    Shared,
    count,
    flag,
    inputs_option,
    with_shared,
)
from keybeam.pipeline.messages import note
from keybeam.pipeline.progress import progress_bar
from keybeam.training.matching import Match

if TYPE_CHECKING:
    from keybeam.training.labelled import Collection


@click.command()
@inputs_option()
@click.option(
    "--config",
    "configs",
    multiple=True,
    metavar="NAME|FILE",
    help="A preset or a TOML file. Repeats.",
)
@count("--folds", 2, "Train and score by N-fold cross-validation.")
@count("--repeats", 1, "Average over N cross-validations.", default=1)
@click.option(
    "--match",
    type=click.Choice(Match, case_sensitive=False),
    default="stemmed",
    help="What counts as a hit.",
)
@flag("--gold-count", help="A ranker gives as many keywords as the document has.")
@with_training
@flag("--json", "as_json", help="Write a JSON line for each config.")
@with_shared(without=("config", *OUTPUT_OPTIONS))
def evaluate(
    shared: Shared,
    inputs: Sequence[str],
    configs: Sequence[str],
    folds: int | None,
    repeats: int,
    match: Match,
    gold_count: bool,
    seed: int | None,
    from_scratch: bool,
    as_json: bool,
) -> None:
    """Score a model or configs against the records' own keywords.

    \b
    Example: keybeam evaluate --input labelled.jsonl --folds 10 --config thesis-svm
    """
    from keybeam.training import evaluation
    from keybeam.training.corpus import Corpus
    from keybeam.training.metrics import Tally

    if folds is None and (repeats > 1 or from_scratch):
        raise KeybeamError("--repeats and --from-scratch are for cross-validation; add --folds N")
    if gold_count and shared.settings["top"]:
        raise KeybeamError("--gold-count and --top both say how many keywords; choose one")
    protocol = evaluation.Protocol(match, gold_count, folds, repeats, from_scratch)
    entrants = {}
    for source in [*configs] if configs else [None]:
        name = source or shared.model_path or "default"
        config = shared.load_config(source, seed=seed)
        entrants[name] = config, _stages(name, config, shared.model, folds)

    # Configs that agree on how to read and parse the input share that work.
    collections: dict[bytes, dict[str, Collection]] = {}
    corpora: dict[bytes, Corpus] = {}
    rows = {}
    for name, (config, stages) in entrants.items():
        reading = msgspec.json.encode([config.fields, config.lang])
        if reading not in collections:
            collections[reading] = _scorable(read_collections(inputs, config), config, folds)
        tally = Tally()
        with progress_bar():
            for lang, collection in collections[reading].items():
                parsing = reading + msgspec.json.encode([lang, config.tagger])
                if parsing not in corpora:
                    corpora[parsing] = Corpus.of(collection, stages[lang])
                tally += evaluation.evaluate(stages[lang], corpora[parsing], protocol)
        rows[name] = tally.figures(repeats)
        if as_json:
            print(json.dumps({"config": name, **rows[name]}), flush=True)
    if not as_json:
        print_scores(rows)


def _stages(name: str, config: Config, model: Model | None, folds: int | None) -> dict[str, Stages]:
    if folds:
        return stages_by_language(config, model)
    stages = Extractor(config, model).stages
    if not all(own.can_run() for own in stages.values()):
        raise KeybeamError(
            f"{name} needs training; add --folds 10, or pass the --model that "
            f"`keybeam train --config {name}` writes"
        )
    return stages


def _scorable(
    collections: "dict[str, Collection]", config: Config, folds: int | None
) -> "dict[str, Collection]":
    """The languages that have enough examples."""
    from keybeam.training.trainers.lesson import FEWEST_DOCUMENTS

    counts = {lang: len(own.examples) for lang, own in collections.items() if own.examples}
    if not counts:
        raise KeybeamError(
            f"no record has keywords that are in its text; if they are not in "
            f"{config.fields.keywords!r}, name their field with --keywords-field"
        )
    fewest = max(folds, 2 * FEWEST_DOCUMENTS) if folds else 1
    if max(counts.values()) < fewest:
        raise KeybeamError(
            f"--folds {folds} needs {fewest} labelled documents in one language, "
            f"not {max(counts.values())}"
        )
    for lang, size in counts.items():
        if size < fewest:
            note(f"{lang} is left out: --folds needs {fewest} labelled documents, not {size}")
    return {lang: collections[lang] for lang, size in counts.items() if size >= fewest}

"""`keybeam evaluate`: how well extracted keywords agree with the records' own."""

import json
from typing import TYPE_CHECKING, Annotated

import msgspec
from typer import Option

from keybeam.engine.config import Config, load_config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.commands.labelled import FromScratch, Seed, print_scores, read_collections
from keybeam.pipeline.commands.options import OUTPUT_OPTIONS, Inputs, Shared, with_shared
from keybeam.pipeline.messages import note
from keybeam.pipeline.progress import progress_bar
from keybeam.training.matching import Match

if TYPE_CHECKING:
    from keybeam.engine.model import Model
    from keybeam.engine.stages import Stages
    from keybeam.training.labelled import Collection


@with_shared(without=("config", *OUTPUT_OPTIONS))
def evaluate(
    shared: Shared,
    inputs: Inputs,
    configs: Annotated[
        list[str] | None,
        Option("--config", metavar="NAME|FILE", help="A preset or a TOML file. Repeats."),
    ] = None,
    folds: Annotated[
        int | None, Option(min=2, metavar="N", help="Train and score by N-fold cross-validation.")
    ] = None,
    repeats: Annotated[
        int, Option(min=1, metavar="N", help="Average over N cross-validations.")
    ] = 1,
    match: Annotated[Match, Option(help="What counts as a hit.")] = Match.STEMMED,
    gold_count: Annotated[
        bool,
        Option("--gold-count", help="A ranker gives as many keywords as the document has."),
    ] = False,
    seed: Seed = None,
    from_scratch: FromScratch = False,
    as_json: Annotated[bool, Option("--json", help="Write a JSON line for each config.")] = False,
) -> None:
    """Score a model, or several configs, against the records' own keywords.

    Example: keybeam evaluate --input labelled.jsonl --folds 10 --config thesis-svm
    """
    from keybeam.training import evaluation
    from keybeam.training.corpus import Corpus
    from keybeam.training.metrics import Tally

    if folds is None and (repeats > 1 or from_scratch):
        raise KeybeamError("--repeats and --from-scratch are for cross-validation; add --folds N")
    if gold_count and shared.top:
        raise KeybeamError("--gold-count and --top both say how many keywords; choose one")
    protocol = evaluation.Protocol(match, gold_count, folds, repeats, from_scratch)
    model, settings = shared.read_model(), {**shared.settings(), "seed": seed}
    entrants = {}
    for source in [*configs] if configs else [None]:
        name = source or shared.model or "default"
        config = load_config(model.config if model else None, source, settings)
        entrants[name] = config, _stages(name, config, model, folds)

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


def _stages(
    name: str, config: Config, model: "Model | None", folds: int | None
) -> "dict[str, Stages]":
    from keybeam.engine import Extractor
    from keybeam.engine.stages import stages_by_language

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
    for lang, count in counts.items():
        if count < fewest:
            note(f"{lang} is left out: --folds needs {fewest} labelled documents, not {count}")
    return {lang: collections[lang] for lang, count in counts.items() if count >= fewest}

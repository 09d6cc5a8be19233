"""The thesis's tables, measured anew and printed as Markdown; or the time that each preset takes.

    python -m benchmarks.thesis CORPORA [--only NAME] [--folds N] [--repeats N]
    python -m benchmarks.thesis CORPORA --time

CORPORA is a folder of NAME-SPLIT.jsonl.gz files. Exits with 1 if a target is missed.
"""

import sys
import time
from collections import deque
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.corpora import documents
from benchmarks.reporting import new_parser, print_table
from keybeam.engine import Extractor
from keybeam.engine.config import Config, load_config
from keybeam.engine.stages import Stages, stages_by_language
from keybeam.pipeline.sources.files import read_batches
from keybeam.training.building import build_model
from keybeam.training.corpus import Corpus
from keybeam.training.evaluation import Protocol, evaluate
from keybeam.training.labelled import read_labelled
from keybeam.training.matching import Match
from keybeam.training.metrics import Tally, f_measure
from keybeam.training.trainers import train

# The thesis cross-validates over all of Inspec. The other test sets are left alone.
SPLITS = {
    "inspec": ("train", "dev", "test"),
    "nus": ("train",),
    "sv-essays": ("train",),
    "sv-blog": ("train",),
    "sv-government": ("train",),
}
SELECTORS = ("ngrams", "patterns", "learned-patterns", "chunks")
GRID = ("frequency", "tfidf", "nbc", "kbann-bp", "kbann-pso", "svm")
TOLERANCE = 1.5  # points of F below table 4.1
TRAINING_SECONDS = 30

# The thesis's F on Inspec (table 4.1) and on NUS (appendix B, the same selector).
THESIS_F = {
    "frequency": {"inspec": 25.45, "nus": 12.35},
    "tfidf": {"inspec": 27.25, "nus": 18.00},
    "textrank": {"inspec": 31.84, "nus": 6.87},
    "expandrank": {"inspec": 30.41, "nus": 5.17},
    "nbc": {"inspec": 35.05, "nus": 23.62},
    "kbann-bp": {"inspec": 27.89, "nus": 11.74},
    "kbann-pso": {"inspec": 38.70, "nus": 22.96},
    "svm": {"inspec": 38.79, "nus": 23.68},
    "regression": {"inspec": 38.82, "nus": 20.34},
    "kbann-ensemble": {"inspec": 38.78, "nus": 24.00},
    "kbann-textrank": {"inspec": 37.86, "nus": 15.67},
}
# Table B.1's candidates a document and recall, for n-grams, patterns and chunks.
THESIS_CANDIDATES = {
    "inspec": ((111.72, 91.68), (76.82, 91.05), (26.97, 66.34)),
    "nus": ((3283.86, 93.87), (1938.92, 93.95), (946.41, 83.22)),
}
# Tables B.2 to B.9: F with the same three.
THESIS_GRID = {
    "inspec": {
        "frequency": (15.17, 22.06, 25.45),
        "tfidf": (16.50, 25.53, 27.25),
        "nbc": (30.86, 34.61, 35.05),
        "kbann-bp": (16.40, 25.25, 27.89),
        "kbann-pso": (36.74, 34.94, 38.70),
        "svm": (31.67, 34.31, 38.79),
    },
    "nus": {
        "frequency": (11.30, 8.56, 12.35),
        "tfidf": (17.12, 14.86, 18.00),
        "nbc": (21.97, 20.03, 23.62),
        "kbann-bp": (12.04, 13.38, 11.74),
        "kbann-pso": (22.25, 21.35, 22.96),
        "svm": (22.11, 20.47, 23.68),
    },
}
THESIS_COLUMN = {"ngrams": 0, "patterns": 1, "chunks": 2}


def load_corpus(folder: Path, name: str, copies: int = 1) -> Corpus:
    files = [str(folder / f"{name}-{split}.jsonl.gz") for split in SPLITS[name]]
    config = Config()
    batches = list(read_batches(files, config.fields)) * copies
    ((lang, collection),) = read_labelled(batches, config).languages.items()
    return Corpus.of(collection, stages_by_language(config)[lang])


def stages_of(preset: str, corpus: Corpus, selector: str | None = None) -> Stages:
    config = load_config(f"thesis-{preset}", {"selector": selector and {"name": selector}})
    return stages_by_language(config)[corpus.documents.lang]


def beside(ours: float, theirs: float | None) -> str:
    return f"{ours:,.1f}" + (f" ({theirs:,.1f})" if theirs else "")


def reproduce(name: str, corpus: Corpus, protocol: Protocol) -> bool:
    """Print one corpus's tables, and return whether they reach table 4.1."""

    @cache
    def measure(preset: str, selector: str | None = None) -> Tally:
        is_own = selector == load_config(f"thesis-{preset}").selector["name"]
        if is_own:
            return measure(preset)
        return evaluate(stages_of(preset, corpus, selector), corpus, protocol)

    def classifier_row(label: str, figures: dict[str, float], theirs: float | None) -> list[object]:
        counts = [f"{figures[column]:,}" for column in ("assigned", "correct")]
        return [label, *counts, figures["P"], figures["R"], beside(figures["F"], theirs)]

    def selector_row(selector: str) -> list[object]:
        tally, column = measure("frequency", selector), THESIS_COLUMN.get(selector)
        is_known = name in THESIS_CANDIDATES and column is not None
        mean, recall = THESIS_CANDIDATES[name][column] if is_known else (None, None)
        correct = tally.gold_among_candidates
        return [
            f"`{selector}`",
            beside(tally.candidates / tally.documents, mean),
            f"{100 * correct / tally.candidates:.1f}",
            beside(100 * correct / tally.gold, recall),
            f"{100 * f_measure(correct, tally.candidates, tally.gold):.1f}",
        ]

    def grid_cell(preset: str, selector: str) -> str:
        is_known = name in THESIS_GRID and selector in THESIS_COLUMN
        theirs = THESIS_GRID[name][preset][THESIS_COLUMN[selector]] if is_known else None
        return beside(measure(preset, selector).figures()["F"], theirs)

    print(f"\n### {name}\n\n{len(corpus.examples):,} documents and {corpus.gold:,} keywords.")
    results = {preset: measure(preset).figures(protocol.repeats) for preset in THESIS_F}
    rows = [classifier_row(f"`thesis-{p}`", results[p], THESIS_F[p].get(name)) for p in results]
    general = evaluate(stages_of("tfidf", corpus), corpus, replace(protocol, folds=None))
    rows.insert(2, classifier_row("`thesis-tfidf`, no model", general.figures(), None))
    print_table("Presets (table 4.1):", ["preset", "assigned", "correct", "P", "R", "F"], rows)
    print_table(
        "Selectors alone (table B.1):",
        ["selector", "candidates a document", "P", "R", "F"],
        map(selector_row, SELECTORS),
    )
    print_table(
        "F by classifier and selector (tables B.2 to B.9):",
        ["classifier", *[f"`{selector}`" for selector in SELECTORS]],
        [[preset, *[grid_cell(preset, selector) for selector in SELECTORS]] for preset in GRID],
    )
    return name != "inspec" or all(
        results[preset]["F"] >= theirs[name] - TOLERANCE for preset, theirs in THESIS_F.items()
    )


def time_presets(folder: Path) -> bool:
    """Print how long each preset takes to train and to annotate. Returns whether it is in time."""
    sample, records = load_corpus(folder, "inspec").take(np.arange(50)), documents(folder, "inspec")

    def extractor_of(preset: str, corpus: Corpus) -> Extractor:
        stages = train(stages_of(preset, corpus), corpus)
        return Extractor.load(model=build_model(stages.config, [stages]), lang="en")

    for preset in THESIS_F:  # so that no time is spent on compiling or importing
        list(extractor_of(preset, sample).annotate(records[:50]))
    training: dict[str, list[float]] = {preset: [] for preset in THESIS_F}
    annotating: dict[str, list[float]] = {preset: [] for preset in THESIS_F}
    extractors: dict[str, Extractor] = {}
    for copies in (1, 10):
        start = time.perf_counter()
        corpus = load_corpus(folder, "inspec", copies)
        parsing = time.perf_counter() - start
        for preset in THESIS_F:
            start = time.perf_counter()
            extractor = extractors.setdefault(preset, extractor_of(preset, corpus))
            training[preset].append(parsing + time.perf_counter() - start)
            start = time.perf_counter()
            deque(extractor.annotate(records * copies), maxlen=0)
            annotating[preset].append(time.perf_counter() - start)
    print_table(
        "Seconds on all of Inspec, and on ten copies. Training includes reading and parsing:",
        ["preset", "train", "ten copies", "annotate", "ten copies"],
        [[p, *[f"{taken:.1f}" for taken in (*training[p], *annotating[p])]] for p in THESIS_F],
    )
    return all(usual < TRAINING_SECONDS for usual, _ in training.values())


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", action="append", choices=SPLITS, help="a corpus; repeats")
    parser.add_argument("--folds", type=int, default=10)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--time", action="store_true")
    given = parser.parse_args()
    if given.time:
        return int(not time_presets(given.corpora))
    protocol = Protocol(Match.LEMMATIZED, True, given.folds, given.repeats)
    names = given.only or SPLITS
    reached = [reproduce(name, load_corpus(given.corpora, name), protocol) for name in names]
    return int(not all(reached))


if __name__ == "__main__":
    sys.exit(main())

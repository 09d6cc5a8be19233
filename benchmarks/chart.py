"""Draw accuracy against speed on inspec-test, for keybeam and its peers.

python -m benchmarks.chart CORPORA docs/accuracy-and-speed.png
"""

import sys
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt

from benchmarks.corpora import Record, documents, read
from benchmarks.peers import PEERS, joined
from benchmarks.processes import use_one_core
from benchmarks.reporting import print_table
from benchmarks.speed import annotate, peer, race, thousands
from keybeam.engine import Batch, Config, Extractor
from keybeam.engine.stages import stages_by_language
from keybeam.training.labelled import read_labelled
from keybeam.training.matching import Match
from keybeam.training.metrics import Tally, find_hits


def f_at_5(records: list[Record], phrases: list[list[str]]) -> float:
    tally, stages = Tally(), stages_by_language(Config())["en"]
    for record, own in zip(records, phrases, strict=True):
        for example in read_labelled([Batch.of([record])], Config()).languages["en"].examples:
            tally.count(find_hits([own], [example], Match.STEMMED, stages)[0], len(example.gold))
    return tally.figures()["F@5"]


def main(corpora: Path, output: Path) -> None:
    use_one_core()
    records, timed = read(corpora, "inspec-test"), documents(corpora, "inspec", "test")
    annotated = Extractor.load(top=10).annotate(records)
    phrases = {"keybeam": [[k["text"] for k in each["extracted_keywords"]] for each in annotated]}
    phrases |= {name: list(map(make("en"), map(joined, records))) for name, make in PEERS.items()}
    runs = {"keybeam": (annotate, timed)} | {name: (partial(peer, name), timed) for name in PEERS}
    points = {name: (rate, f_at_5(records, phrases[name])) for name, rate in race(runs, 5).items()}
    rows = ([name, thousands(rate), f] for name, (rate, f) in points.items())
    print_table("inspec-test", ["extractor", "thousand words a second", "F@5"], rows)

    figure, axes = plt.subplots(figsize=(6.4, 3.8), layout="constrained")
    for number, (name, (rate, f)) in enumerate(sorted(points.items(), key=lambda each: each[1])):
        offset = (0, 7 if number % 2 else -15)  # neighbours' names must not overlap
        axes.plot(rate / 1000, f, "o", color="#17707a" if name == "keybeam" else "#777777")
        axes.annotate(name, (rate / 1000, f), offset, textcoords="offset points", ha="center")
    axes.set(xlabel="thousand words a second, one core", ylabel="F@5 on inspec-test", ylim=(0, 56))
    axes.margins(x=0.08)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(output, dpi=130)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

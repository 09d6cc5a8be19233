"""The figures of the model card.

    python -m benchmarks.quality DATA [--only SECTION] [--corpus NAME]

DATA holds corpora/ and treebanks/. The section `unseen` retrains the networks nine times, and
takes about a quarter of an hour; the others take a few minutes in all.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.corpora import Record, read
from benchmarks.reporting import Rows, new_parser, print_table
from keybeam.engine import Batch, Config
from keybeam.engine.frequencies import DocumentFrequencies
from keybeam.engine.model import Part
from keybeam.engine.stages import Stages, stages_by_language
from keybeam.engine.threads import one_thread
from keybeam.training.corpus import Corpus
from keybeam.training.evaluation import Protocol, evaluate
from keybeam.training.labelled import read_labelled
from keybeam.training.matching import normal_form
from keybeam.training.shipped.network import train_network
from keybeam.training.shipped.tagger import tag_accuracy
from keybeam.training.shipped.treebanks import read_treebank
from keybeam.training.trainers import train

CORPORA = {
    **dict.fromkeys(("inspec", "www", "semeval2017", "duc2001", "nus", "semeval2010"), "en"),
    **dict.fromkeys(("sv-essays", "sv-blog", "sv-government"), "sv"),
}
TREEBANKS = ("en_ewt-test", "en_gum-test", "sv_talbanken-test", "sv_pud-test")
FOOTER = "Northwind Gazette. Subscribe to the Northwind Gazette newsletter. Privacy policy."
FOOTER_WORDS = ("northwind", "gazette", "newsletter", "privacy policy")
LABELLED = (50, 100, 300)


def stages_for(lang: str, top: int | None = 10, **parts: Part) -> Stages:
    stages = stages_by_language(Config(top=top))[lang]
    return replace(stages, knowledge=stages.knowledge.plus(**parts))


def corpus_of(records: list[Record]) -> Corpus:
    ((lang, collection),) = read_labelled([Batch.of(records)], Config()).languages.items()
    return Corpus.of(collection, stages_for(lang)).labelled()


def load(data: Path, pattern: str) -> Corpus:
    return corpus_of(read(data / "corpora", pattern))


def figures(stages: Stages, corpus: Corpus) -> dict[str, float]:
    return evaluate(stages, corpus, Protocol()).figures()


def keywords_of(stages: Stages, corpus: Corpus) -> list[list[Record]]:
    documents = stages.select_candidates(corpus.documents)
    return stages.post_process(stages.classify(stages.featurize(documents)))


def scores(data: Path) -> None:
    def rows() -> Rows:
        for name, lang in CORPORA.items():
            corpus = load(data, f"{name}-test")
            ten, own = (figures(stages_for(lang, top), corpus) for top in (10, None))
            count = f"{own['assigned'] / own['documents']:.1f}"
            yield [name, ten["F@5"], ten["F@10"], own["F"], count, own["candidate_recall"]]

    header = ["test set", "F@5", "F@10", "F, own count", "keywords", "candidate recall"]
    print_table("The shipped models", header, rows())


def calibration(data: Path) -> None:
    pairs = []
    for name, lang in CORPORA.items():
        corpus = load(data, f"{name}-test")
        for own, example in zip(
            keywords_of(stages_for(lang), corpus), corpus.examples, strict=True
        ):
            pairs += [(k["score"], normal_form(k["text"], lang) in example.gold) for k in own]
    score, is_hit = np.array(pairs).T
    bins = np.minimum(score * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, score - is_hit)).sum() / len(score)
    rows = [[f"{len(score):,}", f"{error:.3f}"]]
    print_table("The ten best, pooled; ten equal bins", ["keywords", "calibration error"], rows)


def tags(data: Path) -> None:
    def rows() -> Rows:
        for name in TREEBANKS:
            sentences = list(read_treebank(data / "treebanks" / f"{name}.conllu.gz"))
            yield [name, f"{100 * tag_accuracy(sentences, stages_for(name[:2]).knowledge):.1f}"]

    print_table("The taggers", ["treebank", "accuracy"], rows())


def boilerplate(data: Path) -> None:
    plain = read(data / "corpora", "inspec-test")
    footed = corpus_of([{**each, "text": f"{each['text']}\n\n{FOOTER}"} for each in plain])
    shipped = stages_for("en")
    counted = DocumentFrequencies()
    counted.add(shipped.select_candidates(footed.documents))
    adapted = stages_for("en", frequencies=Part(counted.arrays()))

    def row(name: str, stages: Stages, corpus: Corpus) -> list[object]:
        lemmas = [" | ".join(k["lemma"] for k in own) for own in keywords_of(stages, corpus)]
        share = np.mean([any(word in each for word in FOOTER_WORDS) for each in lemmas])
        return [name, figures(stages, corpus)["F@5"], f"{100 * share:.0f}%"]

    rows = [
        row("no footer", shipped, corpus_of(plain)),
        row("footer", shipped, footed),
        row("footer, adapted", adapted, footed),
    ]
    print_table("inspec-test", ["", "F@5", "documents with the footer in their ten best"], rows)


def _without(data: Path, name: str) -> Part:
    stages = stages_by_language(Config())
    return Part(train_network(CORPORA[name], stages, data / "corpora", 0, without=[name]))


def _curve(stages: Stages, labelled: Corpus, test: Corpus, from_scratch: bool) -> Iterator[str]:
    """F@5 after training on so many documents: the mean of two draws."""
    for count in LABELLED:
        if count > len(labelled.examples):
            yield "-"
            continue
        draws = (
            np.random.default_rng(seed).permutation(len(labelled.examples)) for seed in range(2)
        )
        trained = (
            train(stages, labelled.take(np.sort(draw[:count])), from_scratch=from_scratch)
            for draw in draws
        )
        yield f"{np.mean([figures(each, test)['F@5'] for each in trained]):.1f}"


def unseen(data: Path) -> None:
    """A corpus that the model never saw stands in for a user's documents."""

    def rows() -> Rows:
        for name, lang in CORPORA.items():
            stages = stages_for(lang, network=_without(data, name))
            labelled, test = load(data, f"{name}-train"), load(data, f"{name}-test")
            yield [name, figures(stages, test)["F@5"], *_curve(stages, labelled, test, False)]

    header = ["test set", "left out", *(f"+{count} labelled" for count in LABELLED)]
    print_table("F@5 without the corpus, and then fine-tuned on some of it", header, rows())


def inspec_alone(data: Path) -> None:
    labelled = corpus_of(
        [*read(data / "corpora", "inspec-train"), *read(data / "corpora", "inspec-dev")]
    )
    test = load(data, "inspec-test")
    trained = train(stages_for("en", top=None), labelled, from_scratch=True)
    row = [*_curve(stages_for("en"), labelled, test, True), figures(trained, test)["F"]]
    header = [*(f"F@5, {count} labelled" for count in LABELLED), "F, all of train and dev"]
    print_table("From scratch on Inspec", header, [row])


SECTIONS = {
    each.__name__: each for each in (scores, calibration, tags, boilerplate, inspec_alone, unseen)
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=SECTIONS)
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    arguments = parser.parse_args()
    for name in set(CORPORA) - set(arguments.corpus or CORPORA):
        del CORPORA[name]
    with one_thread:
        for name in arguments.only or SECTIONS:
            SECTIONS[name](arguments.data)


if __name__ == "__main__":
    main()

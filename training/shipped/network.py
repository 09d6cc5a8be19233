"""Training the shipped networks on a mixture of public corpora."""

import gzip
import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Arrays
from keybeam.engine.batch import Batch
from keybeam.engine.layers import store_weights
from keybeam.engine.records import Record
from keybeam.engine.stages import Stages
from keybeam.training.corpus import Corpus
from keybeam.training.labelled import read_labelled
from keybeam.training.trainers.lesson import Lesson
from keybeam.training.trainers.network import Rows, fit
from keybeam.training.trainers.trainee import Schedule

SAMPLES = "samples"  # our own, in the folder of that name

Rewrite = Callable[[Record, np.random.Generator], Record]


def _opening(shortest: int, longest: int) -> Rewrite:
    """A paper's first so many characters, with or without a title.

    No corpus has titled texts of middling length, which is what most users bring.
    """

    def rewrite(record: Record, random: np.random.Generator) -> Record:
        title, text = record["title"], record["text"]
        _, found, rest = text[:2500].partition("ABSTRACT\n")
        text = text[2500 - len(rest) :] if found else text
        length = int(shortest * (longest / shortest) ** random.random())
        text = text[: text.find(". ", length) + 1]
        joiner = random.choice([" ", ". ", "\n\n"])
        forms = [(title, text), ("", title + joiner + text), ("", text)]
        title, text = forms[random.choice(3, p=[0.5, 0.3, 0.2])]
        return {**record, "title": title, "text": text}

    return rewrite


class Source(NamedTuple):
    corpus: str
    weight: float
    splits: tuple[str, ...] = ("train",)
    rewrite: Rewrite = lambda record, random: record
    lang: str = "en"


def _papers(short: float, middling: float) -> list[Source]:
    return [
        Source(corpus, weight, rewrite=rewrite)
        for corpus in ("nus", "semeval2010")
        for weight, rewrite in ((short, _opening(400, 1500)), (middling, _opening(2000, 15000)))
    ]


MIXTURES = {
    "en": [
        Source("inspec", 1, ("train", "dev")),
        Source("www", 2),
        Source("semeval2017", 1),
        Source("duc2001", 4),
        Source("nus", 1.5),
        Source("semeval2010", 1),
        *_papers(1, 0.5),
        Source(SAMPLES, 2.5),
    ],
    # The Swedish corpora are small and have few phrases, so English teaches what a phrase is.
    "sv": [
        Source("sv-essays", 3, lang="sv"),
        Source("sv-blog", 1.5, lang="sv"),
        Source("sv-government", 2, lang="sv"),
        Source(SAMPLES, 1.5, lang="sv"),
        Source("www", 0.3),
        Source("duc2001", 0.3),
        *_papers(0.3, 0.3),
    ],
}
SCHEDULES = {
    "en": Schedule(genreless=0.1, teachers=8),
    "sv": Schedule(epochs=12, decay=0.7, word_decay=3.5, teachers=8),
}


def train_network(
    lang: str, stages: dict[str, Stages], corpora: Path, seed: int, without: Collection[str] = ()
) -> Arrays:
    """`without` names corpora to leave out, to measure how the model does on unseen kinds."""
    random = np.random.default_rng(seed)
    mixture = []
    for source in MIXTURES[lang]:
        if source.corpus in without:
            continue
        own = stages[source.lang]
        records = [source.rewrite(record, random) for record in _read(corpora, source)]
        collection = read_labelled([Batch.of(records)], own.config).languages[source.lang]
        rows = Rows.of(Lesson(own, Corpus.of(collection, own)), source.weight)
        if source.lang != lang:
            rows.inputs.words[:] = 0  # they are rows of another lexicon
        mixture.append(rows)
    lexicon = stages[lang].knowledge.lexicon
    return store_weights(fit(Rows.join(mixture), lexicon, SCHEDULES[lang], random))


def _read(corpora: Path, source: Source) -> Iterator[Record]:
    if source.corpus == SAMPLES:
        yield from _samples(source.lang)
        return
    for split in source.splits:
        packed = (corpora / f"{source.corpus}-{split}.jsonl.gz").read_bytes()
        yield from map(json.loads, gzip.decompress(packed).splitlines())


def _samples(lang: str) -> Iterator[Record]:
    marked = (Path(__file__).parent / SAMPLES / f"{lang}.txt").read_text("utf-8")
    for sample in marked.split("---\n"):
        title, _, text = re.sub(r"[][]", "", sample).partition("\n")
        keywords = re.findall(r"\[(.*?)]", sample)
        yield {"title": title, "text": text, "keywords": keywords, "lang": lang}

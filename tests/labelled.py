"""Documents whose tags or keywords are known, for testing the thesis's methods."""

import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np

from keybeam.engine.batch import batches
from keybeam.engine.config import Config, load_config, presets
from keybeam.engine.records import Passage
from keybeam.engine.stages import stages_by_language
from keybeam.training.corpus import Corpus
from keybeam.training.labelled import read_labelled

THESIS_PRESETS = [name for name in presets() if name.startswith("thesis-")]

WORDS = {
    "en": (
        "thermal digital nuclear optical coastal urban acoustic magnetic organic electric",
        "engine sensor reactor bridge turbine network garden battery telescope furnace",
        "We describe the {0}. A {2} was sold with the {3}. The {1} is cheap, and the {0} is in a "
        "{4}. Nobody saw the {1} near the {5}.",
    ),
    "sv": (
        "digital elektrisk modern svensk offentlig lokal teknisk gammal billig snabb",
        "motor skola bro cykel maskin fabrik tidning dator lampa marknad",
        "Vi beskriver en {0}. En {2} såldes med en {3}. En {1} är bra, och en {0} finns i en {4}. "
        "Ingen såg en {1} vid en {5}.",
    ),
}


def records(count, lang="en"):
    """Each has two keywords, which are its only phrases of two words and its only repeated ones."""
    adjectives, nouns, template = WORDS[lang]
    draw = random.Random(0)
    made = []
    for number in range(count):
        heads = draw.sample(nouns.split(), 6)
        keywords = list(map("{} {}".format, draw.sample(adjectives.split(), 2), heads))
        text = template.format(*keywords, *heads[2:])
        made.append(
            {"id": f"{lang}{number}", "title": "", "text": text, "keywords": keywords, "lang": lang}
        )
    return made


def stages_of(*config, lang="en", **methods):
    """`selector` and `classifier` may be given as a name or as a table."""
    tables = {key: {"name": own} if isinstance(own, str) else own for key, own in methods.items()}
    return stages_by_language(load_config(*config, tables))[lang]


def corpus_of(given, lang="en"):
    collection = read_labelled(batches(given), Config()).languages[lang]
    return Corpus.of(collection, stages_of(lang=lang))


def tagged(stages, *documents):
    """Documents with candidates, from "word/TAG word/TAG". A title ends with " || "."""
    texts, tags = {}, []
    for position, document in enumerate(documents):
        *titles, body = document.split(" || ")
        texts[position] = []
        for passage in (*titles, body):
            pairs = [token.rsplit("/", 1) for token in passage.split()]
            text = " ".join(word for word, _ in pairs)
            texts[position].append(Passage("text", text, passage is not body))
            tags += [stages.knowledge.language.tags.index(tag) for _, tag in pairs]
    parsed = stages.parse(texts)
    assert len(parsed.tags) == len(tags)
    return stages.select_candidates(stages.lemmatize(replace(parsed, tags=np.uint8(tags))))


def phrases(documents):
    """Each candidate as it is first written."""
    candidates = documents.candidates
    opening = candidates.occurrences[:-1]
    return list(map(documents.text, candidates.first[opening], candidates.end[opening]))


def scores(stages, documents):
    values = stages.classify(stages.featurize(documents)).scores.values
    return dict(zip(phrases(documents), values.tolist(), strict=True))


def write_records(given):
    """The name of a file of the records, in the current folder."""
    Path("records.jsonl").write_text("".join(f"{json.dumps(record)}\n" for record in given))
    return "records.jsonl"

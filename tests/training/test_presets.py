"""Every preset of the thesis, trained and then run as users run it."""

import pickle
import subprocess
import sys
from functools import cache

import pytest

from keybeam.engine import Batch, Extractor, KeybeamError
from keybeam.engine.model import Model
from keybeam.training.building import build_model
from keybeam.training.trainers import train
from tests.labelled import THESIS_PRESETS, corpus_of, records, stages_of

UNTRAINED = ["thesis-frequency", "thesis-textrank", "thesis-tfidf"]


@cache
def trained(preset, lang):
    return train(stages_of(preset, lang=lang), corpus_of(records(20, lang), lang))


def model_of(*presets_and_languages):
    """With only what was learned, since the lexicons are slow to copy."""
    stages = [trained(*each) for each in presets_and_languages]
    parts = {own.knowledge.language.code: own.knowledge.learned for own in stages}
    return Model(build_model(stages[0].config, []).config, parts)


def test_all_eleven_are_there():
    assert len(THESIS_PRESETS) == 11


# ExpandRank is left out: these documents share their few words, so their neighbours mislead.
@pytest.mark.parametrize("preset", sorted({*THESIS_PRESETS} - {"thesis-expandrank"}))
def test_a_preset_finds_keywords_in_both_languages(preset):
    stored = model_of((preset, "en"), (preset, "sv")).to_bytes()
    extractor = Extractor.load(model=Model.from_bytes(stored, preset), top=1)
    for lang in ("en", "sv"):
        # A part of a keyword will do: in Swedish, TextRank favours single words.
        is_right = [
            record["extracted_keywords"][0]["text"] in ";".join(record["keywords"])
            for record in extractor.annotate(records(30, lang)[20:])
        ]
        assert sum(is_right) >= 8


@pytest.mark.parametrize("preset", THESIS_PRESETS)
def test_keywords_do_not_depend_on_the_batch(preset, documents):
    stored = model_of((preset, "en"), (preset, "sv")).to_bytes()
    extractor = Extractor.load(model=Model.from_bytes(stored, preset), top=5)
    odd = [{"text": text, "lang": "en"} for text in ("", "the of", "?!", "cat", "A- - -B 3 .")]
    given = [*odd, *documents, *odd]
    batch = Batch.of(given)
    for stage in ("parse", "lemmatize", "select_candidates", "featurize", "classify"):
        batch = pickle.loads(pickle.dumps(getattr(extractor, stage)(batch)))
    together = extractor.post_process(batch).records
    assert together == [next(extractor.annotate([record])) for record in given]
    assert all(len(record["extracted_keywords"]) == 5 for record in together[5:-5])


@pytest.mark.parametrize("preset", THESIS_PRESETS)
def test_without_a_model_a_preset_runs_or_names_the_command(preset):
    if preset in UNTRAINED:
        assert Extractor.load(preset).extract(records(1)[0]["text"], lang="en")
    else:
        with pytest.raises(KeybeamError, match=f"keybeam train --config {preset} "):
            Extractor.load(preset)


def test_a_yes_or_no_classifier_gives_at_most_a_thousand_keywords():
    members = [{"classifier": {"name": "frequency"}, "top": 2000}]
    config = {
        "selector": {"name": "ngrams"},
        "classifier": {"name": "ensemble", "members": members},
    }
    text = ", ".join(f"unit{number}" for number in range(1500))
    assert len(Extractor.load(config).extract(text, lang="en")) == 1000


def test_extraction_imports_no_training_library(tmp_path):
    model_of(("thesis-svm", "en")).write(tmp_path / "svm")
    script = (
        "import sys; from keybeam.engine import Extractor;"
        "Extractor.load(model=sys.argv[1]).extract('A thermal engine.', lang='en');"
        "print({'sklearn', 'nltk'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, tmp_path / "svm"]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_a_model_runs_through_beam():
    import apache_beam as beam
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner
    from apache_beam.testing.util import assert_that, equal_to

    from keybeam.transforms import ExtractKeywords

    model, given = model_of(("thesis-kbann-textrank", "en")), records(3)
    with beam.Pipeline(FnApiRunner()) as pipeline:
        result = pipeline | beam.Create(given) | ExtractKeywords(model=model)
        assert_that(result.annotated, equal_to(list(Extractor.load(model=model).annotate(given))))

import json
from pathlib import Path

import pytest

from keybeam.engine import Extractor
from keybeam.engine.model import Model
from tests.labelled import records, write_records


@pytest.fixture
def train(keybeam):
    def run(given, *options, output="out.model"):
        return keybeam("train", "--input", write_records(given), "--output", output, *options)

    return run


def keywords(given, **options):
    return [own["extracted_keywords"] for own in Extractor.load(**options).annotate(given)]


def test_the_model_alone_runs_its_config_and_the_other_language_keeps_the_default(train, keybeam):
    status, out, err = train(records(20), "--config", "thesis-svm")
    assert (status, err) == (0, "")
    assert out.splitlines()[1].split()[:5] == ["en,", "held", "out,", "after", "4"]
    assert "Documents in sv get the default" in out
    assert set(Model.read("out.model").parts["en"]) == {"lexicon", "tagger", "svm"}

    unseen = records(21)[20:]
    found = json.loads(
        keybeam("extract", "--json", "--model", "out.model", write_records(unseen)).out
    )
    assert {own["text"] for own in found["extracted_keywords"]} == set(unseen[0]["keywords"])
    assert keywords(records(2, "sv"), model="out.model") == keywords(records(2, "sv"))
    assert keywords(unseen, model="out.model", config="default") == keywords(unseen)


@pytest.mark.parametrize("options", [(), ("--from-scratch",)])
def test_the_default_config_shows_the_score_before_and_after(train, options):
    status, out, _ = train(records(20), *options)
    assert status == 0
    assert [line.split()[3] for line in out.splitlines()[1:3]] == ["before", "after"]
    assert set(Model.read("out.model").parts["en"]) >= {"lexicon", "tagger", "network"}
    assert keywords(records(2), model="out.model") != keywords(records(2))


def test_a_seed_decides_the_model(train):
    weights = []
    for seed in (1, 1, 2):
        assert train(records(10), "--config", "thesis-kbann-bp", "--seed", seed).status == 0
        weights.append(Model.read("out.model").parts["en"]["kbann"].arrays["weights"].tolist())
    assert weights[0] == weights[1] != weights[2]


def test_a_model_carries_the_controls_but_not_the_layout_of_its_training_file(train):
    Path("own.toml").write_text('classifier.name = "nbc"\ncontrols.blocked = ["engine"]')
    given = [{"body": own["text"], "tags": "; ".join(own["keywords"])} for own in records(10)]
    fields = ("--text-field", "body", "--keywords-field", "tags", "--lang", "en")
    assert train(given, "--config", "own.toml", *fields).status == 0
    config = Extractor.load(model="out.model").config
    assert (config.classifier["name"], config.controls.blocked) == ("nbc", ("engine",))
    assert (config.fields.text, config.lang) == (("text",), None)


def test_training_keeps_what_the_starting_model_had_learned(train):
    unlabelled = [{**own, "keywords": None} for own in records(6) + records(7, "sv")]
    status, out, _ = train(unlabelled, "--config", "thesis-tfidf", output="counted.model")
    assert status == 0
    assert "No held-out score for en" in out

    assert train(records(10), "--config", "thesis-nbc", "--model", "counted.model").status == 0
    stages = Extractor.load(model="out.model").stages
    assert [stages[lang].knowledge.frequencies.documents for lang in ("en", "sv")] == [6, 7]
    assert [type(own.classifier).__name__ for own in stages.values()] == ["NaiveBayes", "Network"]

    assert train(records(10, "sv"), "--model", "out.model").status == 0
    stages = Extractor.load(model="out.model").stages
    assert {type(own.classifier).__name__ for own in stages.values()} == {"NaiveBayes"}

    Path("other.toml").write_text('selector.name = "ngrams"')
    err = train(records(10), "--model", "out.model", "--config", "other.toml").err
    assert "sv was trained under other methods" in err


def test_a_stray_document_does_not_train_its_language(train):
    status, _, err = train(records(10) + records(1, "sv"), "--config", "thesis-nbc")
    assert status == 0
    assert "cannot train sv: this config needs at least 5 documents" in err
    assert list(Model.read("out.model").parts) == ["en"]


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (records(9), ("--keywords-field", "tags"), "with keywords that are in their text, not 0"),
        ([{**own, "keywords": ["the"]} for own in records(9)], (), "no candidate is a keyword"),
        ([{"text": "Guten Tag", "lang": "de"}], (), "no document in English or Swedish"),
        (records(9), ("--lang", "se"), "unknown language 'se'"),
    ],
)
def test_input_that_teaches_nothing_is_refused(train, given, options, message):
    status, _, err = train(given, "--config", "thesis-svm", *options)
    assert status == 1
    assert message in err
    assert not Path("out.model").exists()


@pytest.mark.parametrize("output", ["records.jsonl", "."])
def test_only_a_model_is_overwritten(train, output):
    status, _, err = train(records(9), "--config", "thesis-nbc", output=output)
    assert status == 1
    assert "is not a model" in err
    assert len(Path("records.jsonl").read_text().splitlines()) == 9

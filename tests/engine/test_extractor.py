import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from keybeam.engine import Batch, Extractor, KeybeamError

TEXT = "Heat pumps warm old houses. A heat pump needs little power, even in cold climates."


def test_extract_and_annotate_agree(extractor, documents):
    for record in extractor.annotate(documents):
        keywords = extractor.extract(record["text"], record["title"])
        expected = [{**keyword, "occurrences": None} for keyword in record["extracted_keywords"]]
        assert [keyword._asdict() for keyword in keywords] == expected != []


def test_the_record_is_copied_whole_and_its_own_keywords_stay(extractor):
    record = {"id": 2**70, "text": TEXT, "keywords": ["mine"], "more": {"a": [None]}}
    (annotated,) = extractor.annotate([before := dict(record)])
    assert before == record
    assert list(annotated) == [*record, "extracted_lang", "extracted_keywords"]
    assert {key: annotated[key] for key in record} == record


def test_the_forced_language_wins_over_the_record_s():
    (record,) = Extractor.load(lang="en").annotate([{"text": TEXT, "lang": "de"}])
    assert record["extracted_lang"] == "en"
    assert record["extracted_keywords"]


def test_top_and_min_score():
    many = Extractor.load(top=50).extract(TEXT)
    assert 3 < len(many) < 50
    bar = (many[1].score + many[2].score) / 2
    assert Extractor.load(min_score=bar).extract(TEXT) == many[:2]
    assert Extractor.load(min_score=bar, top=1).extract(TEXT) == many[:1]


def test_a_bad_record_passes_through_in_its_place_and_is_logged(extractor, caplog):
    records = [{"text": {"a": 1}}, {"text": TEXT}, {"body": TEXT}, {"text": TEXT}]
    annotated = list(extractor.annotate(records))
    assert [bool(record["extracted_keywords"]) for record in annotated] == [False, True] * 2
    assert "no 'text' field" in caplog.text


def test_a_bad_record_can_be_diverted(extractor):
    rejects = []
    assert len(list(extractor.annotate(["words", {"text": TEXT}], rejects.append))) == 1
    assert [reject.content for reject in rejects] == ["words"]


def test_a_document_past_the_limit_is_refused(extractor):
    with pytest.raises(KeybeamError, match="limit"):
        extractor.extract("a" * 20_000_001)


@pytest.mark.parametrize("filler", ["x", "heat pump ", "a.", "e\u0301\u0301", "!?", "a@", "A b\n"])
def test_nothing_is_cut_off_a_huge_odd_document(filler):
    text = filler * (1_000_000 // len(filler)) + ". Lighthouses."
    extractor = Extractor.load(top=10, controls={"vocabulary": ["lighthouse"]})
    assert [keyword.end for keyword in extractor.extract(text, lang="en")] == [len(text) - 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"config": "defualt"}, "did you mean 'default'"),
        ({"tpo": 3}, "did you mean 'top'"),
        ({"controls": {"blockd": []}}, "did you mean 'controls.blocked'"),
        ({"selector": {"max_wrods": 3}}, "did you mean 'selector.max_words'"),
        ({"classifier": {"name": "netwrk"}}, "did you mean 'network'"),
        ({"top": 0}, ">= 1.*top"),
        ({"lang": "de"}, "choose from: en, sv"),
        ({"config": "missing.toml"}, "cannot read the config"),
    ],
)
def test_a_mistake_in_the_settings_is_named(settings, message):
    with pytest.raises(KeybeamError, match=message):
        Extractor.load(**settings)


def test_a_skipped_stage_is_named(extractor):
    with pytest.raises(KeybeamError, match="Lemmatize"):
        extractor.select_candidates(extractor.parse(Batch.of([{"text": TEXT}])))


def test_threads_can_share_an_extractor(extractor, documents):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: list(extractor.annotate(documents)), range(16)))
    assert results == [list(extractor.annotate(documents))] * 16


def test_the_engine_imports_nothing_heavy():
    code = (
        "import sys; from keybeam.engine import Extractor; Extractor.load().extract('Heat pumps');"
        "print({'apache_beam', 'nltk', 'sklearn', 'pyarrow', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

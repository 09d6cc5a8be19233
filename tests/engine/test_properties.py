import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keybeam.engine import Batch, Extractor
from keybeam.engine.parse import window_tagger

WORDS = [
    "the",
    "of",
    "and",
    "a",
    "heat",
    "pump",
    "pumps",
    "Solar",
    "panels",
    "C++",
    ".NET",
    "COVID-19",
    "it's",
    "'s",
    "U.S.",
    "42",
    "large",
    "rising",
    "och",
    "att",
    "en",
    "vårdcentralen",
    "hälso-",
    "EU:s",
    "röda",
    "huset",
    "åka",
    "🎉",
    "é",
    "http://a.example",
    ".",
    ",",
    "(",
    ")",
    "-",
    '"',
    "'",
    "/",
]
prose = st.lists(
    st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", " ", " ", "", "\n", "\n\n", "\xa0"])),
    max_size=60,
).map(lambda pairs: "".join(word + gap for word, gap in pairs))
anything = st.text(st.characters(exclude_categories=()), max_size=80)  # lone surrogates too
records = st.fixed_dictionaries(
    {"text": prose | anything},
    optional={"title": prose | anything, "lang": st.sampled_from(["en", "sv", "de"])},
)


@pytest.fixture(scope="module")
def thorough():
    return Extractor.load(top=20, occurrences=True)


@settings(max_examples=400)
@given(records)
def test_offsets_point_at_the_keyword(thorough, record):
    (annotated,) = thorough.annotate([record])
    keywords = annotated["extracted_keywords"]
    for keyword in keywords:
        place = {key: keyword[key] for key in ("field", "start", "end")}
        written = record[keyword["field"]][keyword["start"] : keyword["end"]]
        assert " ".join(written.split()) == keyword["text"] != ""
        assert place in keyword["occurrences"]
        assert len(keyword["occurrences"]) == keyword["count"]
        assert 0 <= keyword["score"] <= 1
    assert [k["score"] for k in keywords] == sorted((k["score"] for k in keywords), reverse=True)
    assert len({keyword["lemma"] for keyword in keywords}) == len(keywords)
    assert {key: annotated[key] for key in record} == record


@given(st.lists(records, max_size=8))
def test_neighbours_and_order_do_not_matter(thorough, some):
    alone = [next(thorough.annotate([record])) for record in some]
    assert list(thorough.annotate(some)) == alone
    assert list(thorough.annotate(some[::-1])) == alone[::-1]


@given(records, st.integers(1, 6))
def test_the_best_few_open_the_longer_list(thorough, record, top):
    few = Extractor.load(top=top, occurrences=True).extract(record["text"])
    assert few == thorough.extract(record["text"])[:top]


def test_batch_size_does_not_change_a_single_score(thorough, documents):
    alone = [next(thorough.annotate([record])) for record in documents]
    assert list(thorough.annotate(documents * 40)) == alone * 40


def test_tagging_in_blocks_changes_nothing(thorough, documents, monkeypatch):
    whole = list(thorough.annotate(documents))
    monkeypatch.setattr(window_tagger, "TOKENS_AT_ONCE", 7)
    assert list(thorough.annotate(documents)) == whole


def test_a_batch_survives_pickling_between_any_two_stages(extractor, documents):
    batch = Batch.of(documents)
    for stage in [
        "parse",
        "lemmatize",
        "select_candidates",
        "featurize",
        "classify",
        "post_process",
    ]:
        batch = pickle.loads(pickle.dumps(getattr(extractor, stage)(batch)))
    assert batch.records == list(extractor.annotate(documents))

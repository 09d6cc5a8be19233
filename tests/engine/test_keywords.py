"""The kinds of fault that users of keyword extractors report."""

import json

import pytest

from keybeam.engine import Extractor


@pytest.fixture(scope="module")
def ten():
    return Extractor.load(top=10)


def texts(extractor, text, title="", lang=None):
    return [keyword.text.lower() for keyword in extractor.extract(text, title, lang)]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("Farms culled hens after H5N1 spread. MERS-CoV is rarer than H5N1.", ["h5n1", "mers-cov"]),
        ("We teach F# and C++ to students who know ASP.NET.", ["f#", "c++", "asp.net"]),
        ("Spending on R&D fell, and R&D jobs moved abroad.", ["r&d"]),
        ("The kiln fires clay\ntiles. Glazed clay\r\ntiles cost more.", ["clay tiles"]),
        ("🚲🚲 Our cafe\u0301 lends cargo bikes. Cargo bikes are free.", ["cargo bikes"]),
        (
            "We measure quality of service in routers. Quality of service is hard to keep.",
            ["quality of service"],
        ),
        ("SJ:s nya tåg får 5G-täckning. Vi vill bl.a. ha 5G-täckning i tunnlar.", ["5g-täckning"]),
        ("Barn- och ungdomspsykiatrin har långa köer.", ["ungdomspsykiatrin"]),
    ],
)
def test_names_and_terms_stay_whole(ten, text, whole):
    found = " | ".join(texts(ten, text))
    assert [term for term in whole if term not in found] == []


@pytest.mark.parametrize(
    ("title", "text", "never"),
    [
        (
            "Night trains",
            "Sleeper cars need staff. Ticket prices, seat maps vary.",
            ["trains sleeper", "staff ticket", "prices seat"],
        ),
        (
            "",
            "A heat pump moves heat, and each cycle costs energy.",
            ["moves heat", "costs energy"],
        ),
        ("", "Background\n\nCoral reefs bleach in warm water.", ["background coral"]),
        ("", "The baker’s oven isn’t hot and we don’t have rye flour.", ["isn", "don", "’t"]),
        ("A GUIDE TO THE CARE OF OLD ROSES", "Prune old roses in March.", ["to the", "the care"]),
        (
            "",
            "Get a refund at https://shop.example/returns or from care@shop.example.",
            ["example", "http"],
        ),
        ("", "Skolan köper bl.a. datorer och t.ex. böcker den 2:a maj.", ["bl.a", "t.ex", "2:a"]),
    ],
)
def test_no_keyword_crosses_a_boundary_or_holds_a_scrap(ten, title, text, never):
    found = " | ".join(texts(ten, text, title))
    assert found
    assert [scrap for scrap in never if scrap in found] == []


def test_the_first_half_of_a_shared_compound_is_no_keyword(ten):
    found = texts(ten, "Mark- och miljödomstolen prövar frågan om mark- och vattenskydd.")
    assert not {"mark", "mark-"} & set(found)


@pytest.mark.parametrize(
    ("text", "lemma", "count"),
    [
        ("Tide pools are rich. A tide pool dries, and other tide pools fill.", "tide pool", 3),
        ("Biblioteket växer. Bibliotekens böcker finns på ett bibliotek.", "bibliotek", 3),
    ],
)
def test_inflections_are_one_keyword(ten, text, lemma, count):
    assert [keyword.count for keyword in ten.extract(text) if keyword.lemma == lemma] == [count]


def test_spelling_variants_are_one_keyword(ten):
    found = texts(ten, "Real-time systems are hard. We test real time systems in a lab.")
    assert len([text for text in found if "time" in text]) == 1


def test_a_phrase_that_hardly_stands_alone_gives_way(ten):
    text = "Ministers ask for scientific advice. " * 5 + "Few follow the advice."
    assert [found for found in texts(ten, text) if "advice" in found] == ["scientific advice"]


def test_a_name_with_of_is_not_split(ten):
    found = texts(ten, "The Bank of England raised rates.")
    assert [text for text in found if "bank" in text or "england" in text] == ["bank of england"]


def test_a_phrase_that_often_stands_alone_stays(ten):
    text = (
        "Queen bees lay eggs. Bees make honey, and bees swarm. Keepers mark queen bees. Bees fly."
    )
    assert {"bee", "queen bee"} <= {keyword.lemma for keyword in ten.extract(text)}


@pytest.mark.parametrize("text", ["Glaciers", "Evaporate", "Quickly!", "Sjukskrivning"])
def test_any_content_word_gives_a_keyword(extractor, text):
    assert texts(extractor, text) == [text.lower().strip("!")]


@pytest.mark.parametrize("text", ["", " \t\n", "?! 42 ... 7", "it is what it is"])
def test_text_without_content_gives_none(ten, text):
    assert ten.extract(text) == []


@pytest.mark.parametrize(
    ("lang", "sentence", "phrase", "lemma"),
    [
        ("en", "They cut {}.", "sales taxes", "sales tax"),
        ("en", "We run {}.", "distributed systems", "distributed system"),
        ("en", "He moved to the {} in May.", "United States", "united states"),
        ("en", "We use {}.", "social media", "social media"),
        ("en", "Storms hit the {} again.", "southern Philippines", "southern philippines"),
        ("en", "We use {} here.", "TLS", "tls"),
        ("en", "We trained two {}.", "SVMs", "svm"),
        ("en", "We wrote three {}.", "blorkifiers", "blorkifier"),
        ("en", "She has {}.", "Parkinson’s disease", "parkinson's disease"),
        ("sv", "Vi lagar de {}.", "trasiga bergvärmepumparna", "trasig bergvärmepump"),
        ("sv", "Vi städar de {}.", "offentliga rummen", "offentligt rum"),
        ("sv", "Hon målar det {}.", "röda huset", "rött hus"),
        ("sv", "De bygger {}.", "nya laddhybridgarage", "nytt laddhybridgarage"),
        ("sv", "Vi följer den {}.", "ökade arbetslösheten", "ökad arbetslöshet"),
        ("sv", "De använder {}.", "sociala medier", "sociala medier"),
        ("sv", "Hon arbetar på {} nu.", "Röda korset", "röda korset"),
        ("sv", "Det är {}:s regler.", "EU", "eu"),
        ("sv", "Vi följer {}.", "EU:s regler", "eu:s regel"),
        ("sv", "Det sker i {}.", "maj", "maj"),
    ],
)
def test_lemmas_are_readable(lang, sentence, phrase, lemma):
    only = Extractor.load(controls={"vocabulary": [phrase]})
    assert [keyword.lemma for keyword in only.extract(sentence.format(phrase), lang=lang)] == [
        lemma
    ]


def test_the_shared_cases(ten, shared):
    for line in (shared / "cases/text.jsonl").read_bytes().splitlines():
        case = json.loads(line)
        (record,) = ten.annotate([case])
        found = [keyword["text"].lower() for keyword in record["extracted_keywords"]]
        for whole in case.get("whole", []):
            assert any(whole.lower() in text for text in found), case["id"]
        assert not {text.lower() for text in case.get("never", [])} & set(found), case["id"]
        for variants in case.get("once", []):
            assert sum(text in variants for text in found) <= 1, case["id"]
        assert bool(found) != case.get("empty", False), case["id"]
        assert case["expect_lang"] in (None, record["extracted_lang"]), case["id"]

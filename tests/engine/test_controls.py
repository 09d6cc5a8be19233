import pytest

from keybeam.engine import Extractor

TEXT = (
    "Acme heat pumps warm old houses. Heat pumps need little power, and the heat pump of a "
    "neighbour runs on solar panels. Our PV modules and a state of the art battery store it."
)


def keywords(top=20, **controls):
    found = Extractor.load(top=top, controls=controls).extract(TEXT)
    return {keyword.lemma: keyword for keyword in found}


def test_a_blocked_phrase_goes_in_every_inflection_but_longer_phrases_stay():
    assert "heat pump" in keywords()
    assert "heat pump" not in keywords(blocked=["Heat Pumps"])
    assert "heat pump" in keywords(blocked=["pump"])


def test_a_phrase_blocked_anywhere_takes_longer_phrases_with_it():
    found = keywords(blocked_anywhere=["pumps", "acme"])
    assert "solar panel" in found
    assert not [lemma for lemma in found if "pump" in lemma or "acme" in lemma]


def test_a_preferred_term_gathers_its_variants_under_its_label():
    found = keywords(preferred={"Photovoltaics": ["solar panel", "PV module"]})
    assert (found["Photovoltaics"].text, found["Photovoltaics"].count) == ("solar panels", 2)
    assert "solar panel" not in found


@pytest.mark.parametrize("top", [None, 1])
def test_a_preferred_term_is_kept_however_it_scores(top):
    assert "Modern" in keywords(top, preferred={"Modern": ["state of the art"]})


def test_a_closed_vocabulary_allows_nothing_else():
    vocabulary = ["houses", "state of the art", "wind power"]
    assert set(keywords(vocabulary=vocabulary)) == {"house", "state of the art"}


def test_phrase_length():
    assert {len(lemma.split()) for lemma in keywords(max_words=1)} == {1}
    assert min(len(lemma.split()) for lemma in keywords(min_words=2)) == 2


def test_controls_match_swedish_inflections():
    text = "Värmepumparna ger värme. Värmepumpens fläkt låter."
    extractor = Extractor.load(top=10, controls={"blocked_anywhere": ["värmepump"]})
    assert {keyword.lemma for keyword in extractor.extract(text)} == {"värme", "fläkt"}

import pytest

from tests.labelled import phrases, stages_of, tagged

# The opening of the thesis's running example, with its tags.
SURVEY = "A/DT new/JJ survey/NN carried/VBD out/RP by/IN the/DT film/NN companies/NNS indicates/VBZ"


def selected(selector, *documents, lang="en"):
    return phrases(tagged(stages_of(selector=selector, lang=lang), *documents))


def test_ngrams_have_up_to_three_words_and_no_stop_word_at_an_end():
    found = selected("ngrams", "new/JJ rate/NN of/IN return/NN ,/, rises/VBZ")
    assert found == ["new", "new rate", "rate", "rate of return", "return", "rises"]


def test_patterns_give_every_match():
    assert selected("patterns", SURVEY) == [
        *("new", "new survey", "survey", "film", "film companies", "companies", "indicates")
    ]


def test_chunks_are_whole_noun_phrases_without_their_determiners():
    assert selected("chunks", SURVEY) == ["new survey", "film companies"]


def test_a_chunk_ends_in_a_noun_and_is_no_stop_word():
    text = "the/DT other/JJ thing/NN is/VBZ a/DT fast/JJ car/NN available/JJ in/IN IT/NNP"
    assert selected("chunks", text) == ["fast car", "IT"]


def test_swedish_chunks_end_at_their_noun():
    text = "Det/DT nya/JJ sjukhuset/NN|DEF gav/VB Anna/PM Berg/PM goda/JJ råd/NN|PLU"
    assert selected("chunks", text, lang="sv") == ["nya sjukhuset", "Anna Berg", "goda råd"]


def test_adjacent_words_are_nouns_and_adjectives():
    found = selected("adjacent", "linear/JJ systems/NNS solve/VB sets/NNS")
    assert found == ["linear", "linear systems", "systems", "sets"]


def test_no_chunk_is_longer_than_ten_words():
    assert selected("chunks", "red/JJ " * 5000 + "car/NN") == ["red " * 9 + "car"]


@pytest.mark.parametrize("selector", ["ngrams", "patterns", "chunks", "adjacent"])
def test_no_phrase_leaves_its_field_or_its_document(selector):
    assert selected(selector, "heat/NN || pump/NN", "house/NN") == ["heat", "pump", "house"]

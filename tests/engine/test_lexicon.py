import unicodedata

import numpy as np
import pytest

from keybeam.engine import Extractor
from keybeam.engine.arrays import unpack
from keybeam.engine.lines import hash_words


@pytest.mark.parametrize("lang", ["en", "sv"])
def test_every_listed_word_is_found_and_no_other(lang):
    knowledge = Extractor.load().stages[lang].knowledge
    listed = unpack(knowledge.part("lexicon").arrays["words"])
    assert knowledge.lexicon.entries(listed).tolist() == list(range(len(listed)))
    assert not knowledge.lexicon.entries(f"{word}§" for word in listed).any()


@pytest.mark.parametrize(
    ("lang", "word", "modifier", "lemma"),
    [
        ("en", "mice", "", "mouse"),
        ("en", "zxq-based-systems", "zxq-based-", "zxq-based-system"),
        ("en", "zxqzqies", "", "zxqzqy"),
        ("en", "1,500", "", "1,500"),
        ("sv", "zxqbilarna", "zxq", "zxqbil"),
    ],
)
def test_a_word_is_known_by_itself_its_last_part_or_its_ending(lang, word, modifier, lemma):
    stages = Extractor.load().stages[lang]
    words = stages.analyse([word]).words
    assert word[: words.prefix[0]] == modifier
    assert stages.knowledge.lexicon.lemmas_of(words, np.zeros(1, np.int32)) == [lemma]


def test_a_hyphenated_word_s_key_is_the_sum_of_its_parts():
    keys = hash_words(["heat", "pump", "heat-pump", "heatpump"])
    assert keys[:2].sum() == keys[2] != keys[3]


def test_decomposed_letters_give_the_same_scores(extractor):
    text = "Björkpollen ger allergi hos många barn på våren."
    composed, decomposed = (
        [(each.lemma, each.score) for each in extractor.extract(unicodedata.normalize(form, text))]
        for form in ("NFC", "NFD")
    )
    assert composed == decomposed != []

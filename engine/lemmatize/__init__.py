"""Stage 2: give each token the key that it is matched by: its lemma, or failing that its stem."""

import numpy as np

from keybeam.engine.arrays import Bools, Bytes, Ints, Keys
from keybeam.engine.columns import ENDS_IN_CAPITAL, HAS_LETTER, NOISE, Documents, Lemmas, Words
from keybeam.engine.compiling import kernel
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.lemmatize.stems import stems
from keybeam.engine.lexicon import Lexicon
from keybeam.engine.lines import Lines, as_lines, find_lines, hash_lines, hash_words


def lemmatize(documents: Documents, knowledge: Knowledge) -> Lemmas:
    word, known = documents.tokens.word, _per_word(documents.words, knowledge.lexicon)
    key, stem, is_base = known.key.take(word), known.stem.take(word), known.is_base.take(word)
    if documents.tagger_lemmas is not None:
        key = hash_words(documents.tagger_lemmas)
        is_base = key == hash_lines(documents.words.lines)[word]
    return Lemmas(key, stem, is_base)


def _per_word(words: Words, lexicon: Lexicon) -> Lemmas:
    key, stem, is_base, unlisted = _listed(
        words.lines, words.shape, words.entry, words.prefix,
        lexicon.lemma, lexicon.lemma_key, lexicon.stem_key, lexicon.paradigm,
    )  # fmt: skip
    if len(unlisted):
        lemmas = lexicon.lemmas_of(words, unlisted)
        lines = as_lines(lemmas)
        is_known = words.entry.take(unlisted) | find_lines(lexicon.index, lines)
        stem[unlisted] = stemmed = hash_words(stems(lemmas, lexicon.language))
        key[unlisted] = np.where(is_known, hash_lines(lines), stemmed)
        written = map(words.text.__getitem__, unlisted.tolist())
        is_base[unlisted] = list(map(str.__eq__, lemmas, written))
    return Lemmas(key, stem, is_base)


@kernel
def _listed(
    lines: Lines,
    shape: Bytes,
    entries: Ints,
    prefix: Ints,
    lemma: Ints,
    lemma_key: Keys,
    stem_key: Keys,
    paradigm: Ints,
) -> tuple[Keys, Keys, Bools, Ints]:
    """`Lemmas` for each word, and the words for which the lexicon alone cannot give them."""
    key = hash_lines(lines)
    stem, is_base = key.copy(), np.ones(len(key), np.bool_)
    unlisted, count = np.empty(len(key), np.int32), 0
    for word, entry in enumerate(entries):
        # Numbers, symbols and addresses match only themselves, and "TLS" is no plural.
        if shape[word] & (HAS_LETTER | NOISE) != HAS_LETTER:
            continue
        if shape[word] & ENDS_IN_CAPITAL and not paradigm[entry]:
            continue
        key[word], stem[word] = lemma_key[entry], stem_key[entry]
        is_base[word] = lemma[entry] == entry
        unlisted[count] = word
        count += not entry or prefix[word] > 0
    return key, stem, is_base, unlisted[:count]

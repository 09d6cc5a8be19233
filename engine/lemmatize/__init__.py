"""Stage 2: give each token the key that it is matched by: its lemma, or failing that its stem."""

from keybeam.engine.columns import ENDS_IN_CAPITAL, HAS_LETTER, NOISE, Documents, Lemmas, Words
from keybeam.engine.hashing import hash_words
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.lemmatize.stems import stems
from keybeam.engine.lexicon import Lexicon


def lemmatize(documents: Documents, knowledge: Knowledge) -> Lemmas:
    word, known = documents.tokens.word, _per_word(documents.words, knowledge.lexicon)
    key, stem, is_base = known.key.take(word), known.stem.take(word), known.is_base.take(word)
    if documents.tagger_lemmas is not None:
        key = hash_words(documents.tagger_lemmas)
        is_base = key == hash_words(documents.words.text)[word]
    return Lemmas(key, stem, is_base)


def _per_word(words: Words, lexicon: Lexicon) -> Lemmas:
    entry = words.entry
    key, stem = lexicon.lemma_key.take(entry), lexicon.stem_key.take(entry)
    is_base = lexicon.lemma.take(entry) == entry

    is_unlisted = (entry == 0) | (words.prefix > 0)
    # Numbers, symbols and addresses match only themselves, and "TLS" is no plural.
    is_word = words.shape & (HAS_LETTER | NOISE) == HAS_LETTER
    is_word &= (words.shape & ENDS_IN_CAPITAL == 0) | (lexicon.paradigm.take(entry) > 0)
    literal = (~is_word).nonzero()[0]
    key[literal] = stem[literal] = hash_words([words.text[index] for index in literal.tolist()])
    is_base[literal] = True

    unlisted = (is_word & is_unlisted).nonzero()[0]
    written = [words.text[index] for index in unlisted.tolist()]
    heads = entry[unlisted].tolist()
    lemmas = list(map(lexicon.lemma_of, written, heads, words.prefix[unlisted].tolist()))
    stemmed = stems(lemmas, lexicon.language)
    matched = [
        lemma if head or lemma in lexicon.entry_of else fallback
        for lemma, head, fallback in zip(lemmas, heads, stemmed, strict=True)
    ]
    key[unlisted], stem[unlisted] = hash_words(matched), hash_words(stemmed)
    is_base[unlisted] = list(map(str.__eq__, lemmas, written))
    return Lemmas(key, stem, is_base)

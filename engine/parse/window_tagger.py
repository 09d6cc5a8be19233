"""The shipped tagger: a small network over a window of five words."""

import numpy as np

from keybeam.engine.arrays import Bools, Bytes, Floats, Ints
from keybeam.engine.columns import CAPITALISED, STARTS_PARAGRAPH, Tokens, Words
from keybeam.engine.compiling import kernel
from keybeam.engine.hashing import HASH_START, mix
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.layers import ROWS_AT_ONCE, activate, add_rows, compact, load_weights
from keybeam.engine.lexicon import PARADIGMS, Lexicon
from keybeam.engine.lines import Lines
from keybeam.engine.methods import Tagger
from keybeam.engine.records import Passage

REACH = 2
WINDOW = 2 * REACH + 1
TOKENS_AT_ONCE = 4096  # keeps their words' table in the processor's cache

# A word is described by its traits, each a row of one table.
SUFFIX_LENGTHS = 4
TRAITS = 5 + SUFFIX_LENGTHS
_COMMON_WORDS, _SHAPES, _RARITIES, _AFFIXES = 8192, 256, 64, 8192
_SHAPES_AT, _RARITIES_AT = _COMMON_WORDS, _COMMON_WORDS + _SHAPES
_PARADIGMS_AT = _RARITIES_AT + _RARITIES
_AFFIXES_AT = _PARADIGMS_AT + PARADIGMS
TRAIT_ROWS = _AFFIXES_AT + _AFFIXES


class WindowTagger(Tagger, frozen=True):
    def needs(self) -> tuple[str, ...]:
        return ("tagger",)

    def tag(
        self, passages: list[Passage], tokens: Tokens, words: Words, knowledge: Knowledge
    ) -> tuple[Bytes, None]:
        weights = knowledge.part("tagger").prepared(load_weights)
        embedded = _embed(words, weights, knowledge.lexicon)
        tags = np.empty(len(tokens.word), np.uint8)
        for start in range(0, len(tags), TOKENS_AT_ONCE):
            near = slice(max(start - REACH, 0), start + TOKENS_AT_ONCE + REACH)
            present, word = compact(tokens.word[near], len(embedded))
            rows = windows(word, tokens.flags[near])[start - near.start :][:TOKENS_AT_ONCE]
            _tag_windows(embedded.take(present, axis=0), rows, weights, tags[start:])
        return tags, None


def _embed(words: Words, weights: dict[str, Floats], lexicon: Lexicon) -> Floats:
    rows = lexicon.vector_row.take(words.entry)
    embedded = np.empty((len(rows), len(weights["embedding_bias"])), np.float32)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        np.matmul(lexicon.vectors_of(rows[some]), weights["vector"], out=embedded[some])
    add_rows(embedded, weights["traits"], word_traits(words, lexicon), 1.0)
    return activate(embedded, weights["embedding_bias"], -np.inf)


def _tag_windows(embedded: Floats, rows: Ints, weights: dict[str, Floats], tags: Bytes) -> None:
    # What a word adds to the hidden layer from each place in the window is worked out once.
    units = len(weights["hidden_bias"])
    table = np.empty((len(embedded) + 1, WINDOW * units), np.float32)
    table[0] = 0
    np.matmul(embedded, weights["hidden"], out=table[1:])
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[start : start + ROWS_AT_ONCE]
        hidden = add_rows(
            np.zeros((len(some), units), np.float32), table.reshape(-1, units), some, 1.0
        )
        logits = weights["output"].T @ activate(hidden, weights["hidden_bias"], 0.0).T
        _pick(logits, weights["output_bias"], tags[start:])


@kernel
def _pick(logits: Floats, bias: Floats, tags: Bytes) -> None:
    """Each token's best tag. With a row for each tag, many tokens are compared at once."""
    best = np.full(logits.shape[1], -np.inf, np.float32)
    best_tag = np.zeros(len(best), np.int32)
    for tag in range(len(logits)):
        for token in range(len(best)):
            logit = logits[tag, token] + bias[tag]
            best_tag[token] = np.int32(tag) if logit > best[token] else best_tag[token]
            best[token] = max(best[token], logit)
    for token in range(len(best)):
        tags[token] = best_tag[token]


@kernel
def windows(word: Ints, flags: Bytes) -> Ints:
    """For each token and place, (word + 1) * WINDOW + place. Word -1 lies outside the paragraph."""
    rows = np.empty((len(word), WINDOW), np.int32)
    for token in range(len(word)):
        rows[token, REACH] = (word[token] + 1) * WINDOW + REACH
        left = right = True
        for step in range(1, REACH + 1):
            left = left and token >= step and not flags[token - step + 1] & STARTS_PARAGRAPH
            right = (
                right and token + step < len(word) and not flags[token + step] & STARTS_PARAGRAPH
            )
            rows[token, REACH - step] = (
                (word[token - step] + 1 if left else 0) * WINDOW + REACH - step
            )
            rows[token, REACH + step] = (
                (word[token + step] + 1 if right else 0) * WINDOW + REACH + step
            )
    return rows


def word_traits(words: Words, lexicon: Lexicon) -> Ints:
    """Per word: its shape, its rarity, itself if common, its paradigm, its opening, its endings."""
    return _traits(
        words.lines, words.shape, words.entry, words.prefix,
        lexicon.paradigm, lexicon.zipf, lexicon.is_stop,
    )  # fmt: skip


@kernel
def _traits(
    lines: Lines,
    shape: Bytes,
    entries: Ints,
    prefix: Ints,
    paradigm: Ints,
    zipf: Floats,
    is_stop: Bools,
) -> Ints:
    traits, text = np.empty((len(shape), TRAITS), np.int32), lines.text
    for word in range(len(shape)):
        start, end = lines.bounds[word], lines.bounds[word + 1] - 1
        entry = entries[word]
        whole = 0 if prefix[word] else entry
        rarity = 7 if is_stop[whole] else min(max(int(zipf[whole]), 3), 5) if whole else 0
        is_capitalised, is_name_like = shape[word] & CAPITALISED > 0, paradigm[whole] == 0
        traits[word, 0] = _SHAPES_AT + shape[word]
        traits[word, 1] = _RARITIES_AT + 4 * rarity + 2 * is_capitalised + is_name_like
        traits[word, 2] = whole if whole < _COMMON_WORDS else 0
        traits[word, 3] = _PARADIGMS_AT + paradigm[entry]
        opening = mix(mix(np.uint64(1), text[start]), text[min(start + 1, end)])
        traits[word, 4] = _AFFIXES_AT + int(opening % np.uint64(_AFFIXES))
        ending = HASH_START
        for length in range(1, SUFFIX_LENGTHS + 1):
            ending = mix(ending, text[end - length] if end - length >= start else 0)
            traits[word, 4 + length] = _AFFIXES_AT + int(ending % np.uint64(_AFFIXES))
    return traits

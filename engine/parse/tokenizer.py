"""Splitting text into tokens, with their offsets and the boundaries between them."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from keybeam.engine.arrays import Bytes, CodePoints, Ints, Keys, code_points, from_code_points
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    DANGLING,
    ENDS_IN_CAPITAL,
    HAS_DIGIT,
    HAS_LETTER,
    HYPHENATED,
    IN_TITLE,
    NOISE,
    STARTS_LINE,
    STARTS_PARAGRAPH,
    STARTS_SENTENCE,
    Tokens,
)
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.hashing import hash_text, number_keys
from keybeam.engine.parse.characters import (
    DIGIT,
    LINE_BREAK,
    LOWER,
    MARK,
    SPACE,
    UPPER,
    kind_of,
)
from keybeam.engine.records import Passage

LONGEST_WORD = 64
# Lines of wrapped prose are about this long. Other lines are headings, items or paragraphs.
WRAPPED_LINE = (40, 130)

TAB, NEWLINE, RETURN, DOT, COMMA, COLON, SLASH, AT, PLUS, HASH, SMALL_S = map(ord, "\t\n\r.,:/@+#s")
HYPHENS = tuple(map(ord, "-‐‑"))
APOSTROPHES = tuple(map(ord, "'’"))
JOINERS = (*HYPHENS, *map(ord, "&_"))
SENTENCE_ENDS = tuple(map(ord, ".!?…"))
OPENERS = tuple(map(ord, '"“”‘«([`*•-–—#'))

_PADDING = "\n\n\n\n"  # around every passage, so that no rule looks into a neighbour
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")  # a log's colours, whose ends look like words


def tokenize(documents: Sequence[Sequence[Passage]]) -> tuple[Tokens, str, Bytes]:
    """The documents' tokens, their distinct words on a line each, and those words' shapes."""
    passages = [passage for document in documents for passage in document]
    joined = _PADDING.join(["", *[passage.text for passage in passages], ""])
    text = code_points(_TERMINAL_CODE.sub(lambda code: "\x1b" * len(code[0]), joined))
    lengths = np.array([len(passage.text) for passage in passages], np.int32)
    is_title = np.array([passage.is_title for passage in passages], np.uint8)
    passage, origin, start, end, flags, spelling = _scan(text, lengths, is_title)

    word, word_bounds = number_keys(spelling, np.array([0, len(spelling)], np.int32))
    listed, shape = _list_words(text, origin, passage, start, end, word, word_bounds[1])
    first_passages = np.array([0, *accumulate(map(len, documents))], np.int32)
    bounds = passage.searchsorted(first_passages).astype(np.int32)
    return Tokens(bounds, passage, start, end, word, flags), _fold(from_code_points(listed)), shape


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).lower()
    return folded.replace("’", "'").replace("‐", "-").replace("\xad", "")


@kernel
def _scan(
    text: CodePoints, lengths: Ints, is_title: Bytes
) -> tuple[Ints, Ints, Ints, Ints, Bytes, Keys]:
    """Each token's passage; where each passage starts; the tokens' offsets, flags and hashes."""
    # Room for the worst case costs nothing: pages that are never written are never allocated.
    passage = np.empty(len(text), np.int32)
    start = np.empty(len(text), np.int32)
    end = np.empty(len(text), np.int32)
    flags = np.empty(len(text), np.uint8)
    spelling = np.empty(len(text), np.uint64)
    origin = np.empty(len(lengths), np.int32)
    count = stop = 0
    for index in range(len(lengths)):
        at = line_start = origin[index] = stop + len(_PADDING)
        stop = at + lengths[index]
        pending = STARTS_PARAGRAPH | STARTS_SENTENCE | STARTS_LINE
        while at < stop:
            char = text[at]
            kind = kind_of(char)
            if kind == SPACE:
                pending |= STARTS_PARAGRAPH if char == TAB else 0
                at += 1
            elif kind == LINE_BREAK:
                if pending & STARTS_LINE or _ends_block(text, at, at - line_start):
                    pending |= STARTS_PARAGRAPH | STARTS_SENTENCE
                pending |= STARTS_LINE
                at = line_start = at + (2 if char == RETURN and text[at + 1] == NEWLINE else 1)
            else:
                token_end = _token_end(text, at)
                passage[count], spelling[count] = index, hash_text(text, at, token_end)
                start[count], end[count] = at - origin[index], token_end - origin[index]
                flags[count] = pending | (IN_TITLE if is_title[index] else 0)
                count += 1
                if kind >= MARK or token_end - at > 3:
                    pending = 0
                elif char in SENTENCE_ENDS:
                    pending = STARTS_SENTENCE
                else:  # the first word after an opening quote or a bullet still starts the sentence
                    pending &= STARTS_SENTENCE if char in OPENERS else 0
                at = token_end
    return passage[:count], origin, start[:count], end[:count], flags[:count], spelling[:count]


@inlined
def _ends_block(text: CodePoints, at: int, line_length: int) -> bool:
    """Whether a single line break ends a heading or an item, rather than wrapping a sentence."""
    if WRAPPED_LINE[0] <= line_length <= WRAPPED_LINE[1]:
        return False
    following = kind_of(text[at + 2 if text[at] == RETURN and text[at + 1] == NEWLINE else at + 1])
    return following in (UPPER, DIGIT)


@inlined
def _token_end(text: CodePoints, start: int) -> int:
    at = start + 1
    if kind_of(text[start]) < DIGIT and not _is_prefix(text, start):
        while text[at] == text[start]:  # "..." and "---" are one token each
            at += 1
        return at
    dotted = False
    while True:
        while kind_of(text[at]) >= MARK:
            at += 1
        if kind_of(text[at]) <= LINE_BREAK:
            return at
        if _starts_address(text, at, dotted):
            while kind_of(text[at]) > LINE_BREAK:
                at += 1
            while kind_of(text[at - 1]) < MARK:  # the sentence's own punctuation
                at -= 1
            return at
        if not _joins(text, at):
            return at + _suffix_length(text, at, dotted)
        dotted |= text[at] == DOT and kind_of(text[at + 1]) >= LOWER
        at += 1


@inlined
def _is_prefix(text: CodePoints, at: int) -> bool:
    """The dot of ".NET", the apostrophe of a possessive "'s", or the colon of "EU:s" and "3:e"."""
    if text[at] == COLON:
        is_short = min(kind_of(text[at + 2]), kind_of(text[at + 3])) < MARK
        return kind_of(text[at - 1]) >= MARK and kind_of(text[at + 1]) == LOWER and is_short
    if text[at] == DOT:
        capitals = kind_of(text[at + 1]) == UPPER and kind_of(text[at + 2]) == UPPER
        return capitals and (kind_of(text[at - 1]) <= LINE_BREAK or text[at - 1] in OPENERS)
    is_s = text[at + 1] | 32 == SMALL_S and kind_of(text[at + 2]) < MARK
    return bool(text[at] in APOSTROPHES and is_s)


@inlined
def _starts_address(text: CodePoints, at: int, dotted: bool) -> bool:
    if text[at] == COLON:
        return bool(text[at + 1] == SLASH and text[at + 2] == SLASH)
    goes_on = kind_of(text[at + 1]) >= DIGIT
    is_path = dotted and text[at] == SLASH and kind_of(text[at - 1]) == LOWER
    return bool(goes_on and (text[at] == AT or is_path))


@inlined
def _joins(text: CodePoints, at: int) -> bool:
    """Whether a symbol in the middle of a word belongs to it."""
    char, before, after = text[at], kind_of(text[at - 1]), kind_of(text[at + 1])
    if after < DIGIT:
        return False
    if char in JOINERS:
        return True
    if char in APOSTROPHES:
        return not _is_prefix(text, at)
    if char == DOT:  # "Node.js" and "3.5", but not "the end.Next sentence"
        return after != UPPER or (before == UPPER and kind_of(text[at + 2]) != LOWER)
    if char == SLASH:  # "TCP/IP" and "24/7", but not "cats/dogs"
        return before != LOWER and after != LOWER and kind_of(text[at + 2]) != LOWER
    return bool(char in (COMMA, COLON) and before == DIGIT and after == DIGIT)


@inlined
def _suffix_length(text: CodePoints, at: int, dotted: bool) -> int:
    """How many symbols after a word belong to it: "C++", "C#", "U.S." and "hälso-"."""
    char, after = text[at], text[at + 1]
    if kind_of(text[at - 1]) == DIGIT:
        return 0
    if char == PLUS:
        return 2 if after == PLUS else 0
    if char == HASH:
        return int(kind_of(text[at - 1]) == UPPER and kind_of(after) < MARK)
    if char == DOT:
        return int(dotted and text[at - 2] == DOT)
    return int(char in HYPHENS and (kind_of(after) <= LINE_BREAK or after == COMMA))


@kernel
def _list_words(
    text: CodePoints, origin: Ints, passage: Ints, start: Ints, end: Ints, word: Ints, count: int
) -> tuple[CodePoints, Bytes]:
    """Each distinct word on a line of its own, and its shape."""
    listed = np.empty(len(text) + count, np.uint32)
    shape = np.empty(count, np.uint8)
    size = seen = 0
    for token in range(len(word)):
        if word[token] == seen:
            first = origin[passage[token]] + start[token]
            spelling = text[first : first + min(end[token] - start[token], LONGEST_WORD)]
            for char in spelling:
                listed[size] = char
                size += 1
            listed[size] = NEWLINE
            size += 1
            shape[seen] = _shape(spelling)
            seen += 1
    return listed[:size], shape


@inlined
def _shape(spelling: CodePoints) -> int:
    shape = NOISE if len(spelling) >= LONGEST_WORD or spelling[0] == COLON else 0
    small = capitals = dots = slashes = 0
    for char in spelling:
        kind = kind_of(char)
        small += kind == LOWER
        capitals += kind == UPPER
        dots += char == DOT
        slashes += char == SLASH
        shape |= HAS_DIGIT if kind == DIGIT else 0
        shape |= HYPHENATED if char in HYPHENS else 0
        shape |= NOISE if char == AT else 0
    if not small + capitals:
        return shape
    is_script = small > 4 and spelling[-3] == DOT and spelling[-1] == SMALL_S  # "node.js"
    if (dots and not capitals and not is_script) or (slashes and (dots or slashes > 1)):
        shape |= NOISE
    shape |= CAPITALISED if kind_of(spelling[0]) == UPPER else 0
    shape |= ACRONYM if capitals >= max(2, small) else 0
    shape |= ENDS_IN_CAPITAL if kind_of(spelling[-1]) == UPPER else 0
    shape |= DANGLING if spelling[-1] in HYPHENS else 0
    return shape | HAS_LETTER

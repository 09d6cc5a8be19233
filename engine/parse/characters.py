"""The kinds of character that the tokenizer tells apart, as a table for compiled code."""

import unicodedata
from itertools import chain

import numpy as np

from keybeam.engine.arrays import Bytes
from keybeam.engine.compiling import inlined

# Ordered, so that `kind >= MARK` means "part of a word".
SPACE, LINE_BREAK, SYMBOL, MARK, DIGIT, LOWER, UPPER = range(7)

_TABLE_SIZE = 0x3100  # alphabets and punctuation; ideographs and emoji come after it


def _kinds() -> Bytes:
    chars = np.arange(_TABLE_SIZE, dtype=np.uint32).view("U1")
    kinds = np.full(_TABLE_SIZE, SYMBOL, np.uint8)
    kinds[np.strings.isalpha(chars)] = LOWER
    kinds[np.strings.isalpha(chars) & np.strings.isupper(chars)] = UPPER
    kinds[np.strings.isdigit(chars)] = DIGIT
    kinds[np.strings.isspace(chars)] = SPACE
    kinds[[0x0A, 0x0B, 0x0C, 0x0D, 0x85, 0x2028, 0x2029]] = LINE_BREAK
    for code in chain(range(0x300, 0x1100), range(0x1AB0, 0x1E00)):
        if unicodedata.category(chr(code)).startswith("M"):
            kinds[code] = MARK
    kinds[0xAD] = MARK  # a soft hyphen is invisible inside its word
    return kinds


_KINDS = _kinds()


@inlined
def kind_of(char: int) -> int:
    if char < _TABLE_SIZE:
        return int(_KINDS[char])
    is_letter = 0x3400 <= char < 0xD7A4 or 0xFB00 <= char < 0xFB07  # CJK, Hangul; "ﬁ" from PDFs
    return LOWER if is_letter else SYMBOL

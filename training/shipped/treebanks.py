"""CoNLL-U treebanks as text, with a gold tag for each of keybeam's own tokens."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from keybeam.engine.arrays import Bytes
from keybeam.engine.columns import HYPHENATED, Tokens, Words
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.parse.tokenizer import tokenize
from keybeam.engine.records import Passage


class Token(NamedTuple):
    form: str
    xpos: str
    space_after: bool


Sentence = list[Token]


class Tagged(NamedTuple):
    passages: list[Passage]
    tokens: Tokens
    words: Words
    tags: Bytes


def read_treebank(path: Path) -> Iterator[Sentence]:
    for block in gzip.decompress(path.read_bytes()).decode().split("\n\n"):
        sentence = []
        joined_until, space_after_joined = 0, True
        for row in (line.split("\t") for line in block.split("\n") if line[:1].isdigit()):
            space_after = "SpaceAfter=No" not in row[9]
            if "-" in row[0]:  # one written word, such as "don't", made of the next few
                joined_until, space_after_joined = int(row[0].split("-")[1]), space_after
            elif row[0].isdigit():
                if int(row[0]) <= joined_until:
                    space_after = int(row[0]) == joined_until and space_after_joined
                sentence.append(Token(row[1], row[4], space_after))
        if sentence:
            yield sentence


def align(sentences: Sequence[Sentence], knowledge: Knowledge) -> Tagged:
    """Write the sentences out as running text, tokenize it, and carry the tags over."""
    language = knowledge.language
    written, starts, gold = [], [], []
    length = 0
    for number, sentence in enumerate(sentences):
        # A heading is a paragraph or, as in much scraped text, runs into what follows.
        ends = " " if sentence[-1].form in ".!?" or number % 2 else "\n\n"
        for index, token in enumerate(sentence, start=1):
            starts.append(length)
            gold.append(language.tags.index(language.tag_of(token.xpos)))
            written.append(
                token.form + (ends if index == len(sentence) else " " * token.space_after)
            )
            length += len(written[-1])
    passages = [Passage("text", "".join(written), False)]
    tokens, lines, shape = tokenize([passages])
    words = knowledge.lexicon.look_up(lines, shape)
    first, last = (
        np.array(gold, np.uint8)[np.searchsorted(starts, offsets, side="right") - 1]
        for offsets in (tokens.start, tokens.end - 1)
    )
    # Where the treebank splits a word, the last part of "rule-based" decides, the first of "don't".
    is_compound = shape[tokens.word] & HYPHENATED > 0
    has_head = language.role_of_tag[last] <= Role.COMPARATIVE
    tags = np.where(is_compound & has_head, last, first)
    if "END" in language.tags:
        is_ending = np.array([word[0] == ":" and word[1:].isalpha() for word in words.text])
        tags[is_ending[tokens.word]] = language.tags.index("END")
    return Tagged(passages, tokens, words, tags)

"""What the features are made from: facts about each token, and about each word family."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Bools, Bytes, Floats, Ints
from keybeam.engine.candidates.runs import CONTENT, ENDS, STARTS, places
from keybeam.engine.columns import (
    ACRONYM,
    CAPITALISED,
    IN_TITLE,
    STARTS_PARAGRAPH,
    STARTS_SENTENCE,
    Documents,
    Tokens,
)
from keybeam.engine.compiling import inlined, kernel
from keybeam.engine.hashing import number_keys
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.lexicon import VECTOR_STEP

COMMONEST_ZIPF = 7.0
UNLISTED_ZIPF = 1.5
LONGEST_TITLE, LONGEST_LEAD = 25, 60  # tokens
_UNIT = 4096
_CASE = CAPITALISED | ACRONYM

_LOGS = np.log(np.arange(4096).clip(1)).astype(np.float32)


class Evidence(NamedTuple):
    # Per document
    bounds: Ints
    title_end: Ints  # the token after the title, or after an opening that reads like one
    lead_end: Ints  # and after the first sentence
    # Per token
    flags: Bytes
    shape: Bytes
    role: Bytes
    before: Bytes  # the role of the token before
    after: Bytes
    opens_run: Bools  # no candidate reaches further left
    closes_run: Bools
    characters: Ints
    is_unlisted: Bools
    zipf: Floats  # centred and scaled
    family: Ints
    # Per family: the tokens of one document that share a stem
    uses: Ints
    first_use: Ints
    is_in_title: Bools
    salience: Floats  # frequent here and rare in general, relative to the document's most salient
    topic: Floats  # likeness in meaning to the rest of the document
    lead: Floats  # and to its lead


def gather_evidence(documents: Documents, knowledge: Knowledge) -> Evidence:
    tokens, words, lexicon = documents.tokens, documents.words, knowledge.lexicon
    role, place = documents.roles, places(documents, knowledge)
    shape, characters, is_unlisted, zipf, scaled_zipf, vector_row = _spread(
        tokens.word, words.lines.bounds, words.shape, words.entry, words.prefix,
        lexicon.zipf, lexicon.vector_row,
    )  # fmt: skip
    title_end, lead_end = _openings(tokens, shape, place)
    family, bounds = number_keys(documents.lemmas.stem, tokens.bounds)
    uses, first_use, is_in_title, salience = _families(family, bounds, place, zipf, title_end)
    before, after, opens_run, closes_run = _neighbours(tokens.flags, role, place)
    topic, lead = _likeness(bounds, first_use, salience, lead_end, vector_row, lexicon.vectors)
    return Evidence(
        tokens.bounds, title_end, lead_end,
        tokens.flags, shape, role, before, after, opens_run, closes_run,
        characters, is_unlisted, scaled_zipf, family,
        uses, first_use, is_in_title, salience, topic, lead,
    )  # fmt: skip


@inlined
def log(count: int) -> np.float32:
    return np.float32(_LOGS[count] if count < len(_LOGS) else np.log(np.float64(count)))


@inlined
def write(values: Floats, candidate: int, at: int, row: tuple[Any, ...]) -> None:
    """Put some of a candidate's features in its row, from column `at`."""
    for column in range(len(row)):
        values[np.uint64(candidate), np.uint64(at + column)] = row[column]


@kernel
def _spread(
    words: Ints,
    lines: Ints,
    shapes: Bytes,
    entry: Ints,
    prefix: Ints,
    zipfs: Floats,
    vector_rows: Ints,
) -> tuple[Bytes, Ints, Bools, Floats, Floats, Ints]:
    """What is known of each word, for each of its tokens."""
    size = len(words)
    shape, is_unlisted = np.empty(size, np.uint8), np.empty(size, np.bool_)
    characters, vector_row = np.empty(size, np.int32), np.empty(size, np.int32)
    zipf, scaled_zipf = np.empty(size, np.float32), np.empty(size, np.float32)
    for token in range(size):
        word = words[token]
        shape[token], vector_row[token] = shapes[word], vector_rows[entry[word]]
        characters[token] = lines[word + 1] - lines[word] - 1
        is_unlisted[token] = (entry[word] == 0) | (prefix[word] > 0)
        zipf[token] = UNLISTED_ZIPF if is_unlisted[token] else zipfs[entry[word]]
        scaled_zipf[token] = (zipf[token] - np.float32(4)) / np.float32(1.5)
    return shape, characters, is_unlisted, zipf, scaled_zipf, vector_row


@kernel
def _neighbours(flags: Bytes, role: Bytes, place: Bytes) -> tuple[Bytes, Bytes, Bools, Bools]:
    before, after = np.empty_like(role), np.empty_like(role)
    opens_run, closes_run = np.empty(len(role), np.bool_), np.empty(len(role), np.bool_)
    for token in range(len(role)):
        is_first = flags[token] & STARTS_PARAGRAPH > 0
        is_last = token + 1 == len(role) or flags[token + 1] & STARTS_PARAGRAPH > 0
        before[token] = Role.EDGE.value if is_first else role[token - 1]
        after[token] = Role.EDGE.value if is_last else role[token + 1]
        opens_run[token] = is_first or not place[token - 1] & STARTS
        closes_run[token] = is_last or not place[token + 1] & ENDS or after[token] >= Role.GERUND
    return before, after, opens_run, closes_run


@kernel
def _openings(tokens: Tokens, shape: Bytes, place: Bytes) -> tuple[Ints, Ints]:
    title_ends = np.empty(len(tokens.bounds) - 1, np.int32)
    lead_ends = np.empty_like(title_ends)
    for document in range(len(title_ends)):
        start = token = tokens.bounds[document]
        stop = tokens.bounds[document + 1]
        while token < stop and tokens.flags[token] & IN_TITLE:
            token += 1
        if token == start:
            token = _implied_title_end(
                start, min(stop, start + LONGEST_TITLE), tokens.flags, shape, place
            )
        title_ends[document] = token
        stop = min(stop, token + LONGEST_LEAD)
        token = min(token + 3, stop)
        while token < stop and not tokens.flags[token] & STARTS_SENTENCE:
            token += 1
        lead_ends[document] = token
    return title_ends, lead_ends


@inlined
def _implied_title_end(start: int, stop: int, flags: Bytes, shape: Bytes, place: Bytes) -> int:
    """Text often opens with its title: as a paragraph, or run together with the first sentence."""
    for token in range(start + 1, stop):
        if flags[token] & STARTS_PARAGRAPH:
            return token
        if flags[token] & STARTS_SENTENCE:
            break
        case, case_before = shape[token] & _CASE, shape[token - 1] & _CASE
        if token > start + 2 and case == CAPITALISED != case_before and place[token - 1] & ENDS:
            return token
    return start


@kernel
def _families(
    family: Ints, bounds: Ints, place: Bytes, zipf: Floats, title_end: Ints
) -> tuple[Ints, Ints, Bools, Floats]:
    uses = np.zeros(bounds[-1], np.int32)
    first_use = np.empty(bounds[-1], np.int32)
    for token in range(len(family) - 1, -1, -1):
        uses[family[token]] += 1
        first_use[family[token]] = token
    is_in_title, salience = np.empty(bounds[-1], np.bool_), np.zeros(bounds[-1], np.float32)
    for document in range(len(bounds) - 1):
        most = np.float32(1e-6)
        for one in range(bounds[document], bounds[document + 1]):
            is_in_title[one] = first_use[one] < title_end[document]
            if place[first_use[one]] & CONTENT:
                rarity = max(COMMONEST_ZIPF - max(zipf[first_use[one]], 3.0), 0.0)
                salience[one] = uses[one] ** np.float32(0.5) * log(uses[one] + 1) * rarity
                most = max(most, salience[one])
        for one in range(bounds[document], bounds[document + 1]):
            salience[one] *= 2 / most
    return uses, first_use, is_in_title, salience


@kernel
def _likeness(
    bounds: Ints,
    first_use: Ints,
    salience: Floats,
    lead_end: Ints,
    vector_row: Ints,
    vectors: NDArray[np.int8],
) -> tuple[Floats, Floats]:
    """Cosines, times three, with the weighted sums of the document's and its lead's vectors."""
    topic, lead = np.zeros(len(salience), np.float32), np.zeros(len(salience), np.float32)
    size = vectors.shape[1]
    for document in range(len(bounds) - 1):
        # Whole numbers, so that the sums may be taken in any order, which is much faster.
        whole, opening = np.zeros(size, np.int32), np.zeros(size, np.int32)
        for one in range(bounds[document], bounds[document + 1]):
            weight, row = np.int32(salience[one] * 16), np.uint64(vector_row[first_use[one]])
            if weight:
                for axis in range(size):
                    whole[axis] += weight * vectors[row, axis]
                if first_use[one] < lead_end[document]:
                    for axis in range(size):
                        opening[axis] += weight * vectors[row, axis]
        to_whole, to_opening = _direction(whole), _direction(opening)
        for one in range(bounds[document], bounds[document + 1]):
            if salience[one]:
                row = np.uint64(vector_row[first_use[one]])
                along_whole = along_opening = np.int32(0)
                for axis in range(size):
                    value = np.int32(vectors[row, axis])
                    along_whole = np.int32(along_whole + value * to_whole[axis])
                    along_opening = np.int32(along_opening + value * to_opening[axis])
                scale = 3 * VECTOR_STEP / (_UNIT * size**0.5)
                topic[one], lead[one] = scale * along_whole, scale * along_opening
    return topic, lead


@kernel
def _direction(vector: Ints) -> NDArray[np.int16]:
    """The vector scaled to a length of _UNIT."""
    squares = 1.0
    for value in vector:
        squares += float(value) ** 2
    direction = np.empty(len(vector), np.int16)
    for axis in range(len(vector)):
        direction[axis] = vector[axis] * (_UNIT / squares**0.5)
    return direction

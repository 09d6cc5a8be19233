"""Training and measuring the window tagger."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.special import softmax

from keybeam.engine.arrays import Arrays
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import Role
from keybeam.engine.layers import add_rows, store_weights
from keybeam.engine.parse.window_tagger import (
    TRAIT_ROWS,
    WINDOW,
    WindowTagger,
    windows,
    word_traits,
)
from keybeam.training.backpropagation import Dropout, Layers, random_layers, table_gradient
from keybeam.training.optimiser import Adam, minibatches
from keybeam.training.shipped.treebanks import Sentence, align, read_treebank

# Every nth sentence of each: the biomedical papers must not outweigh the web text.
TREEBANKS = {"en": {"en_ewt-train": 1, "en_craft-train": 2}, "sv": {"sv_talbanken-train": 1}}
EMBEDDING, HIDDEN = 32, 48
BATCH, RATE = 512, 0.008
STEPS = {"en": 20_000, "sv": 2500}
# The shares of the sentences that are repeated in capitals, and in Title Case.
CAPITALS, TITLE_CASE = 0.025, {"en": 0.1, "sv": 0.0}
# How often each trait is hidden, so that the tagger learns to do without a known word or ending.
FORGET = np.array([0, 0, 0.2, 0.1, 0.3, 0.05, 0.1, 0.2, 0.3], np.float32)
# A noun taken for a verb loses a keyword. In English the reverse is worse: the verb joins a phrase.
NOUN_BIAS = {"en": 0.0, "sv": 0.6}


def training_sentences(lang: str, treebanks: Path) -> list[Sentence]:
    return [
        sentence
        for name, stride in TREEBANKS[lang].items()
        for sentence in islice(read_treebank(treebanks / f"{name}.conllu.gz"), 0, None, stride)
    ]


def train_tagger(sentences: Sequence[Sentence], knowledge: Knowledge, seed: int) -> Arrays:
    random = np.random.default_rng(seed)
    language, lexicon = knowledge.language, knowledge.lexicon
    tag_count = len(language.tags)
    headings = _as_headings(sentences, TITLE_CASE[language.code], random)
    _, tokens, words, tags = align([*sentences, *headings], knowledge)
    traits = word_traits(words, lexicon)
    vectors = lexicon.vectors_of(lexicon.vector_row[words.entry])
    context = windows(tokens.word, tokens.flags) // WINDOW - 1

    weights = random_layers(["hidden", "output"], [WINDOW * EMBEDDING, HIDDEN, tag_count], random)
    weights["vector"] = random.normal(0, 0.03, (vectors.shape[1], EMBEDDING)).astype(np.float32)
    weights["traits"] = np.zeros((TRAIT_ROWS, EMBEDDING), np.float32)
    weights["embedding_bias"] = np.zeros(EMBEDDING, np.float32)
    epochs = -(-STEPS[language.code] * BATCH // len(tags))
    decay = {"traits": 0.1, "vector": 0.3, "hidden": 0.02, "output": 0.02}
    adam, steps = Adam(weights, decay), epochs * -(-len(tags) // BATCH)
    dropout, layers = Dropout(0.15, random), Layers(weights, ["output"])

    for _ in range(epochs):
        for rows in minibatches(len(tags), BATCH, random):
            word = context[rows].ravel()
            kept = traits[word] * (random.random(traits[word].shape, np.float32) >= FORGET)
            mask = dropout.mask((len(word), EMBEDDING)) * (word >= 0)[:, None]
            embedded = vectors[word] @ weights["vector"] + weights["embedding_bias"]
            window = (add_rows(embedded, weights["traits"], kept, 1.0) * mask).reshape(
                len(rows), -1
            )
            logits = layers.forward(window @ weights["hidden"] + weights["hidden_bias"])
            error = softmax(logits, axis=1)
            error[np.arange(len(rows)), tags[rows]] -= 1

            gradients: Arrays = {}
            error = layers.backward(error / len(rows), gradients)
            gradients["hidden"], gradients["hidden_bias"] = window.T @ error, error.sum(axis=0)
            error = (error @ weights["hidden"].T).reshape(mask.shape) * mask
            gradients["vector"], gradients["embedding_bias"] = vectors[word].T @ error, error.sum(0)
            gradients["traits"] = table_gradient(weights["traits"], kept, error)
            gradients["traits"][0] = 0  # row 0 means "no trait"
            adam.update(gradients, RATE * (1 - adam.step / steps))

    weights["output_bias"][language.role_of_tag <= Role.ADJECTIVE] += NOUN_BIAS[language.code]
    by_place = weights["hidden"].reshape(WINDOW, EMBEDDING, HIDDEN)
    weights["hidden"] = by_place.swapaxes(0, 1).reshape(EMBEDDING, WINDOW * HIDDEN)
    return store_weights(weights)


def _as_headings(
    sentences: Sequence[Sentence], title_case: float, random: np.random.Generator
) -> list[Sentence]:
    """Some sentences again in Title Case or capitals, so that capitals alone make no name."""
    headings = []
    for sentence in sentences:
        if (draw := random.random()) < CAPITALS + title_case:
            recased = [
                token._replace(
                    form=token.form.upper() if draw < CAPITALS else _capitalise(token.form)
                )
                for token in sentence
            ]
            headings.append(
                recased[:-1] if recased[-1].form == "." and len(recased) > 1 else recased
            )
    return headings


def _capitalise(form: str) -> str:
    return form[0].upper() + form[1:] if len(form) > 3 else form


def tag_accuracy(sentences: Sequence[Sentence], knowledge: Knowledge) -> float:
    """The share of keybeam's tokens that get the right base tag, without morphology."""
    passages, tokens, words, gold = align(sentences, knowledge)
    tags, _ = WindowTagger().tag(passages, tokens, words, knowledge)
    base = np.array([tag.split("|")[0] for tag in knowledge.language.tags])
    return float(np.mean(base[tags] == base[gold]))

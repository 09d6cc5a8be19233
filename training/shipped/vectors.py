"""Word vectors from a pretrained encoder's table of word pieces. The encoder itself never runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keybeam.engine.arrays import Floats
from keybeam.engine.errors import import_extra
from keybeam.engine.lexicon import VECTOR_STEP

COMMON_WORDS = 8000  # the axes are fitted to these, which most running text is made of


class Encoder(NamedTuple):
    """A model on the Hugging Face hub."""

    name: str
    revision: str


def word_vectors(words: Sequence[str], encoder: Encoder, dimensions: int) -> NDArray[np.int8]:
    """For words in order of frequency, as multiples of VECTOR_STEP. The first gets zeros."""
    vectors = _piece_means(words, encoder)
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors[:COMMON_WORDS].mean(axis=0)
    variance, axes = np.linalg.eigh(np.cov(vectors[:COMMON_WORDS], rowvar=False))
    axes = axes[:, -dimensions:] / variance[-dimensions:] ** 0.25  # half whitened
    axes *= np.sign(axes.sum(axis=0))  # an eigenvector's sign is the library's whim
    reduced = vectors @ axes[:, ::-1]
    reduced /= np.sqrt((reduced**2).mean(axis=1, keepdims=True))
    reduced[0] = 0
    steps: NDArray[np.int8] = np.rint(reduced / VECTOR_STEP).clip(-127, 127).astype(np.int8)
    return steps


def _piece_means(words: Sequence[str], encoder: Encoder) -> Floats:
    hub = import_extra("huggingface_hub", "models")
    tokenizer_file, weights_file = (
        hub.hf_hub_download(encoder.name, file, revision=encoder.revision)
        for file in ("tokenizer.json", "model.safetensors")
    )
    with import_extra("safetensors", "models").safe_open(weights_file, "np") as weights:
        name = next(name for name in weights.keys() if "word_embeddings" in name)  # noqa: SIM118
        table = weights.get_tensor(name)
    tokenizer = import_extra("tokenizers", "models").Tokenizer.from_file(tokenizer_file)
    tokenizer.padding = None
    encodings = tokenizer.compile().encode_batch(list(words))
    # The first and last piece mark a sentence's ends.
    return np.array([table[each.ids[1:-1] or [0]].mean(axis=0) for each in encodings])

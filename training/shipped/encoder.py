"""Word vectors from a pretrained sentence encoder, run once over the lexicon in NumPy."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from keybeam.engine.arrays import Floats
from keybeam.engine.errors import import_extra

TOKENS_AT_ONCE = 1024


class Encoder:
    """A BERT model from the Hugging Face hub."""

    def __init__(self, name: str, revision: str) -> None:
        hub = import_extra("huggingface_hub", "models")
        config, tokenizer, weights = (
            hub.hf_hub_download(name, file, revision=revision)
            for file in ("config.json", "tokenizer.json", "model.safetensors")
        )
        self.config = json.loads(Path(config).read_text())
        self.weights = import_extra("safetensors.numpy", "models").load_file(weights)
        settings = import_extra("tokenizers", "models").Tokenizer.from_file(tokenizer)
        settings.padding = None
        self.tokenizer = settings.compile()

    def encode(self, words: Sequence[str]) -> Floats:
        """Each word's mean output, as if it were a sentence."""
        pieces = [encoding.ids for encoding in self.tokenizer.encode_batch(list(words))]
        lengths = np.array([len(ids) for ids in pieces])
        vectors = np.empty((len(words), self.config["hidden_size"]), np.float32)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for some in np.array_split(rows, -(-len(rows) * length // TOKENS_AT_ONCE)):
                vectors[some] = self._run([pieces[row] for row in some]).mean(axis=1)
        return vectors

    def _run(self, pieces: list[list[int]]) -> Floats:
        count, length = len(pieces), len(pieces[0])
        state = self.weights["embeddings.word_embeddings.weight"][pieces]
        state += self.weights["embeddings.position_embeddings.weight"][:length]
        state += self.weights["embeddings.token_type_embeddings.weight"][0]
        state = self._norm(state.reshape(count * length, -1), "embeddings")
        for index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            attended = self._dense(
                self._attend(state, layer, count), f"{layer}.attention.output.dense"
            )
            state = self._norm(state + attended, f"{layer}.attention.output")
            wide = self._dense(state, f"{layer}.intermediate.dense")
            wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))  # GELU
            state = self._norm(
                state + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output"
            )
        return state.reshape(count, length, -1)

    def _attend(self, state: Floats, layer: str, count: int) -> Floats:
        heads = self.config["num_attention_heads"]
        query, key, value = (
            self._dense(state, f"{layer}.attention.self.{name}")
            .reshape(count, len(state) // count, heads, -1)
            .swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        affinity = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        attention = np.exp(affinity - affinity.max(axis=-1, keepdims=True))
        mixed: Floats = attention / attention.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(1, 2).reshape(state.shape)

    def _dense(self, state: Floats, name: str) -> Floats:
        output: Floats = state @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return output

    def _norm(self, state: Floats, name: str) -> Floats:
        centred = state - state.mean(axis=1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-12)
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        output: Floats = centred * scale + shift
        return output

"""Tags and lemmas from Stanza's neural models: more accurate than the shipped tagger, and slow."""

import json
import threading
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import field

from keybeam.engine.arrays import Bytes
from keybeam.engine.columns import STARTS_PARAGRAPH, STARTS_SENTENCE, Tokens, Words
from keybeam.engine.errors import KeybeamError, import_extra
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Tagger
from keybeam.engine.parse.tokenizer import LONGEST_WORD
from keybeam.engine.records import Passage

LONGEST_SENTENCE = 150  # tokens; Stanza pads a whole batch to its longest sentence
SENTENCES_AT_ONCE = 500

_in_use = threading.Lock()  # a Stanza pipeline is not safe to share between threads


class StanzaTagger(Tagger, frozen=True):
    directory: str | None = None  # where the models were downloaded; Stanza's own folder if unset
    options: dict[str, dict[str, Any]] = field(default_factory=dict)  # for Pipeline, by language

    def check(self, lang: str) -> None:
        with _in_use:
            self._pipeline(lang)

    def tag(
        self, passages: list[Passage], tokens: Tokens, words: Words, knowledge: Knowledge
    ) -> tuple[Bytes, list[str]]:
        language = knowledge.language
        places = np.column_stack([tokens.passage, tokens.start, tokens.end]).tolist()
        forms = [passages[at].text[start:end][:LONGEST_WORD] for at, start, end in places]
        sentences = [forms[start:end] for start, end in pairwise(sentence_bounds(tokens.flags))]
        tags, lemmas = [], []
        for start in range(0, len(sentences), SENTENCES_AT_ONCE):
            with _in_use:
                tagged = self._pipeline(language.code)(sentences[start : start + SENTENCES_AT_ONCE])
            for word in tagged.iter_words():
                tags.append(language.tags.index(language.tag_of(word.xpos or "")))
                lemmas.append((word.lemma or word.text).lower())
        return np.array(tags, np.uint8), lemmas

    def _pipeline(self, lang: str) -> Any:
        folder = {"dir": self.directory} if self.directory else {}
        return _load(lang, json.dumps(folder | self.options.get(lang, {}), sort_keys=True))


def sentence_bounds(flags: Bytes) -> list[int]:
    """Where each sentence starts, and the last one ends. A very long one is cut into several."""
    starts = np.flatnonzero(flags & (STARTS_SENTENCE | STARTS_PARAGRAPH)).tolist()
    sentences = pairwise([*starts, len(flags)])
    cuts = [at for start, end in sentences for at in range(start, end, LONGEST_SENTENCE)]
    return [*cuts, len(flags)]


@cache
def _load(lang: str, options_as_json: str) -> Any:
    stanza = import_extra("stanza", "stanza")
    import_extra("torch", "stanza").set_num_threads(1)
    options = json.loads(options_as_json)
    defaults = {
        "processors": "tokenize,pos,lemma",
        "tokenize_pretokenized": True,
        "download_method": None,  # otherwise it asks the network at every start
        "logging_level": "ERROR",
    }
    try:
        return stanza.Pipeline(lang, **defaults | options)
    except (OSError, ValueError) as error:
        where = f", model_dir='{options['dir']}'" if "dir" in options else ""
        raise KeybeamError(
            f"cannot load Stanza's models for {lang!r} ({type(error).__name__}); download them "
            f"with: python -c \"import stanza; stanza.download('{lang}', "
            f"processors='tokenize,pos,lemma'{where})\""
        ) from error

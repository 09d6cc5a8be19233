"""Stage 1: find each record's text and language, then its tokens and their tags."""

from collections import defaultdict

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.columns import Documents
from keybeam.engine.config import Config
from keybeam.engine.errors import BadRecord
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.methods import Tagger
from keybeam.engine.parse.detection import declared_language, detect
from keybeam.engine.parse.tokenizer import tokenize
from keybeam.engine.records import Passage, first, passages, plain_texts

TAGGERS = {
    "window": "keybeam.engine.parse.window_tagger:WindowTagger",
    "stanza": "keybeam.engine.parse.stanza_tagger:StanzaTagger",
}

Texts = dict[int, list[Passage]]  # by position in the batch


def sort_by_language(batch: Batch, config: Config) -> tuple[Batch, dict[str, Texts]]:
    """The batch without its unreadable records, and their text by language."""
    kept = Batch([], [], list(batch.rejected))
    by_language: dict[str, Texts] = defaultdict(dict)
    undeclared: Texts = {}
    for record, origin in zip(batch.records, batch.origins, strict=True):
        try:
            text = passages(record, config.fields)
        except BadRecord as error:
            kept.rejected.append(Reject(str(error), record, origin))
            continue
        lang = config.lang or declared_language(first(record, config.fields.lang))
        (by_language[lang] if lang else undeclared)[len(kept.records)] = text
        kept.records.append(
            {**record, **plain_texts(text, config.fields)} if config.fields.html else record
        )
        kept.origins.append(origin)
    if undeclared:
        detected = detect(list(undeclared.values()))
        for (position, text), lang in zip(undeclared.items(), detected, strict=True):
            by_language[lang][position] = text
    return kept, by_language


def parse(texts: Texts, tagger: Tagger, knowledge: Knowledge) -> Documents:
    positions = sorted(texts)
    documents = [texts[position] for position in positions]
    tokens, text, shape = tokenize(documents)
    words = knowledge.lexicon.look_up(text, shape)
    listed = [passage for document in documents for passage in document]
    tags, lemmas = tagger.tag(listed, tokens, words, knowledge)
    return Documents(knowledge.language.code, positions, listed, tokens, words, tags, lemmas)

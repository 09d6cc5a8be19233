"""Labelled documents of one language, as every trainer takes them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keybeam.engine.arrays import Bools
from keybeam.engine.columns import Documents
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.postprocess.keywords import shown_spans
from keybeam.engine.records import Passage
from keybeam.training.matching import normal_form


@dataclass(frozen=True)
class Example:
    passages: list[Passage]
    keywords: list[str]  # as they were given
    gold: set[str]  # the normal forms of those that occur in the text; never empty


def candidate_forms(documents: Documents, knowledge: Knowledge) -> list[str]:
    """Each candidate's normal form."""
    everyone = np.arange(len(documents.candidates.key), dtype=np.int32)
    first, end = shown_spans(documents, everyone, knowledge)
    word_forms = [normal_form(word, documents.lang) for word in documents.words.text]
    forms = [word_forms[word] for word in documents.tokens.word.tolist()]
    return [" ".join(forms[a:b]) for a, b in zip(first.tolist(), end.tolist(), strict=True)]


def candidate_labels(
    documents: Documents, examples: Sequence[Example], knowledge: Knowledge
) -> Bools:
    """Whether each candidate is one of its document's keywords."""
    forms, owners = candidate_forms(documents, knowledge), documents.candidates.document.tolist()
    hits = [form in examples[owner].gold for form, owner in zip(forms, owners, strict=True)]
    return np.array(hits, np.bool_)

"""Keyword extraction as Beam transforms: `ExtractKeywords`, or its six stages one by one."""

from keybeam.transforms.batching import Results
from keybeam.transforms.extract_keywords import AnnotateBatches, ExtractKeywords
from keybeam.transforms.stages import (
    Classify,
    Featurize,
    Lemmatize,
    Parse,
    PostProcess,
    SelectCandidates,
)

__all__ = [
    "AnnotateBatches",
    "Classify",
    "ExtractKeywords",
    "Featurize",
    "Lemmatize",
    "Parse",
    "PostProcess",
    "Results",
    "SelectCandidates",
]

"""Which function trains each selector and classifier. A method that is not here learns nothing."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace

from keybeam.engine.methods import Method
from keybeam.engine.stages import Stages
from keybeam.engine.threads import one_thread
from keybeam.training.corpus import Corpus
from keybeam.training.trainers.lesson import Lesson, Parts

# By the method's class; "module:function" in this package, imported on demand.
TRAINERS = {
    "LearnedPatterns": "patterns:learn_patterns",
    "Union": "ensemble:train_selectors",
    "Network": "network:train_default",
    "Tfidf": "unsupervised:count_documents",
    "ExpandRank": "unsupervised:store_reference",
    "NaiveBayes": "bayes:train_bayes",
    "Kbann": "kbann:train_kbann",
    "Svm": "svm:train_svm",
    "Ensemble": "ensemble:train_ensemble",
}


def train(stages: Stages, corpus: Corpus, *, from_scratch: bool = False) -> Stages:
    """The stages, knowing what their selector and then their classifier learn from the corpus."""
    with one_thread:
        for method in (stages.selector, stages.classifier):
            parts = learn(method, Lesson(stages, corpus, from_scratch))
            stages = replace(stages, knowledge=stages.knowledge.plus(**parts))
    return stages


def learn(method: Method, lesson: Lesson) -> Parts:
    if (name := TRAINERS.get(type(method).__name__)) is None:
        return {}
    trainer: Callable[[Method, Lesson], Parts] = pkgutil.resolve_name(f"{__name__}.{name}")
    return trainer(method, lesson)

"""What TF-IDF and ExpandRank learn, for which no document needs keywords."""

from keybeam.engine.classify.expandrank import ExpandRank
from keybeam.engine.classify.tfidf import Tfidf
from keybeam.engine.features.graph import find_nodes
from keybeam.engine.frequencies import DocumentFrequencies
from keybeam.engine.model import Part
from keybeam.training.trainers.lesson import Lesson, Parts


def count_documents(method: Tfidf, lesson: Lesson) -> Parts:
    frequencies = DocumentFrequencies()
    frequencies.add(lesson.stages.select_candidates(lesson.everything()))
    if not lesson.from_scratch and (earlier := lesson.stages.knowledge.frequencies):
        frequencies += earlier
    return {"frequencies": Part(frequencies.arrays())}


def store_reference(method: ExpandRank, lesson: Lesson) -> Parts:
    nodes, _ = find_nodes(lesson.everything(), lesson.stages.knowledge)
    return {"reference": Part(nodes._asdict())}

"""What every trainer is given."""

from dataclasses import dataclass

import numpy as np

from keybeam.engine.arrays import Bools
from keybeam.engine.columns import Documents
from keybeam.engine.errors import KeybeamError
from keybeam.engine.model import Part
from keybeam.engine.stages import Stages
from keybeam.training.corpus import Corpus

Parts = dict[str, Part]

FEWEST_DOCUMENTS = 5


class TooLittleData(KeybeamError):
    """One language's documents are too few to learn from."""


@dataclass(frozen=True)
class Lesson:
    stages: Stages
    corpus: Corpus
    from_scratch: bool = False

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.stages.config.seed)

    def labelled(self) -> Corpus:
        _require(len(self.corpus.examples), "documents with keywords that are in their text")
        return self.corpus.labelled()

    def everything(self) -> Documents:
        """The documents, with keywords or without."""
        _require(len(self.corpus.documents), "documents")
        return self.corpus.documents

    def featurized(self) -> tuple[Documents, Bools]:
        """The examples with their features, and whether each candidate is a keyword."""
        corpus, stages = self.labelled(), self.stages
        documents = stages.featurize(stages.select_candidates(corpus.documents))
        is_keyword = corpus.keyword_of_candidates(documents, stages.knowledge) >= 0
        if is_keyword.all() or not is_keyword.any():
            raise TooLittleData(
                f"{'every' if is_keyword.any() else 'no'} candidate is a keyword, so there is "
                "nothing to learn; add documents or choose another selector"
            )
        return documents, is_keyword


def _require(count: int, what: str) -> None:
    if count < FEWEST_DOCUMENTS:
        raise TooLittleData(f"this config needs at least {FEWEST_DOCUMENTS} {what}, not {count}")

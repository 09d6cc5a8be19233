"""The six stages on plain arrays. Nothing here imports Beam."""

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.config import Config
from keybeam.engine.errors import KeybeamError
from keybeam.engine.extractor import Extractor
from keybeam.engine.postprocess.keywords import Keyword

__all__ = ["Batch", "Config", "Extractor", "KeybeamError", "Keyword", "Reject"]

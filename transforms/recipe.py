"""Getting the same extractor to every worker, and loading it there once."""

import hashlib
import os
import tempfile
import threading
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import msgspec
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import GoogleCloudOptions

from keybeam.engine import Config, Extractor
from keybeam.engine.config import ConfigSource
from keybeam.engine.errors import KeybeamError
from keybeam.engine.extractor import ModelSource
from keybeam.engine.model import Model

_LOCAL_RUNNERS = ("DirectRunner", "FnApiRunner", "PrismRunner", "InteractiveRunner")
_MOST_LOADED = 8

# Not Beam's `Shared`: two of its handles evict each other.
_loaded: dict[bytes, Extractor] = {}
_loading = threading.Lock()


@dataclass(frozen=True)
class Recipe:
    """What a worker needs to build an extractor. Equal recipes give equal keywords."""

    config: Config
    digest: str = ""  # of the user's model, if there is one
    location: str | None = field(default=None, compare=False)
    data: bytes | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(
        cls, config: ConfigSource | None, model: ModelSource | None, settings: dict[str, Any]
    ) -> "Recipe":
        """Raises KeybeamError for a bad config or model now, before any pipeline runs."""
        if model is None:
            extractor = Extractor.load(config, **settings)
            recipe = cls(extractor.config)
        else:
            if isinstance(model, Model):
                location, data = None, model.to_bytes()
            else:
                location = os.fspath(model)
                data = _read(location)
                model = Model.from_bytes(data, location)
            extractor = Extractor.load(config, model, **settings)
            recipe = cls(extractor.config, _digest(data), location, data)
        with _loading:
            _keep(recipe._key(), extractor)
        return recipe

    def for_workers(self, pipeline: Any) -> "Recipe":
        """The recipe with its model where this pipeline's workers can read it.

        A file is best. Failing that the model travels in the job graph, once for each stage.
        """
        if self.data is None:
            return self
        is_local = type(pipeline.runner).__name__.endswith(_LOCAL_RUNNERS)
        if self.location and FileSystems.get_scheme(self.location):
            return replace(self, data=None)
        if self.location and is_local:
            return replace(self, location=os.path.realpath(self.location), data=None)
        options = pipeline.options.view_as(GoogleCloudOptions)
        folder = _scratch().name if is_local else options.temp_location
        if not folder:
            return self
        location = FileSystems.join(folder, f"keybeam-model-{self.digest}")
        if not FileSystems.exists(location):
            partial = f"{location}.{os.urandom(8).hex()}"
            with FileSystems.create(partial) as stream:
                stream.write(self.data)
            FileSystems.rename([partial], [location])
        return replace(self, location=location, data=None)

    def extractor(self) -> Extractor:
        key = self._key()
        with _loading:
            if key not in _loaded:
                _keep(key, Extractor.load(self.config, self._model()))
            return _loaded[key]

    def _model(self) -> Model | None:
        if not self.digest:
            return None
        name = self.location or "the model"
        data = self.data or _read(name)
        if _digest(data) != self.digest:
            raise KeybeamError(f"{name} changed after the job started; start the job again")
        return Model.from_bytes(data, name)

    def _key(self) -> bytes:
        return msgspec.json.encode([self.config, self.digest])


def _keep(key: bytes, extractor: Extractor) -> None:
    _loaded.setdefault(key, extractor)
    if len(_loaded) > _MOST_LOADED:
        del _loaded[next(iter(_loaded))]


def _read(location: str) -> bytes:
    try:
        with FileSystems.open(location, compression_type="uncompressed") as stream:
            data: bytes = stream.read()
    except (OSError, ValueError) as error:
        raise KeybeamError(f"cannot read the model {location}: {error}") from None
    return data


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder that lasts as long as this process."""
    return tempfile.TemporaryDirectory(prefix="keybeam-")

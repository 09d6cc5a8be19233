"""Model files: named arrays and JSON in one NumPy .npz archive, never a pickle."""

import io
import json
import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import IO, Any, Self, TypeVar

import numpy as np

from keybeam.engine.arrays import Arrays
from keybeam.engine.errors import KeybeamError

FORMAT = 1
MAX_BYTES = 2**31  # unpacked
_HEADER = "model.json"

T = TypeVar("T")


@dataclass(eq=False)
class Part:
    """One learned thing, such as a lexicon or a network's weights."""

    arrays: Arrays
    _prepared: dict[Any, Any] = field(default_factory=dict)

    def prepared(self, build: Callable[..., T], *arguments: Any) -> T:
        """`build(arrays, *arguments)`, worked out once."""
        key = (build, *arguments)
        if key not in self._prepared:
            self._prepared[key] = build(self.arrays, *arguments)
        result: T = self._prepared[key]
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        return Part, (self.arrays,)


@dataclass(frozen=True, eq=False)
class Model:
    """A config, and the parts learned under it for each language."""

    config: Mapping[str, Any] = field(default_factory=dict)
    parts: Mapping[str, Mapping[str, Part]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        try:
            with Path(path).open("rb") as file:
                return cls._from_file(file, str(path))
        except OSError as error:
            raise KeybeamError(f"cannot read the model {path}: {error.strerror}") from None

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        return cls._from_file(io.BytesIO(data), name)

    @classmethod
    def _from_file(cls, file: IO[bytes], name: str) -> Self:
        arrays: dict[str, dict[str, Arrays]] = defaultdict(lambda: defaultdict(dict))
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it unpacks to more than {MAX_BYTES:,} bytes")
                header = json.loads(archive.read(_HEADER))
                if header["format"] > FORMAT:
                    raise KeybeamError(
                        f"the model {name} has format {header['format']}, and this keybeam reads "
                        f"up to {FORMAT}; upgrade keybeam"
                    )
                for member in set(archive.namelist()) - {_HEADER}:
                    lang, part, array = member.removesuffix(".npy").split("/")
                    # Reading a member whole checks its CRC.
                    arrays[lang][part][array] = np.load(io.BytesIO(archive.read(member)))
                if sorted(archive.namelist()) != sorted([_HEADER, *header["arrays"]]):
                    raise ValueError("arrays are missing")
                config = dict(header["config"])
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError,
                RuntimeError) as error:  # fmt: skip
            raise KeybeamError(f"{name} is damaged or not a keybeam model: {error}") from None
        parts = {lang: {part: Part(a) for part, a in own.items()} for lang, own in arrays.items()}
        return cls(config, parts)

    def to_bytes(self) -> bytes:
        """The same model always gives the same bytes."""
        members = {}
        for lang, parts in self.parts.items():
            for name, part in parts.items():
                for key, array in part.arrays.items():
                    np.save(buffer := io.BytesIO(), array, allow_pickle=False)
                    members[f"{lang}/{name}/{key}.npy"] = buffer.getvalue()
        header = {"format": FORMAT, "config": self.config, "arrays": sorted(members)}
        members[_HEADER] = json.dumps(header, indent=1, sort_keys=True).encode()
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for member, content in sorted(members.items()):
                # Inflating takes time at every start, so it has to save a good deal.
                saved = len(content) - len(zlib.compress(content, 1))
                shrinks = saved > max(0.3 * len(content), 500_000)
                method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(member), content, method)
        return buffer.getvalue()

    def write(self, path: str | os.PathLike[str]) -> None:
        """Replace the file in one step, so that no reader sees half a model."""
        target = Path(path)
        partial = target.parent / f".{target.name}.{os.getpid()}.partial"
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(self.to_bytes())
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)
        except OSError as error:
            raise KeybeamError(f"cannot write the model {path}: {error.strerror}") from None


def shipped_path(lang: str, name: str) -> Path:
    return Path(str(files("keybeam.engine"))) / "models" / f"{lang}-{name}.npz"


@cache
def shipped(lang: str, name: str) -> Part:
    return Model.read(shipped_path(lang, name)).parts[lang][name]

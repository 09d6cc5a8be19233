"""An input file, opened and decompressed, as the format readers see it."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from keybeam.engine.batch import Reject
from keybeam.engine.errors import KeybeamError
from keybeam.engine.records import Record
from keybeam.pipeline import storage
from keybeam.pipeline.codec import TOO_LARGE

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

# By their first bytes, since a download is often unpacked on the way and keeps its name.
# Each of these raises on a truncated file, which Beam's own readers do not.
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"\x50\x2a\x4d\x18": zstd.open,  # the skippable frame that pzstd starts with
    b"\xfd7zXZ\x00": lzma.open,
}
COMPRESSED = (".gz", ".gzip", ".bz2", ".zst", ".zstd", ".xz")
READ_ERRORS = (OSError, EOFError, UnicodeError, zlib.error, zstd.ZstdError, lzma.LZMAError)
_HEAD_BYTES = 1_000_000
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")

# What a reader yields: the line or row it starts on, its size, and the record or why it is none.
Item = tuple[int | None, int, Record | Reject]


@dataclass(frozen=True)
class Damage(Reject):
    """The rest of a file, which could not be read. It counts as one reject and fails the job."""


def refuse_damage(rejects: Iterable[Reject]) -> None:
    """For work that would be wrong with an unknown number of documents missing."""
    for reject in rejects:
        if isinstance(reject, Damage):
            raise KeybeamError(reject.reason)


class File(NamedTuple):
    name: str  # as the user gave it
    path: str
    size: int
    modified: float


class Section(NamedTuple):
    """A stretch of a file that can be read without what comes before it."""

    start: int  # bytes of JSON Lines, or row groups of Parquet
    stop: int
    line: int


@dataclass(frozen=True)
class Source:
    file: File
    stored: IO[bytes]
    stream: IO[bytes]  # decompressed
    head: bytes  # the start of `stream`
    section: Section | None
    closing: ExitStack

    def text(self, newline: str | None = None) -> io.TextIOWrapper:
        """The stream as text. A byte that does not fit the encoding becomes a lone surrogate."""
        import chardet

        found = chardet.detect(self.head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS)
        if not found["encoding"] and found["mime_type"] != "application/octet-stream":
            raise UnicodeError(
                f"it is {found['mime_type']}; unpack it, or export it as text or CSV"
            )
        encoding = (found["encoding"] or "ascii").replace("ascii", "utf-8")
        # Held until the file is done with: a wrapper that is dropped closes the stream.
        text = io.TextIOWrapper(self.stream, encoding, "surrogateescape", newline)
        return self.closing.enter_context(text)


@contextmanager
def open_source(file: File, section: Section | None = None) -> Iterator[Source]:
    with storage.open_bytes(file.path) as stored, ExitStack() as closing:
        if file.size < 8 and file.name.lower().endswith(COMPRESSED):
            raise EOFError("the archive is cut off at its start")
        head = bytearray()
        first = _decompress(stored)
        with suppress(*READ_ERRORS):  # the reader meets the error again, at its place in the file
            while len(head) < _HEAD_BYTES and (more := first.read1(65_536)):
                head += more
        yield Source(file, stored, _decompress(stored), bytes(head), section, closing)


def suffix(name: str) -> str:
    """The suffix that tells a file's format: `.csv` for `A.CSV.gz`."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in COMPRESSED else path.suffix


def too_large(start: bytes | str) -> Reject:
    """The reject for a record past the size limit. Its start is enough to find it by."""
    return Reject(TOO_LARGE, start[:1_000])


def undecodable(text: str) -> Reject | None:
    """The reject for text from `Source.text` that held bytes outside the file's encoding."""
    try:
        text.encode()
    except UnicodeEncodeError:
        reason = "not text, or not in the encoding that the file starts in; save it as UTF-8"
        return Reject(reason, text.encode(errors="surrogateescape"))
    return None


def _decompress(stored: IO[bytes]) -> Any:
    stored.seek(0)
    start = stored.read(8)
    stored.seek(0)
    for magic, decompressor in _DECOMPRESSORS.items():
        if start.startswith(magic):
            return decompressor(stored)
    return stored

"""A local folder of JSON Lines files that grow as a stream runs."""

import fcntl
import mmap
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO
from uuid import uuid4

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.codec import encode_each, encode_record
from keybeam.pipeline.messages import redact
from keybeam.pipeline.storage import is_url

PARTS = "part-*T*Z-*.jsonl"


@dataclass
class RollingSink:
    """Each writer has a file of its own and holds a lock on it, so many can share a folder."""

    folder: str
    megabytes: float
    seconds: float
    _file: BinaryIO | None = field(default=None, init=False)
    _opened: float = field(default=0.0, init=False)

    def __post_init__(self) -> None:
        if is_url(self.folder):
            raise KeybeamError(
                f"a stream cannot append to files at {redact(self.folder)}; "
                "give a local folder, a topic or an index"
            )

    def check(self) -> None:
        """Also cuts off any record that a crash left half written."""
        folder = Path(self.folder).absolute()
        try:
            # The folder itself comes with its first record.
            nearest = next(path for path in (folder, *folder.parents) if path.exists())
            TemporaryFile(dir=nearest).close()
            for path in folder.glob(PARTS):
                _mend(path)
        except OSError as error:
            raise self._unwritable(error.strerror) from None

    def write(self, batch: Batch) -> list[Reject]:
        lines, refused = encode_each(batch, encode_record)
        try:
            if self._file and self._is_done(self._file):
                self.close()
            for line in lines.values():
                self._append(line + b"\n")
            if self._file and batch.records:
                _sync(self._file)
        except OSError as error:
            self._abandon()
            raise self._unwritable(error.strerror) from None
        return refused

    def close(self) -> None:
        if self._file:
            _sync(self._file)
            self._file.close()
            self._file = None

    def _is_done(self, file: BinaryIO) -> bool:
        """Whether the file is old, or was removed: what went into it then would be lost."""
        old = time.monotonic() - self._opened >= self.seconds
        return old or os.fstat(file.fileno()).st_nlink == 0

    def _append(self, line: bytes) -> None:
        if self._file and self._file.tell() + len(line) > self.megabytes * 1e6:
            self.close()
        self._file = self._file or self._open()
        self._file.write(line)

    def _open(self) -> BinaryIO:
        folder = Path(self.folder)
        folder.mkdir(parents=True, exist_ok=True)
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)
        now = time.strftime("%Y%m%dT%H%M%S", time.gmtime(seconds))
        name = f"part-{now}.{nanoseconds // 1000:06}Z-{uuid4().hex[:8]}.jsonl"
        file = (folder / name).open("xb", buffering=1 << 20)
        fcntl.flock(file, fcntl.LOCK_EX)
        self._opened = time.monotonic()
        # The file's name has to outlast a power cut too.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
        return file

    def _abandon(self) -> None:
        """Let go of a file after a failed write, such as on a full disk, and leave it whole."""
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()
            with suppress(OSError):
                _mend(Path(file.name))

    def _unwritable(self, cause: str | None) -> KeybeamError:
        return KeybeamError(f"cannot write to the folder {self.folder}: {cause}")


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def _mend(path: Path) -> None:
    """Drop what follows the last line end. Its message was not acknowledged, so it comes again."""
    with path.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return  # its writer is alive
        if size := os.fstat(file.fileno()).st_size:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                whole = content.rfind(b"\n") + 1
            if whole < size:
                os.truncate(path, whole)

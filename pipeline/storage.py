"""Files by path or by Beam file-system URL. Beam is imported only for a URL."""

import glob
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from uuid import uuid4

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.messages import redact

# Fixed, so that every machine reads a file in the same steps: see sources/splits.py.
_BUFFER_BYTES = 65_536


class Entry(NamedTuple):
    path: str
    size: int
    modified: float


def is_url(path: str) -> bool:
    return re.match(r"[A-Za-z][\w+.-]+://", path) is not None


def absolute(path: str) -> str:
    """The same place, for a worker with another working directory."""
    return path.rstrip("/") if is_url(path) else os.path.realpath(path)


def join(folder: str, name: str) -> str:
    return f"{folder.rstrip('/')}/{name}"


def exists(path: str) -> bool:
    return bool(_ask(path, "exists", path)) if is_url(path) else Path(path).exists()


def open_bytes(path: str) -> IO[bytes]:
    """Open a file as it is stored, without decompressing it."""
    if is_url(path):
        stream: IO[bytes] = _system(path).open(path, compression_type="uncompressed")
        return stream
    return Path(path).open("rb", buffering=_BUFFER_BYTES)


def read(path: str) -> bytes:
    try:
        with open_bytes(path) as stream:
            return stream.read()
    except OSError as error:
        raise KeybeamError(f"cannot read {path}: {error.strerror or error}") from None


def check_folder_of(path: str) -> None:
    """Raise KeybeamError if a file stands where the path needs a folder."""
    for parent in () if is_url(path) else Path(path).parents:
        if parent.is_file():
            raise KeybeamError(f"cannot write {path}: {parent} is a file, not a folder")


@contextmanager
def create(path: str, scratch: str = "") -> Iterator[IO[bytes]]:
    """Write a file that appears whole or not at all. Until then it lies beside, or in `scratch`."""
    scratch = scratch or posixpath.dirname(path) or "."
    temporary = join(scratch, f"{uuid4().hex}.tmp")
    try:
        if is_url(path):
            system = _system(path)
            with system.create(temporary, compression_type="uncompressed") as stream:
                yield stream
            remove(path)  # not every file system renames over a file
            system.rename([temporary], [path])
        else:
            Path(scratch).mkdir(parents=True, exist_ok=True)
            with Path(temporary).open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(temporary).replace(path)
    except BaseException:
        with suppress(OSError):
            remove(temporary)
        raise


def remove(path: str) -> None:
    """Remove a file, if it is there."""
    if not is_url(path):
        Path(path).unlink(missing_ok=True)
    elif exists(path):
        _system(path).delete([path])


def remove_folder(folder: str) -> None:
    if is_url(folder):
        if paths := [entry.path for entry in walk(folder)]:
            _system(folder).delete(paths)
    elif Path(folder).exists():
        shutil.rmtree(folder)


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Keep other jobs on this machine out of a folder. The lock ends with the process."""
    if is_url(folder) or sys.platform == "win32":
        yield
        return
    import fcntl

    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise KeybeamError(f"cannot use {folder} as a folder: {error.strerror}") from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise KeybeamError(f"another job is writing to {folder}; wait for it") from None
        except OSError:  # NFS cannot lock a folder
            pass
        yield
    finally:
        os.close(descriptor)


def stat(path: str) -> Entry | None:
    """The file with exactly this name, if there is one."""
    if is_url(path):
        found = match(glob.escape(path)) if exists(path) else []
        return next((entry for entry in found if entry.path == path), None)
    return _local_entry(path) if Path(path).is_file() else None


def walk(folder: str) -> list[Entry]:
    """Every file below a folder, by name."""
    if is_url(folder):
        return match(join(glob.escape(folder), "**"))
    found: list[Entry] = []
    if Path(folder).is_dir():
        seen = {absolute(folder)}
        for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
            for name in sorted(folders):
                # A link can lead in a circle.
                if (target := absolute(join(parent, name))) in seen:
                    folders.remove(name)
                seen.add(target)
            found += [_local_entry(join(parent, name)) for name in names]
    return sorted(found)


def match(pattern: str) -> list[Entry]:
    """The files that a glob matches, by name."""
    if is_url(pattern):
        (result,) = _ask(pattern, "match", [pattern])
        return sorted(
            Entry(file.path, file.size_in_bytes, file.last_updated_in_seconds)
            for file in result.metadata_list
            if not file.path.endswith("/")
        )
    found: list[Entry] = []
    for path in glob.glob(pattern, recursive=True):  # noqa: PTH207 (Path.glob wants a relative one)
        found += walk(path) if Path(path).is_dir() else [_local_entry(path)]
    return sorted(set(found))


def _local_entry(path: str) -> Entry:
    try:
        status = Path(path).stat()
    except OSError:  # such as a broken link, which the attempt to read it reports
        return Entry(path, 0, 0)
    return Entry(path, status.st_size, status.st_mtime)


def _refuse(error: OSError) -> None:
    raise KeybeamError(f"cannot list {error.filename}: {error.strerror}")


def _ask(url: str, question: str, argument: Any) -> Any:
    """A look-up, which is where a wrong bucket or missing credentials first show."""
    system = _system(url)
    try:
        return getattr(system, question)(argument)
    except Exception as error:  # each cloud's client has errors of its own
        raise KeybeamError(f"cannot reach {url}: {error}") from error


def _system(url: str) -> Any:
    from apache_beam.io.filesystems import FileSystems

    if redact(url) != url:
        raise KeybeamError(f"{redact(url)} was given with credentials; set them in the environment")
    try:
        return FileSystems.get_filesystem(url)
    except ValueError:
        raise KeybeamError(
            f"Beam has no file system for {url.partition('://')[0]}://; use a path, or install "
            "apache-beam[gcp] for gs://, [aws] for s3://, [azure] for azfs:// or [hadoop] for hdfs://"
        ) from None

"""Turning each `--input` into files."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage
from keybeam.pipeline.sources.formats import READERS
from keybeam.pipeline.sources.source import File, suffix
from keybeam.pipeline.storage import Entry

_STREAMED = "part-*Z-*.jsonl"  # a stream writes no summary, so its files are known by name
_GLOB = re.compile(r"[*?[]")


class Listing(NamedTuple):
    files: list[File]
    skipped: list[str]  # in an input folder, but of no format that keybeam reads


def list_inputs(inputs: Iterable[str], outputs: Iterable[str] = ()) -> Listing:
    """The files to read, each once. An output folder inside an input folder is left out."""
    files: dict[str, File] = {}
    skipped: list[str] = []
    folders = [storage.join(storage.absolute(output), "") for output in outputs]
    for given in inputs:
        root = storage.join(storage.absolute(_GLOB.split(given)[0] or "."), "")
        nested = tuple(folder for folder in folders if not root.startswith(folder))
        entries, unread = _expand(given)
        for entry in entries:
            path = storage.absolute(entry.path)
            if not path.startswith(nested):
                files.setdefault(path, File(entry.path, path, entry.size, entry.modified))
        skipped += [name for name in unread if not storage.absolute(name).startswith(nested)]
    return Listing(list(files.values()), skipped)


def _expand(given: str) -> tuple[list[Entry], list[str]]:
    if entries := storage.walk(given):
        folder = _Folder(given, {entry.path for entry in entries})
        entries = [entry for entry in entries if not folder.is_bookkeeping(entry.path)]
        readable = [entry for entry in entries if suffix(entry.path) in READERS]
        if not readable and not folder.holds_a_run():
            raise KeybeamError(
                f"the folder {given} holds no {', '.join(READERS)} file; "
                f"to read other names, give a pattern such as '{storage.join(given, '*')}'"
            )
        return readable, [entry.path for entry in entries if suffix(entry.path) not in READERS]
    # A name is tried as it stands first, so that `a[1].txt` is a file and not a pattern.
    if entry := storage.stat(given):
        return [entry], []
    if _GLOB.search(given):
        if entries := [entry for entry in storage.match(given) if suffix(entry.path) != ".key"]:
            return entries, []
        raise KeybeamError(f"no file matches the pattern {given}")
    raise _missing(given)


@dataclass(frozen=True)
class _Folder:
    root: str
    paths: set[str]

    def holds_a_run(self) -> bool:
        return self._is_run(self.root)

    def is_bookkeeping(self, path: str) -> bool:
        """Hidden files, labels that are read with their text, and a run's summary and rejects."""
        *folders, name = path.removeprefix(self.root).lstrip("/").split("/")
        if any(part.startswith(".") for part in (*folders, name)) or suffix(name) == ".key":
            return True
        parent = path.removesuffix(name)
        if folders[-1:] == ["rejected"]:
            return fnmatch(name, _STREAMED) or self._is_run(parent.removesuffix("rejected/"))
        return name == "summary.json" and self._is_run(parent)

    def _is_run(self, folder: str) -> bool:
        summary = storage.join(folder, "summary.json")
        if summary not in self.paths:
            return storage.join(folder, ".keybeam/run.json") in self.paths
        with storage.open_bytes(summary) as stream:
            return b'"keybeam"' in stream.read(20)


def _missing(given: str) -> KeybeamError:
    path = Path(given)
    if path.is_dir():
        return KeybeamError(f"the folder {given} is empty")
    if path.exists():
        return KeybeamError(f"{given} is a pipe or a device; save the input as a file first")
    neighbours = [str(each) for each in path.parent.glob("*")] if path.parent.is_dir() else []
    nearest = difflib.get_close_matches(str(path), neighbours, n=1, cutoff=0.85)
    advice = f"; did you mean {nearest[0]}?" if nearest else ""
    return KeybeamError(f"there is no file or folder {given}{advice}")

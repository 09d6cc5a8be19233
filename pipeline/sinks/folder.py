"""A batch run's folder: who may use it, which splits are finished, and the summary.

    part-00007.jsonl            the records of split 7
    rejected/part-00007.jsonl   its rejects
    .keybeam/run.json           which run this is          } only until
    .keybeam/00007.json         split 7 is finished        } the run ends
    summary.json                written last

A split always writes the same names, so a retry replaces its files and adds no copies.
"""

import re
from dataclasses import dataclass

import msgspec

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage
from keybeam.pipeline.sinks.summary import Summary, Tally

_PART = re.compile(r"(rejected/)?part-\d{5,}\.(jsonl(\.gz|\.bz2|\.zst)?|parquet)")
_RECEIPT = re.compile(r"(\d+)\.json")
_SCRATCH = ".keybeam"
_MARK = f"{_SCRATCH}/run.json"
_SUMMARY = "summary.json"


@dataclass(frozen=True)
class Folder:
    name: str  # as the user gave it
    path: str

    @classmethod
    def at(cls, name: str) -> "Folder":
        return cls(name, storage.absolute(name))

    @property
    def scratch(self) -> str:
        return self.file(_SCRATCH)

    def file(self, name: str) -> str:
        return storage.join(self.path, name)

    def run(self) -> str | None:
        """The digest of the run that the folder holds, finished or not."""
        if summary := self.summary():
            return summary.run
        if storage.exists(self.file(_MARK)):
            return msgspec.json.decode(storage.read(self.file(_MARK)), type=str)
        return None

    def summary(self) -> Summary | None:
        if not storage.exists(self.file(_SUMMARY)):
            return None
        try:
            return msgspec.json.decode(storage.read(self.file(_SUMMARY)), type=Summary)
        except msgspec.DecodeError:  # some other program's
            return None

    def check_free(self, inputs: set[str], overwrite: bool) -> None:
        """Raise KeybeamError unless `start` may go ahead."""
        names = self._names()
        if names and not overwrite:
            unfinished = self.run() is not None and not self.summary()
            advice = "--resume to finish its run, or " if unfinished else ""
            raise KeybeamError(
                f"the folder {self.name} is in use; choose another, or add {advice}--overwrite"
            )
        own = self._own(names)
        for name in names:
            if name in own and self.file(name) in inputs:
                raise KeybeamError(
                    f"{storage.join(self.name, name)} is input, and --overwrite would remove it; "
                    "choose another output folder"
                )
            if name not in own and re.fullmatch(r"(rejected/)?part-[^/]*|summary\.json", name):
                raise KeybeamError(
                    f"{storage.join(self.name, name)} is not from a keybeam batch run, and would "
                    "be mixed with this one; choose another output folder"
                )

    def start(self, run: str) -> None:
        """Remove an earlier run's files. At every step the folder is known as keybeam's."""
        own = self._own(self._names())
        self._write(_MARK, "")
        for name in sorted(own, key=lambda name: name != _SUMMARY):
            storage.remove(self.file(name))
        for entry in storage.walk(self.scratch):
            if entry.path != self.file(_MARK):
                storage.remove(entry.path)
        self._write(_MARK, run)

    def record(self, split: int, tally: Tally) -> None:
        """Note that a split's files are all in place."""
        self._write(f"{_SCRATCH}/{split:05}.json", tally)

    def finished(self) -> dict[int, Tally]:
        return {
            int(receipt[1]): msgspec.json.decode(storage.read(entry.path), type=Tally)
            for entry in storage.walk(self.scratch)
            if (receipt := _RECEIPT.fullmatch(entry.path.rpartition("/")[2]))
        }

    def finish(self, summary: Summary) -> None:
        self._write(_SUMMARY, summary)
        storage.remove_folder(self.scratch)

    def _names(self) -> list[str]:
        names = (entry.path.removeprefix(self.file("")) for entry in storage.walk(self.path))
        return [name for name in names if name == _MARK or not name.startswith(f"{_SCRATCH}/")]

    def _own(self, names: list[str]) -> set[str]:
        if self.run() is None:
            return set()
        return {name for name in names if name == _SUMMARY or _PART.fullmatch(name)}

    def _write(self, name: str, value: object) -> None:
        with storage.create(self.file(name), self.scratch) as stream:
            stream.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")

"""The counts of a batch run: a tally for each split, and their sum in `summary.json`."""

from collections import Counter
from collections.abc import Iterable

import msgspec


class Tally(msgspec.Struct):
    read: int = 0
    written: int = 0
    rejected: int = 0
    languages: dict[str, int] = {}
    errors: list[str] = []  # files that could not be read to their end
    first_reason: str | None = None  # why the first reject is one

    @classmethod
    def sum(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        languages: Counter[str] = Counter()
        for tally in tallies:
            total.read += tally.read
            total.written += tally.written
            total.rejected += tally.rejected
            total.errors += tally.errors
            total.first_reason = total.first_reason or tally.first_reason
            languages.update(tally.languages)
        total.languages = dict(languages.most_common())
        return total


class Summary(msgspec.Struct, kw_only=True):
    keybeam: str  # the version. As the first key, it marks the folder as a run's output.
    read: int
    written: int
    rejected: int
    languages: dict[str, int]
    errors: list[str]
    first_reason: str | None
    skipped_files: list[str]
    output: str
    rejects: str
    seconds: float
    run: str  # a digest of the input and the settings
    only_rejects: bool = False  # whether the records are elsewhere than in this folder

    def line(self) -> str:
        languages = ", ".join(f"{code} {amount:,}" for code, amount in self.languages.items())
        parts = [
            f"read {self.read:,}",
            f"wrote {self.written:,} to {self.output}" + (f" ({languages})" if languages else ""),
            f"rejected {self.rejected:,}" + (f" to {self.rejects}" if self.rejected else ""),
        ]
        if skipped := self.skipped_files:
            parts.append(f"files of other formats skipped: {len(skipped):,}, such as {skipped[0]}")
        return f"{', '.join(parts)}, in {self.seconds:.1f} s"

    def failure(self, max_rejected: float) -> str | None:
        """Why the run should end with an error, although all that was good is written."""
        if self.errors:
            more = len(self.errors) - 1
            return self.errors[0] + (f" (and {more:,} more, in summary.json)" if more else "")
        if not self.read:
            return "the input holds no records"
        if (percent := 100 * self.rejected / self.read) > max_rejected:
            return (
                f"{percent:.3g}% of the records were rejected, the first because "
                f"{self.first_reason}; mend them, or raise --max-rejected from {max_rejected:g}"
            )
        return None

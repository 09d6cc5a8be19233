"""`keybeam extract`: keywords for a few documents, on the spot."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.codec import encode_records
from keybeam.pipeline.commands.options import Shared, flag, with_shared
from keybeam.pipeline.display import Display
from keybeam.pipeline.messages import escape_controls, note
from keybeam.pipeline.sources.files import check_fields, read_batches, read_files
from keybeam.pipeline.sources.source import Damage, File


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE...]")
@flag("--json", "as_json", help="Write records as JSON Lines.")
@flag("--highlight", help="Show the text with its keywords marked.")
@with_shared(without=("keywords_field",))
def extract(shared: Shared, files: Sequence[str], as_json: bool, highlight: bool) -> None:
    """Show the keywords of files, or of standard input.

    A FILE may be a folder or a glob. A terminal gets a table. A pipe gets a line a keyword:
    document, score, text and lemma, separated by tabs.

    \b
    Example: echo "Heat pumps work well in cold climates." | keybeam extract --top 3
    """
    if as_json and highlight:
        raise KeybeamError("--json and --highlight are two kinds of output; choose one")
    if not files and sys.stdin.isatty():
        raise KeybeamError("nothing to read; name a file, or pipe text to standard input")
    extractor = shared.extractor(occurrences=True) if highlight else shared.extractor()
    fields = extractor.config.fields
    display = Display(fields, highlight)
    read = rejected = 0
    for batch in map(extractor.process, _batches(files or ["-"], fields)):
        rejects = batch.rejected
        if as_json:
            lines, refused = encode_records(batch)
            sys.stdout.buffer.write(escape_controls(lines))
            rejects = rejects + refused
        else:
            for record, origin in zip(batch.records, batch.origins, strict=True):
                display.show(record, origin)
        sys.stdout.flush()
        for reject in rejects:
            note(_describe(reject))
        read += len(batch.records) + len(batch.rejected)
        rejected += len(rejects)
    if rejected:
        raise KeybeamError(f"{rejected:,} of {read:,} records were rejected")
    if not read:
        raise KeybeamError("the input holds no records")


def _batches(inputs: Sequence[str], fields: Fields) -> Iterator[Batch]:
    if named := [name for name in inputs if name != "-"]:
        yield from read_batches(named, fields)
    if "-" in inputs:
        # Readers look at the start of a file twice, which a pipe does not allow.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input")
            with path.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
            files = [File("-", str(path), path.stat().st_size, 0)]
            check_fields(files, fields)
            yield from read_files(files, fields)


def _describe(reject: Reject) -> str:
    if isinstance(reject, Damage):  # its reason names the file
        return reject.reason
    return f"{reject.origin.place()}: {reject.reason}"

"""`keybeam report`: a run's output as one HTML page."""

import sys
from typing import Annotated

from typer import Option

from keybeam.engine.config import load_config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage
from keybeam.pipeline.commands.options import Shared, with_shared
from keybeam.pipeline.messages import one_line


@with_shared(without=("lang", "top", "min_score", "occurrences", "lang_field"))
def report(
    shared: Shared,
    inputs: Annotated[
        list[str],
        Option("--input", "-i", metavar="OUT", help="A run's folder, or files of it. Repeats."),
    ],
    output: Annotated[str, Option("--output", "-o", metavar="FILE.html", help="The page.")],
    rejected: Annotated[
        list[str] | None, Option(metavar="FOLDER", help="Rejects that are not in OUT/rejected.")
    ] = None,
    sample: Annotated[
        int, Option(min=0, max=5000, metavar="N", help="How many documents to pick at random.")
    ] = 100,
) -> None:
    """Show a run's keywords, scores, rejects and sample documents in one HTML file.

    Example: keybeam report --input annotated --output report.html
    """
    from keybeam.pipeline.report.page import build_page

    # A slip of the hand must not replace one of the run's own files.
    if not output.lower().endswith((".html", ".htm")):
        raise KeybeamError(f"the report is one HTML file, but {output} does not end in .html")
    model = shared.read_model()
    fields = load_config(model.config if model else None, shared.config, shared.settings()).fields
    page = build_page(inputs, fields, rejected or (), sample)
    with storage.create(output) as stream:
        stream.write(page.encode())
    print(one_line(f"wrote {output}"), file=sys.stderr)

"""`keybeam report`: a run's output as one HTML page."""

import sys
from collections.abc import Sequence

import click

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline import storage
from keybeam.pipeline.commands.options import Shared, inputs_option, output_option, with_shared
from keybeam.pipeline.messages import one_line


@click.command()
@inputs_option("A run's folder, or files of it.", "OUT")
@output_option("The page.", "FILE.html")
@click.option("--rejected", multiple=True, metavar="FOLDER", help="More rejects. Repeats.")
@click.option(
    "--sample",
    type=click.IntRange(0, 5000),
    default=100,
    metavar="N",
    help="How many documents to pick at random.",
)
@with_shared(without=("lang", "top", "min_score", "occurrences", "lang_field"))
def report(
    shared: Shared, inputs: Sequence[str], output: str, rejected: Sequence[str], sample: int
) -> None:
    """Show a run's results in one HTML file.

    It has the keywords, their scores, the rejects and sample documents.

    \b
    Example: keybeam report --input annotated --output report.html
    """
    from keybeam.pipeline.report.page import build_page

    # A slip of the hand must not replace one of the run's own files.
    if not output.lower().endswith((".html", ".htm")):
        raise KeybeamError(f"the report is one HTML file, but {output} does not end in .html")
    if storage.absolute(output) in map(storage.absolute, inputs):
        raise KeybeamError(f"{output} is input; give a run's folder as --input")
    storage.check_folder_of(output)
    page = build_page(inputs, shared.load_config().fields, rejected, sample)
    with storage.create(output) as stream:
        stream.write(page.encode())
    print(one_line(f"wrote {output}"), file=sys.stderr)

"""The `keybeam` command. Each subcommand imports what is slow to load only when it runs."""

import sys
from collections.abc import Sequence

import click

from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.commands.adapt import adapt
from keybeam.pipeline.commands.evaluate import evaluate
from keybeam.pipeline.commands.extract import extract
from keybeam.pipeline.commands.report import report
from keybeam.pipeline.commands.run import run
from keybeam.pipeline.commands.train import train
from keybeam.pipeline.messages import is_interrupt, note, quiet_logs

app = click.Group(
    commands=[extract, run, train, adapt, evaluate, report],
    help="Add keywords to English and Swedish documents.\n\n"
    "\b\nExample: keybeam run --input dump.jsonl.gz --output annotated",
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. A user's mistake is one line on standard error."""
    arguments = sys.argv[1:] if arguments is None else arguments
    quiet_logs()
    try:
        return app(arguments or ["--help"], prog_name="keybeam", standalone_mode=False) or 0
    except click.ClickException as error:
        note(error.format_message())
        return error.exit_code
    except (KeybeamError, OSError) as error:
        note(str(error))
        return 1
    except Exception as error:
        if not is_interrupt(error):
            raise
        return 130

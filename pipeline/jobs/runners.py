"""Building a pipeline for the runner that a user names."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NoReturn

import apache_beam as beam
from apache_beam.options.pipeline_options import (
    DirectOptions,
    GoogleCloudOptions,
    PipelineOptions,
    StandardOptions,
)
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.runner import create_runner

from keybeam.engine.errors import KeybeamError, import_extra, unknown
from keybeam.pipeline.jobs.job import is_runner

_RUNNERS = ("DirectRunner", "DaskRunner", "DataflowRunner", "FlinkRunner", "SparkRunner")


def new_pipeline(runner: str, arguments: Sequence[str] = ()) -> Any:
    """An empty pipeline. `arguments` are Beam's own command-line options."""
    name = runner
    if is_runner(runner, "Dask"):
        name = "apache_beam.runners.dask.dask_runner.DaskRunner"  # Beam has no short name for it
        import_extra("distributed", "dask")
        arguments = _for_dask(arguments)
    elif is_runner(runner, "Dataflow"):
        import_extra("google.cloud.storage", "gcp")
    try:
        # Beam's DirectRunner would first try to download Prism, then fall back to this.
        chosen = FnApiRunner() if is_runner(runner, "Direct") else create_runner(name)
    except (ValueError, ImportError, AttributeError):
        raise unknown("runner", runner, _RUNNERS) from None
    options = PipelineOptions(list(arguments))
    # Other runners hand the options that they do not know to a job server.
    _check(options, arguments, all_known=is_runner(runner, "Direct", "Dask"))
    if options.view_as(StandardOptions).runner:
        raise KeybeamError("give --runner to keybeam, before the --")
    direct = options.view_as(DirectOptions)
    if direct.direct_running_mode != "in_memory" or direct.direct_num_workers != 1:
        raise KeybeamError("Beam's local workers listen on every interface; use --workers instead")
    try:
        return beam.Pipeline(chosen, options)
    except ValueError as error:
        raise KeybeamError(str(error)) from None


def run_to_end(pipeline: Any) -> Any:
    """Run a pipeline and return its result. A worker's KeybeamError comes back as it was raised."""
    result = None
    try:
        result = pipeline.run()
        result.wait_until_finish()
    except KeybeamError as error:
        raise KeybeamError(str(error).partition(" [while running")[0]) from None
    except Exception as error:
        if isinstance(pipeline.runner, FnApiRunner):
            raise
        # A cluster's failure arrives as the text of a traceback.
        cause = (str(error).strip() or type(error).__name__).splitlines()[-1]
        raise KeybeamError(
            f"the job failed on {type(pipeline.runner).__name__}: {cause}"
        ) from error
    finally:
        if client := getattr(result, "client", None):  # Dask's
            client.close()
    return result


def temp_location(arguments: Sequence[str]) -> str | None:
    location: str | None = GoogleCloudOptions(list(arguments)).temp_location
    return location


def _for_dask(arguments: Sequence[str]) -> list[str]:
    given = {argument.partition("=")[0] for argument in arguments}
    # Left to itself, Dask starts a cluster whose dashboard listens on every interface.
    if not given & {"--dask_client_address", "--dask_scheduler_file"}:
        raise KeybeamError("name the Dask scheduler: -- --dask_client_address tcp://HOST:8786")
    # A Dask worker holds a whole partition in memory, and Beam's default is 128 splits each.
    sized = given & {"--dask_npartitions", "--dask_partition_size"}
    return [*arguments, *([] if sized else ["--dask_partition_size=1"])]


def _check(options: Any, arguments: Sequence[str], all_known: bool) -> None:
    """Beam drops a misspelt option with a warning, and prints pages of usage for a bad value."""

    def refuse(message: str) -> NoReturn:
        raise KeybeamError(f"bad Beam option: {message}")

    def parse(parser: Any) -> None:
        parser.error = refuse
        _, left = parser.parse_known_args(arguments)
        if left and all_known:
            name = left[0].partition("=")[0]
            nearest = get_close_matches(name, re.findall(r"--[\w-]+", parser.format_usage()), n=1)
            refuse(f"{name} is unknown" + (f"; did you mean {nearest[0]}?" if nearest else ""))

    if arguments:
        options.get_all_options(add_extra_args_fn=parse)

"""The options that commands share."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click
from click import option

from keybeam.engine import Extractor
from keybeam.engine.config import Config, ConfigSource, load_config
from keybeam.engine.model import Model
from keybeam.engine.parse.detection import declared_language
from keybeam.pipeline import storage
from keybeam.pipeline.jobs.job import Job

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class Between(click.FloatRange):
    """Unlike its base, it refuses "nan" and "inf"."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        return number if math.isfinite(number) else self.fail(f"{value} is no number.", param, ctx)


def inputs_option(help: str = "A file, folder, glob or URL.", metavar: str = "IN") -> Decorator:
    names = ("--input", "-i", "inputs")
    return option(*names, metavar=metavar, multiple=True, required=True, help=f"{help} Repeats.")


def output_option(help: str = "The file to write.", metavar: str = "MODEL") -> Decorator:
    return option("--output", "-o", metavar=metavar, required=True, help=help)


def flag(*names: str, help: str) -> Decorator:
    return option(*names, is_flag=True, help=help)


def count(name: str, least: int, help: str, **more: Any) -> Decorator:
    return option(name, type=click.IntRange(least), metavar="N", help=help, **more)


def with_runner(command: Command) -> Command:
    """`workers`, `runner` and `beam_arguments`, for a command that runs a Beam job."""
    runner = "A Beam runner, such as DaskRunner or DataflowRunner. Its options go after --."
    for add in (
        click.argument("beam_arguments", nargs=-1, metavar="[-- BEAM_OPTION...]"),
        option("--runner", default=Job.runner, metavar="NAME", help=runner),
        count("--workers", 1, "Local processes. Default: every core on large input."),
    ):
        command = add(command)
    return command


def _field(name: str, help: str, multiple: bool = False) -> Decorator:
    return option(f"--{name}-field", metavar="FIELD", multiple=multiple, help=help)


_SHARED: dict[str, Decorator] = {
    "config": option("--config", metavar="NAME|FILE", help="A preset or a TOML file of settings."),
    "model": option("--model", metavar="PATH", help="From `keybeam train` or `keybeam adapt`."),
    "lang": option("--lang", metavar="CODE", help="en or sv. Default: as given, or detected."),
    "top": count("--top", 1, "The N best. Default: the model chooses."),
    "min_score": option("--min-score", type=float, metavar="SCORE", help="Leave out lower ones."),
    "occurrences": flag("--occurrences", help="Give the offsets of every occurrence."),
    "id_field": _field("id", "Where the id is. Default: id."),
    "title_field": _field("title", "Where the title is. Default: title."),
    "text_field": _field("text", "The text, as a dotted path. Repeats. Default: text.", True),
    "html_field": _field("html", "A field that holds HTML. Repeats.", True),
    "lang_field": _field("lang", "Where the language code is. Default: lang."),
    "keywords_field": _field("keywords", "Where a record's own keywords are. Default: keywords."),
    "extracted_keywords_field": _field("extracted-keywords", "Renames extracted_keywords."),
    "extracted_lang_field": _field("extracted-lang", "Renames extracted_lang."),
}
# These shape output records, so a command that writes none goes without them.
OUTPUT_OPTIONS = ("occurrences", "extracted_keywords_field", "extracted_lang_field")


@dataclass(frozen=True)
class Shared:
    """Which model to use, how many keywords to give, and where a record keeps each thing."""

    config: str | None
    model_path: str | None
    settings: dict[str, Any]  # config keys, to lay over `config`; None stands for not given

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Shared":
        settings = {
            "lang": declared_language(given.get("lang")) or given.get("lang"),
            "top": given.get("top"),
            "min_score": given.get("min_score"),
            "occurrences": given.get("occurrences") or None,
            "fields": {
                name.removesuffix("_field"): value or None
                for name, value in given.items()
                if name.endswith("_field")
            },
        }
        return cls(given.get("config"), given.get("model"), settings)

    @functools.cached_property
    def model(self) -> Model | None:
        path = self.model_path
        return None if path is None else Model.from_bytes(storage.read(path), path)

    def load_config(self, config: ConfigSource | None = None, **more: Any) -> Config:
        """The model's config, then `config` or else --config, then the options."""
        carried = self.model.config if self.model else None
        return load_config(carried, config or self.config, self.settings, more)

    def extractor(self, **more: Any) -> Extractor:
        return Extractor.load(self.config, self.model, **(self.settings | more))


def with_shared(*, without: tuple[str, ...] = ()) -> Decorator:
    """Give a command the shared options, gathered in its parameter `shared: Shared`.

    `without` names those that it has no use for, or declares itself.
    """
    names = [name for name in _SHARED if name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            command(shared=Shared.of({name: given.pop(name) for name in names}), **given)

        for name in reversed(names):
            _SHARED[name](gathered)
        return gathered

    return decorate

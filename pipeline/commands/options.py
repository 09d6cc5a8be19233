"""The options that commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from keybeam.pipeline import storage

if TYPE_CHECKING:
    from keybeam.engine import Extractor
    from keybeam.engine.model import Model

Inputs = Annotated[
    list[str],
    Option("--input", "-i", metavar="IN", help="A file, folder, glob or URL. Repeats."),
]
Runner = Annotated[
    str, Option(metavar="NAME", help="A Beam runner, such as DaskRunner or DataflowRunner.")
]
Workers = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Local processes. Default: every core on large input."),
]
BeamArguments = Annotated[
    list[str] | None, Argument(metavar="[-- BEAM_OPTION ...]", help="Handed to Beam as they are.")
]

# These shape output records, so a command that writes none goes without them.
OUTPUT_OPTIONS = ("occurrences", "extracted_keywords_field", "extracted_lang_field")


def _field(help: str) -> Any:
    return Option(metavar="FIELD", help=help)


@dataclass(frozen=True, kw_only=True)
class Shared:
    """Which model to use, how many keywords to give, and where a record keeps each thing."""

    config: Annotated[
        str | None, Option(metavar="NAME|FILE", help="A preset or a TOML file of settings.")
    ] = None
    model: Annotated[
        str | None, Option(metavar="PATH", help="A model from `keybeam train` or `keybeam adapt`.")
    ] = None
    lang: Annotated[
        str | None, Option(metavar="CODE", help="en or sv. Default: the record's own, or detected.")
    ] = None
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="The N best. Default: the model chooses.")
    ] = None
    min_score: Annotated[
        float | None, Option(metavar="SCORE", help="Leave out keywords that score lower.")
    ] = None
    occurrences: Annotated[
        bool, Option("--occurrences", help="Give the offsets of every occurrence.")
    ] = False
    id_field: Annotated[str | None, _field("Where the id is. Default: id.")] = None
    title_field: Annotated[str | None, _field("Where the title is. Default: title.")] = None
    text_field: Annotated[
        list[str] | None, _field("Where the text is, as a dotted path. Repeats. Default: text.")
    ] = None
    html_field: Annotated[list[str] | None, _field("A field that holds HTML. Repeats.")] = None
    lang_field: Annotated[str | None, _field("Where the language code is. Default: lang.")] = None
    keywords_field: Annotated[
        str | None, _field("Where a record's own keywords are. Default: keywords.")
    ] = None
    extracted_keywords_field: Annotated[
        str | None, _field("Another name for extracted_keywords in the output.")
    ] = None
    extracted_lang_field: Annotated[
        str | None, _field("Another name for extracted_lang in the output.")
    ] = None

    def settings(self) -> dict[str, Any]:
        """The options as config keys, to lay over `config`. None stands for not given."""
        fields = {
            name.removesuffix("_field"): value or None
            for name, value in vars(self).items()
            if name.endswith("_field")
        }
        return {
            "lang": self.lang,
            "top": self.top,
            "min_score": self.min_score,
            "occurrences": self.occurrences or None,
            "fields": fields,
        }

    def read_model(self) -> "Model | None":
        from keybeam.engine.model import Model

        if self.model is None:
            return None
        return Model.from_bytes(storage.read(self.model), self.model)

    def extractor(self) -> "Extractor":
        from keybeam.engine import Extractor

        return Extractor.load(self.config, self.read_model(), **self.settings())


def with_shared(*, without: tuple[str, ...] = ()) -> Callable[[Callable[..., None]], Any]:
    """Give a command the shared options, gathered in its parameter `shared: Shared`.

    `without` names those that it has no use for, or declares itself.
    """
    options = {
        name: option
        for name, option in inspect.signature(Shared).parameters.items()
        if name not in without
    }

    def decorate(command: Callable[..., None]) -> Any:
        @functools.wraps(command)
        def gathered(**given: Any) -> None:
            shared = Shared(**{name: given.pop(name) for name in options})
            command(shared=shared, **given)

        own = inspect.signature(command, eval_str=True).parameters.values()
        parameters = [*(each for each in own if each.name != "shared"), *options.values()]
        vars(gathered)["__signature__"] = inspect.Signature(parameters)
        gathered.__annotations__ = {each.name: each.annotation for each in parameters}
        return gathered

    return decorate

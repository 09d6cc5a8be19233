"""Settings: their types and defaults, and reading them from a preset or a TOML file."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from keybeam.engine.errors import KeybeamError, unknown

Positive = Annotated[int, Meta(ge=1, le=10**9)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """A table of a config file."""


class Fields(Settings, frozen=True):
    """Where a record keeps each thing. The fields that are read may be dotted paths."""

    id: str = "id"
    title: str = "title"
    text: Annotated[tuple[str, ...], Meta(min_length=1)] = ("text",)
    html: tuple[str, ...] = ()  # fields that hold HTML: the title, a text field or one more
    lang: str = "lang"
    keywords: str = "keywords"
    extracted_lang: str = "extracted_lang"
    extracted_keywords: str = "extracted_keywords"
    extracted_text: str = "extracted_text"  # the text of the `html` fields, where offsets point

    def __post_init__(self) -> None:
        read = (self.id, self.title, *self.text, *self.html)
        written = (self.extracted_lang, self.extracted_keywords, self.extracted_text)
        for name in written if self.html else written[:2]:
            if written.count(name) > 1 or any(name in (path, path.split(".")[0]) for path in read):
                raise ValueError(f"the output would replace the field {name!r}; rename one")


class Controls(Settings, frozen=True):
    """What may become a keyword. Phrases are matched by lemma."""

    blocked: tuple[str, ...] = ()
    blocked_anywhere: tuple[str, ...] = ()
    preferred: dict[str, tuple[str, ...]] = {}  # canonical label -> other ways to write it
    vocabulary: tuple[str, ...] = ()
    min_words: Positive = 1
    max_words: Positive | None = None

    def __post_init__(self) -> None:
        if self.max_words and self.min_words > self.max_words:
            raise ValueError("min_words is more than max_words")


class Config(Settings, frozen=True):
    lang: str | None = None
    top: Positive | None = None
    min_score: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    occurrences: bool = False
    seed: Annotated[int, Meta(ge=0)] = 0
    fields: Fields = Fields()
    controls: Controls = Controls()
    # One method per stage: its `name` in that stage's table, beside the method's own settings.
    tagger: dict[str, Any] = msgspec.field(default_factory=lambda: {"name": "window"})
    selector: dict[str, Any] = msgspec.field(default_factory=lambda: {"name": "runs"})
    classifier: dict[str, Any] = msgspec.field(default_factory=lambda: {"name": "network"})


S = TypeVar("S", bound=Settings)
ConfigSource = str | PathLike[str] | Mapping[str, Any] | Config


def load_config(*sources: ConfigSource | None) -> Config:
    """Lay presets, files and mappings over the defaults. Later ones win; None values are unset."""
    table: dict[str, Any] = {}
    for source in sources:
        if source is not None:
            table = _merge(table, _read(source))
    return convert(table, Config)


def convert(table: Mapping[str, Any], kind: type[S], path: str = "") -> S:
    """Check a table's keys and types. `path` is the table's own name, for messages."""
    fields = {field.name: field.type for field in msgspec.structs.fields(kind)}
    for key, value in table.items():
        if key not in fields:
            raise unknown("config key", path + key, (path + name for name in fields))
        if isinstance(value, Mapping) and Settings in getattr(fields[key], "__mro__", ()):
            convert(value, fields[key], f"{path}{key}.")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise KeybeamError(f"bad config value: {error}".replace("$.", path)) from None


def presets() -> list[str]:
    names = (entry.name for entry in files("keybeam.configs").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def _read(source: ConfigSource) -> Mapping[str, Any]:
    if isinstance(source, Config):
        table: dict[str, Any] = msgspec.to_builtins(source)
        return table
    if isinstance(source, Mapping):
        return source
    if source in presets():
        return tomllib.loads((files("keybeam.configs") / f"{source}.toml").read_text("utf-8"))
    path = Path(source)
    if not path.suffix and not path.exists():
        raise unknown("config", str(source), presets())
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise KeybeamError(f"cannot read the config {path}: {error}") from None


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping):
            if not isinstance(old := merged.get(key, {}), Mapping):
                continue  # left for `convert` to refuse
            # Naming another method drops the settings of the one it replaces.
            same = old.get("name") == value.get("name", old.get("name"))
            merged[key] = _merge(old if same else {}, value)
        elif value is not None:
            merged[key] = value
    return merged

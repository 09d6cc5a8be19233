"""The engine's front door: the six stages for records in any language."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any, Self, cast

from keybeam.engine.batch import Batch, Reject, batches
from keybeam.engine.columns import Documents
from keybeam.engine.config import Config, ConfigSource, load_config
from keybeam.engine.errors import BadRecord, KeybeamError
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.model import Model
from keybeam.engine.parse import sort_by_language
from keybeam.engine.parse.detection import UNDETERMINED, declared_language
from keybeam.engine.postprocess.keywords import Json, Keyword
from keybeam.engine.records import Record, first
from keybeam.engine.stages import Stages, stages_by_language
from keybeam.engine.threads import one_thread

logger = logging.getLogger("keybeam")

_PLAIN = Config()  # reads the record that `extract` makes

ModelSource = str | PathLike[str] | Model


class Extractor:
    """Finds keywords. No call changes the result of another, and threads may share one."""

    def __init__(self, config: Config, model: Model | None = None) -> None:
        self.config, self.model = config, model or Model()
        self.stages = {
            code: self._or_default(own) for code, own in stages_by_language(config, model).items()
        }

    @classmethod
    def load(
        cls, config: ConfigSource | None = None, model: ModelSource | None = None, **settings: Any
    ) -> Self:
        """`config` is a preset's name or a TOML file, and overrides the model's own config.

        `settings` are config keys, such as `top=10`, and override both.
        """
        if model is not None and not isinstance(model, Model):
            model = Model.read(model)
        extractor = cls(load_config(model.config if model else None, config, settings), model)
        extractor._check(config if isinstance(config, str | PathLike) else "CONFIG")
        return extractor

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.config, self.model)

    def extract(self, text: str, title: str = "", lang: str | None = None) -> list[Keyword]:
        """One document's keywords, best first."""
        record = {"title": title, "text": text, "lang": lang or self.config.lang}
        with one_thread:
            batch = self._parse(Batch.of([record]), _PLAIN)
            if batch.rejected:
                raise BadRecord(batch.rejected[0].reason)
            batch = self.classify(self.featurize(self.select_candidates(self.lemmatize(batch))))
        return [Keyword(**keyword) for keyword in self._keywords(batch).get(0, ("", []))[1]]

    def annotate(
        self, records: Iterable[Record], on_reject: Callable[[Reject], None] | None = None
    ) -> Iterator[Record]:
        """Copies of the records, in order, with their language and keywords added.

        A record that cannot be read goes to `on_reject`. Without one, the reason is logged and
        the record passes through with no keywords.
        """
        for batch in batches(records):
            # The stages keep each origin beside its record, so a position can stand in for one.
            positions: list[Any] = list(range(len(batch.records)))
            done = self.process(Batch(batch.records, positions))
            for reject in done.rejected:
                if on_reject:
                    on_reject(Reject(reject.reason, reject.content))
                    continue
                logger.warning("a record got no keywords: %s", reject.reason)
                content = reject.content
                kept = self._annotated(content) if isinstance(content, Mapping) else content
                done.records.insert(cast(int, reject.origin), kept)
            yield from done.records

    def process(self, batch: Batch) -> Batch:
        """All six stages."""
        with one_thread:
            batch = self.select_candidates(self.lemmatize(self.parse(batch)))
            return self.post_process(self.classify(self.featurize(batch)))

    def parse(self, batch: Batch) -> Batch:
        return self._parse(batch, self.config)

    def lemmatize(self, batch: Batch) -> Batch:
        return self._apply(Stages.lemmatize, batch)

    def select_candidates(self, batch: Batch) -> Batch:
        return self._apply(Stages.select_candidates, batch)

    def featurize(self, batch: Batch) -> Batch:
        return self._apply(Stages.featurize, batch)

    def classify(self, batch: Batch) -> Batch:
        return self._apply(Stages.classify, batch)

    def post_process(self, batch: Batch) -> Batch:
        found = self._keywords(batch)
        records = [
            self._annotated(record, *found.get(position, ()))
            for position, record in enumerate(batch.records)
        ]
        return Batch(records, batch.origins, batch.rejected)

    def _parse(self, batch: Batch, config: Config) -> Batch:
        batch, texts = sort_by_language(batch, config)
        with one_thread:
            parsed = [self.stages[code].parse(texts[code]) for code in LANGUAGES if code in texts]
        return Batch(batch.records, batch.origins, batch.rejected, parsed)

    def _apply(self, stage: Callable[[Stages, Documents], Documents], batch: Batch) -> Batch:
        with one_thread:
            done = [stage(self.stages[documents.lang], documents) for documents in batch.documents]
        return Batch(batch.records, batch.origins, batch.rejected, done)

    def _keywords(self, batch: Batch) -> dict[int, tuple[str, list[Json]]]:
        """The language and the keywords of each record that is in one of ours, by position."""
        return {
            position: (documents.lang, keywords)
            for documents in batch.documents
            for position, keywords in zip(
                documents.positions,
                self.stages[documents.lang].post_process(documents),
                strict=True,
            )
        }

    def _annotated(
        self, record: Mapping[str, Any], lang: str | None = None, keywords: list[Json] | None = None
    ) -> Record:
        fields = self.config.fields
        lang = lang or declared_language(first(record, fields.lang)) or UNDETERMINED
        return {**record, fields.extracted_lang: lang, fields.extracted_keywords: keywords or []}

    def _or_default(self, stages: Stages) -> Stages:
        knowledge = stages.knowledge
        trained = (
            replace(stages, knowledge=Knowledge(knowledge.language, parts)).can_run()
            for parts in self.model.parts.values()
        )
        if not stages.can_run() and any(trained):
            # The model was trained for another language; this one keeps the shipped methods.
            default = Stages.of(Config(), knowledge)
            return replace(stages, selector=default.selector, classifier=default.classifier)
        return stages

    def _check(self, config_name: object) -> None:
        for code in [self.config.lang] if self.config.lang else LANGUAGES:
            self.stages[code].tagger.check(code)
            if not self.stages[code].can_run():
                raise KeybeamError(
                    f"this config needs training; run: keybeam train --config {config_name} "
                    "--input LABELLED --output MODEL, and then pass --model MODEL"
                )

"""Filling the template."""

import secrets
from collections.abc import Sequence

import jinja2

from keybeam.engine.config import Fields
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.messages import printable
from keybeam.pipeline.report.charts import histogram
from keybeam.pipeline.report.output import Output
from keybeam.pipeline.report.survey import TOP_KEYWORDS, Survey

_LANGUAGES = {"en": "English", "sv": "Swedish", "und": "Undetermined"}


def build_page(inputs: Sequence[str], fields: Fields, rejected: Sequence[str], sample: int) -> str:
    output = Output(inputs, rejected, fields)
    survey = Survey(sample)
    for document in output.documents():
        survey.add(document)
    skipped = output.skipped
    if skipped and not survey.documents:
        raise KeybeamError(
            f"no record in {', '.join(inputs)} has {fields.extracted_keywords!r}; give the output "
            "of `keybeam run`, with --extracted-keywords-field if that run renamed the field"
        )
    for reject in output.rejects():
        survey.add_reject(reject)
    survey.pick_cards(output.documents())
    return _render(survey, ", ".join(inputs), skipped)


def _render(survey: Survey, name: str, skipped: int) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("keybeam.pipeline.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"number": "{:,}".format, "percent": "{:.1%}".format}
    page = templates.get_template("page.html").render(
        name=name,
        survey=survey,
        skipped=skipped,
        languages=[(_LANGUAGES.get(code, code), n) for code, n in survey.languages.most_common()],
        keywords=survey.lemmas.top(TOP_KEYWORDS),
        scores=histogram(survey.scores, whole=False),
        lengths=histogram(survey.lengths, whole=True),
        reasons=survey.reasons(),
        # The page's policy lets its own script run, and nothing be fetched.
        nonce=secrets.token_hex(16),
    )
    return printable(page)

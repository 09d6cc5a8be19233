"""Files that each hold one document: text, Markdown and HTML."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from keybeam.engine.batch import Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.engine.markup import Page, read_page
from keybeam.engine.records import Record
from keybeam.pipeline import storage
from keybeam.pipeline.codec import MAX_RECORD_BYTES
from keybeam.pipeline.sources.source import File, Item, Source, open_source, too_large, undecodable

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w+ *[:=].*?\n)\1 *(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"^title *[:=] *(.*)", re.MULTILINE | re.IGNORECASE)


def read_text(source: Source, fields: Fields) -> Iterator[Item]:
    return _read(source, fields, lambda text: Page("", text))


def read_html(source: Source, fields: Fields) -> Iterator[Item]:
    return _read(source, fields, read_page)


def read_markdown(source: Source, fields: Fields) -> Iterator[Item]:
    return _read(source, fields, _markdown_page)


def _read(source: Source, fields: Fields, convert: Callable[[str], Page]) -> Iterator[Item]:
    content = source.text().read(MAX_RECORD_BYTES + 1)
    reject = too_large(content) if len(content) > MAX_RECORD_BYTES else undecodable(content)
    if reject:
        yield None, 0, reject
        return
    try:
        title, text = convert(content)
    except BadRecord as error:
        yield None, len(content), Reject(str(error), content)
        return
    record: Record = {fields.id: source.file.name}
    if title:
        record[fields.title] = title
    record[fields.text[0]] = text
    if (labels := _labels(source.file)) is not None:
        record[fields.keywords] = labels
    yield None, len(text), record


def _markdown_page(markdown: str) -> Page:
    from markdown_it import MarkdownIt

    title = ""
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :]
        if named := _TITLE.search(front[2]):
            title = named[1].strip().strip("\"'")
    parser = MarkdownIt().enable(["table", "strikethrough"])
    # Prose may name a tag, and a <select> that is never closed would hide all that follows.
    parser.add_render_rule("html_inline", _drop_tag)
    return read_page(parser.render(markdown), title)


def _drop_tag(renderer: object, tokens: Sequence[Any], at: int, *_: object) -> str:
    return "<br>" if tokens[at].content.lower().startswith("<br") else ""


def _labels(file: File) -> list[str] | None:
    """The keywords in the `.key` file beside a document: one a line, or separated by `;`."""
    path = file.path.removesuffix(PurePath(file.path).suffix) + ".key"
    if not storage.exists(path):
        return None
    with open_source(file._replace(path=path)) as source:
        listed = source.text().read()
    # A list with semicolons may be wrapped in the middle of a phrase.
    phrases = re.split(r";|\n(?![ \t])" if ";" in listed else r"\n", listed)
    return [" ".join(phrase.split()) for phrase in phrases if phrase.strip()]

"""Which reader a file gets. A new format is one module and one line here."""

import re
from collections.abc import Callable, Iterator

from keybeam.engine.config import Fields
from keybeam.pipeline.sources import documents, jsonfile, parquet, table
from keybeam.pipeline.sources.source import Item, Source, suffix

Reader = Callable[[Source, Fields], Iterator[Item]]

READERS: dict[str, Reader] = {
    ".jsonl": jsonfile.read,
    ".ndjson": jsonfile.read,
    ".json": jsonfile.read,
    ".csv": table.read,
    ".tsv": table.read,
    ".parquet": parquet.read,
    ".txt": documents.read_text,
    ".md": documents.read_markdown,
    ".markdown": documents.read_markdown,
    ".html": documents.read_html,
    ".htm": documents.read_html,
}

# For standard input and other names. The NULs are those of UTF-16.
_SIGNATURES: dict[bytes, Reader] = {
    rb"PAR1": parquet.read,
    rb'[\s\0\xef\xbb\xbf\xfe\xff]*(\[[\s\0]*)?\{[\s\0]*"': jsonfile.read,
    rb"(?i)[\s\xef\xbb\xbf]*<(!doctype html|html)": documents.read_html,
}


def reader_for(source: Source) -> Reader:
    by_content = (reader for start, reader in _SIGNATURES.items() if re.match(start, source.head))
    return READERS.get(suffix(source.file.name)) or next(by_content, documents.read_text)

"""JSON Lines, JSON arrays and indented objects, read one record at a time."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from keybeam.engine.batch import Reject
from keybeam.engine.config import Fields
from keybeam.engine.errors import BadRecord
from keybeam.pipeline.codec import MAX_RECORD_BYTES, decode_record
from keybeam.pipeline.sources import elasticsearch
from keybeam.pipeline.sources.source import Item, Section, Source, suffix, too_large

_BOM = b"\xef\xbb\xbf"
_ARRAY = re.compile(rb"\s*\[\s*[{\]]")
_OBJECT_LINE = re.compile(rb"^\{[^\r\n]*\}[ \t]*\r?\n", re.MULTILINE)
_LAID_OUT = re.compile(rb"^[\[{]\s*$|\}\r\{", re.MULTILINE)
_BETWEEN = re.compile(rb"(?:[\s,]|" + _BOM + rb")*+")
_STRAY = re.compile(rb'(?:"(?:[^"\\]++|\\.)*+"|[^,\[\]{"])*+', re.DOTALL)
_TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+")*+', re.DOTALL)
_STRING_BODY = re.compile(rb'(?:[^"\\\n]++|\\.)*+', re.DOTALL)
_WHOLE_LINE = re.compile(rb"\{.*\},?[ \t\r]*")
_CHUNK_BYTES = 8_192  # what a decompressor hands over at a time

Piece = tuple[int, bytes]  # a record's first line, and its JSON


def read(source: Source, fields: Fields) -> Iterator[Item]:
    stream, head = source.stream, source.head
    if not (encoding := json.detect_encoding(head)).startswith("utf-8"):
        stream = io.BufferedReader(_AsUtf8(stream, encoding))
        head = head.decode(encoding, "ignore").encode()
    if _is_lines(source.file.name, head):
        pieces = _lines(stream, source.section)
    else:
        pieces = _Scanner(stream).values()
    return elasticsearch.unwrap(map(_decode, pieces), fields, elasticsearch.is_bulk(head))


def sections(source: Source, size: int) -> list[Section]:
    """Cut plain JSON Lines at line ends. Other JSON has to be read from its start: no sections."""
    if not (
        source.stream is source.stored
        and json.detect_encoding(source.head).startswith("utf-8")
        and _is_lines(source.file.name, source.head)
        and not elasticsearch.is_bulk(source.head)
    ):
        return []
    found: list[Section] = []
    start = position = 0
    first_line = line = 1
    # The pass over the file is what lets a reject name its line.
    while block := source.stream.read(min(size, 1_000_000)):
        line += block.count(b"\n")
        if (end := block.rfind(b"\n") + 1) and position + len(block) - start >= size:
            found.append(Section(start, position + end, first_line))
            start, first_line = position + end, line
        position += len(block)
    return [*found, Section(start, position, first_line)] if position > start else found


def _is_lines(name: str, head: bytes) -> bool:
    head = head.removeprefix(_BOM)
    if _ARRAY.match(head):
        return False
    if _OBJECT_LINE.search(head):
        return True
    return suffix(name) != ".json" and not _LAID_OUT.search(head)


def _decode(piece: Piece) -> Item:
    line, data = piece
    if len(data) > MAX_RECORD_BYTES:
        return line, 0, too_large(data)
    try:
        return line, len(data), decode_record(data)
    except BadRecord as error:
        return line, len(data), Reject(str(error), data.rstrip(b"\r\n"))


def _lines(stream: IO[bytes], section: Section | None) -> Iterator[Piece]:
    position, stop, line = section or (0, float("inf"), 1)
    if position:
        stream.seek(position)
    while position < stop and (data := stream.readline(MAX_RECORD_BYTES + 1)):
        position += len(data)
        rest = data
        while len(data) > MAX_RECORD_BYTES and rest and not rest.endswith(b"\n"):
            rest = stream.readline(1_000_000)
            position += len(rest)
        if data.startswith(b"{") or data.removeprefix(_BOM).strip():
            yield line, data
        line += 1


class _Scanner:
    """Finds where each value ends by its brackets alone, so that a bad one spoils no other."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._buffer = bytearray()
        self._line = 1

    def values(self) -> Iterator[Piece]:
        in_array = False
        while self._skip_separators():
            line, first = self._line, bytes(self._buffer[:1])
            if first == (b"]" if in_array else b"["):
                in_array = not in_array
                self._take(1)
            elif first in b"[{":
                yield line, self._bracketed()
            else:
                yield line, self._take(max(1, _end(_STRAY, self._buffer, 0)))
        if in_array:
            raise EOFError("the JSON array has no closing bracket")

    def _skip_separators(self) -> bool:
        while True:
            self._take(_end(_BETWEEN, self._buffer, 0))
            if self._buffer or not self._fill():
                return bool(self._buffer)

    def _bracketed(self) -> bytes:
        buffer = self._buffer
        kept = b""  # the start of a value that is past the limit
        at = depth = 0
        in_string, is_first_break = False, True
        while True:
            at = _end(_STRING_BODY if in_string else _TO_BRACKET, buffer, at)
            mark = buffer[at : at + 1]
            if mark in b"\\":  # the buffer ends here, or in the middle of an escape
                if at > MAX_RECORD_BYTES:
                    start, at = self._take(at), 0
                    kept = kept or start
                if not self._fill():
                    raise EOFError(f"the JSON value on line {self._line} never ends")
                continue
            if mark == b"\n":  # in a string: a stray quote, if the line looks like a whole record
                if is_first_break and _WHOLE_LINE.fullmatch(buffer, 0, at):
                    return self._take(at).rstrip(b", \t\r")
                at, is_first_break = at + 1, False
                continue
            at += 1
            if mark == b'"':
                in_string = not in_string
                continue
            depth += 1 if mark in b"[{" else -1
            if not depth:
                value = self._take(at)
                return kept or value

    def _fill(self) -> bool:
        more = self._stream.read1(_CHUNK_BYTES)
        self._buffer += more
        return bool(more)

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._line += taken.count(b"\n")
        return taken


def _end(pattern: re.Pattern[bytes], buffer: bytearray, start: int) -> int:
    found = pattern.match(buffer, start)
    return found.end() if found else start


class _AsUtf8(io.RawIOBase):
    """UTF-16 or UTF-32, as PowerShell writes when it redirects, turned into UTF-8."""

    def __init__(self, stream: IO[bytes], encoding: str) -> None:
        self._text = io.TextIOWrapper(stream, encoding, "surrogatepass", newline="")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._text.read(max(1, len(buffer) // 4)).encode(errors="surrogatepass")
        buffer[: len(data)] = data
        return len(data)

"""Records and rejects as JSON, with every value kept as it was given."""

import json
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar

import msgspec

from keybeam.engine.batch import Batch, Reject
from keybeam.engine.errors import BadRecord
from keybeam.engine.records import Record

T = TypeVar("T")

# Room for a text at the engine's limit, with its escapes and the record's other fields.
MAX_RECORD_BYTES = 50_000_000
MAX_NESTING = 100
TOO_LARGE = f"the record is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB"
TOO_DEEP = f"the record is nested deeper than the limit of {MAX_NESTING} levels"


def _number(digits: str) -> float | Decimal:
    """A float, unless that would round the number."""
    value = float(digits)
    shortest = repr(value)
    return value if shortest == digits or Decimal(shortest) == Decimal(digits) else Decimal(digits)


class _Constant(float):
    """NaN or Infinity, as Python writes them. A plain float like that would be written as null."""


def _encode_other(value: Any) -> Any:
    if isinstance(value, _Constant):
        return msgspec.Raw(json.dumps(value))
    if isinstance(value, datetime):  # pandas's Timestamp, which pyarrow gives if it can
        return value.isoformat()
    raise TypeError(f"it holds a {type(value).__name__}")


# Unlike msgspec's, this decoder takes what real dumps hold: NaN, raw tabs and half an emoji.
_decode = json.JSONDecoder(parse_float=_number, parse_constant=_Constant, strict=False).decode
_encode = msgspec.json.Encoder(decimal_format="number", enc_hook=_encode_other).encode


def decode_text(data: bytes) -> str:
    try:
        return data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise BadRecord(f"not valid UTF-8 at byte {error.start + 1}") from None


def decode_record(data: bytes) -> Record:
    """One JSON object. Raises BadRecord if it is anything else, or past a limit."""
    record = decode_value(data)
    if not isinstance(record, dict):
        raise BadRecord("a record must be a JSON object")
    if _too_deep(record):
        raise BadRecord(TOO_DEEP)
    return record


def decode_value(data: bytes) -> Any:
    if len(data) > MAX_RECORD_BYTES:
        raise BadRecord(TOO_LARGE)
    try:
        return _decode(decode_text(data))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise BadRecord(f"not valid JSON: {cause} at character {error.pos + 1}") from None
    except (ValueError, ArithmeticError):
        raise BadRecord("a number has too many digits") from None
    except RecursionError:
        raise BadRecord(TOO_DEEP) from None


def encode_record(record: Any) -> bytes:
    """One line of UTF-8 JSON, without its line end. Raises BadRecord if JSON cannot hold it."""
    try:
        try:
            return _encode(record)
        except UnicodeEncodeError:
            return _encode(_escape_surrogates(record))
    except (TypeError, ValueError, RecursionError) as error:
        raise BadRecord(f"the record cannot be written as JSON: {error}") from None


def encode_each(batch: Batch, encode: Callable[[Record], T]) -> tuple[dict[int, T], list[Reject]]:
    """The encoded records by position, and a reject for each on which `encode` raised BadRecord."""
    encoded, refused = {}, []
    for position, record in enumerate(batch.records):
        try:
            encoded[position] = encode(record)
        except BadRecord as error:
            refused.append(Reject(str(error), record, batch.origins[position]))
    return encoded, refused


def encode_records(batch: Batch) -> tuple[bytes, list[Reject]]:
    """A batch's records as JSON Lines, and rejects for those that JSON cannot hold."""
    lines, refused = encode_each(batch, encode_record)
    return b"\n".join([*lines.values(), b""]), refused


def reject_record(reject: Reject) -> Record:
    """A reject as a record that `encode_record` always takes.

    Bytes become text, with \\xNN for each byte that is not UTF-8.
    """
    content = reject.content
    if isinstance(content, bytes):
        content = content.decode(errors="backslashreplace")
    try:
        encode_record(content)
    except BadRecord:
        content = ascii(content)
    file, line = reject.origin.file, reject.origin.line
    return {"file": file, "line": line, "reason": reject.reason, "content": content}


def _too_deep(record: Record) -> bool:
    level: list[Any] = [record]
    for _ in range(MAX_NESTING):
        level = [
            item
            for value in level
            for item in (value.values() if type(value) is dict else value)
            if type(item) in (dict, list)
        ]
        if not level:
            return False
    return True


def _escape_surrogates(value: Any) -> Any:
    """Half a surrogate pair has no UTF-8 form, but JSON can hold it as an escape."""
    if isinstance(value, str):
        return msgspec.Raw(json.dumps(value))
    if isinstance(value, dict):
        return {key: _escape_surrogates(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_escape_surrogates(item) for item in value]
    return value

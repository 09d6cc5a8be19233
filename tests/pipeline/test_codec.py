import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keybeam.engine.batch import Origin, Reject
from keybeam.engine.errors import BadRecord
from keybeam.pipeline import codec
from keybeam.pipeline.codec import decode_record, encode_record, reject_record

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), values, max_size=3))
def test_values_survive_a_round_trip(record):
    assert json.loads(encode_record(decode_record(json.dumps(record).encode()))) == record


@pytest.mark.parametrize(
    "value",
    [
        "123456789012345678901234567890",
        "0.12345678901234567890123",
        "1E+400",
        "NaN",
        '"Åsa 🙂"',
        r'"half \ud83d"',
    ],
)
def test_values_that_python_would_alter_are_written_as_given(value):
    line = f'{{"value":{value}}}'.encode()
    assert encode_record(decode_record(line)) == line


def nested(levels):
    return b'{"a":' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b'{"a": 1', "not valid JSON"),
        (b'{"a": "\xe5"}', "not valid UTF-8 at byte 8"),
        (b"[1]", "must be a JSON object"),
        (b'{"a": ' + b"9" * 5000 + b"}", "too many digits"),
        (nested(101), "nested deeper"),
        (nested(100_000), "nested deeper"),
    ],
    ids=range(6),
)
def test_bad_records_name_their_fault(data, reason):
    with pytest.raises(BadRecord, match=reason):
        decode_record(data)


def test_records_at_the_limits_are_taken(monkeypatch):
    data = nested(100)
    monkeypatch.setattr(codec, "MAX_RECORD_BYTES", len(data))
    assert encode_record(decode_record(data)) == data
    with pytest.raises(BadRecord, match="larger than the limit"):
        decode_record(data + b" ")


def test_any_reject_can_be_written():
    raw = reject_record(Reject("why", b"caf\xe9", Origin("a.jsonl", 3)))
    assert raw == {"file": "a.jsonl", "line": 3, "reason": "why", "content": r"caf\xe9"}
    odd = reject_record(Reject("why", {"\ud83d": 1}))
    assert json.loads(encode_record(odd))["content"] == r"{'\ud83d': 1}"

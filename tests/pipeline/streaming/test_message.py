from types import SimpleNamespace

import pytest

from keybeam.engine.batch import Origin
from keybeam.engine.config import Fields
from keybeam.engine.records import first
from keybeam.pipeline.sources.message import to_batch


def decode(data, fields=None, **attributes):
    message = SimpleNamespace(data=data, attributes=attributes, message_id="17")
    return to_batch([(message, Origin("news", "17"))], fields or Fields())


@pytest.mark.parametrize(
    ("data", "record"),
    [
        (b'{"id": 0, "text": "a"}', {"id": 0, "text": "a"}),
        (b'\xef\xbb\xbf {"id": null, "text": "a"}', {"id": "17", "text": "a"}),
        ("[Nytt] Värme".encode(), {"id": "17", "text": "[Nytt] Värme"}),
        (b"1984", {"id": "17", "text": "1984"}),
    ],
)
def test_a_message_is_a_record_or_plain_text(data, record):
    assert decode(data).records == [record]


def test_attributes_are_kept_and_describe_plain_text():
    (record,) = decode(b"Hej", id="a", lang="sv", googclient_schemaname="s").records
    attributes = {"id": "a", "lang": "sv"}
    assert record == {**attributes, "text": "Hej", "pubsub_attributes": attributes}


def test_plain_text_goes_where_the_config_looks_for_it():
    (record,) = decode(b"Hej", Fields(id="meta.key", text=("body.main",))).records
    assert (first(record, "meta.key"), first(record, "body.main")) == ("17", "Hej")


@pytest.mark.parametrize(
    ("data", "reason", "kept"),
    [
        (b'{"text": "cut', "not valid JSON", '{"text": "cut'),
        (b'[{"text": "a"}]', "must be a JSON object", '[{"text": "a"}]'),
        (b"caf\xe9", "not valid UTF-8", "caf\\xe9"),
        (b"", "no data", ""),
    ],
)
def test_a_bad_message_is_rejected_whole(data, reason, kept):
    (reject,) = decode(data, source="crawler").rejected
    assert reason in reject.reason
    assert reject.content == {"data": kept, "pubsub_attributes": {"source": "crawler"}}
    assert reject.origin == ("news", "17")

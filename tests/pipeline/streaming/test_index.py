import base64
import pickle
import ssl
import subprocess
import threading

import pytest

from examples.servers import free_port
from keybeam.engine.batch import Batch, Origin
from keybeam.engine.config import Config, load_config
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.sinks.index import MAX_BYTES
from keybeam.pipeline.sinks.remote import remote_sink
from tests.pipeline.streaming.support import bulk_answer, bulk_ids, stand_in


def annotated(id, lemma="heat pump", **fields):
    keyword = {"text": f"{lemma}s", "lemma": lemma, "score": 1, "field": "text", "start": 0}
    return {"id": id, "extracted_lang": "en", "extracted_keywords": [keyword], **fields}


def write(url, records, config=None, **options):
    sink = remote_sink(url, config or Config(), **options)
    sink.check()
    sink = pickle.loads(pickle.dumps(sink))
    try:
        return sink.write(Batch(records, [Origin("in", n) for n in range(len(records))]))
    finally:
        sink.close()


def test_a_new_index_facets_on_lemma_and_searches_text(index):
    assert write(index.url, [annotated(1), annotated("b"), annotated("c", "wind farm")]) == []
    found = index.search(
        query={"match": {"extracted_keywords.text": "PUMPS"}},
        aggs={"lemmas": {"terms": {"field": "extracted_keywords.lemma"}}},
    )
    assert found["aggregations"]["lemmas"]["buckets"] == [{"key": "heat pump", "doc_count": 2}]


def test_a_first_title_that_looks_like_a_date_does_not_shut_out_the_rest(index):
    assert write(index.url, [annotated(1, title="2024-05-01"), annotated(2, title="Heat")]) == []


def test_writing_twice_adds_no_copy_with_or_without_an_id(index):
    records = [annotated("a"), annotated(None, text="one"), annotated(None, text="two")]
    write(index.url, records)
    write(index.url, [record | {"extracted_keywords": []} for record in records])
    assert [each["extracted_keywords"] for each in index.documents().values()] == [[], [], []]


def test_ids_come_from_the_id_field_or_a_dump(index):
    config = load_config({"fields": {"id": "meta.key"}})
    odd = '"}}\n{"delete":{"_id":"x"}} å/..'
    records = [{"meta": {"key": odd}}, {"meta": {"key": 2**70}}, {"_id": "x", "meta": {"key": 1}}]
    assert write(index.url, records, config) == []
    assert index.documents().keys() == {odd, str(2**70), "x"}


def test_an_existing_index_is_left_alone_and_its_refusals_carry_its_reason(index):
    mappings = {"dynamic": "false", "properties": {"year": {"type": "integer"}}}
    index.client.indices.create(index=index.name, body={"mappings": mappings})
    records = [annotated("a"), annotated("b", year="soon"), annotated("c" * 513), annotated({})]
    refused = {each.origin.line: each for each in write(index.url, [*records, annotated("e")])}
    assert "failed to parse field [year]" in refused[1].reason
    assert refused[1].content == records[1]
    assert "512 bytes" in refused[2].reason
    assert "--id-field" in refused[3].reason
    assert index.documents().keys() == {"a", "e"}
    assert index.client.indices.get_mapping(index=index.name)[index.name]["mappings"] == mappings


def test_update_adds_keywords_and_nothing_else(index):
    with pytest.raises(KeybeamError, match="does not exist"):
        write(index.url, [], update=True)
    index.client.index(index=index.name, id="a", body={"text": "old", "views": 3})
    records = [annotated("a", text="new"), annotated("b"), annotated(None)]
    reasons = {each.origin.line: each.reason for each in write(index.url, records, update=True)}
    assert "document missing" in reasons[1]
    assert "no 'id'" in reasons[2]
    added = {name: records[0][name] for name in ("extracted_lang", "extracted_keywords")}
    assert index.documents() == {"a": {"text": "old", "views": 3, **added}}


def test_a_blocked_index_is_waited_for(index):
    write(index.url, [])

    def block(value):
        index.client.indices.put_settings(index=index.name, body={"index.blocks.write": value})

    block(True)
    with pytest.raises(KeybeamError, match=r"gave up .* cluster_block_exception"):
        write(index.url, [annotated("a")], patience=0.2)
    threading.Timer(0.5, block, [False]).start()
    assert write(index.url, [annotated("a")]) == []
    assert index.count() == 1


def test_a_bad_index_name_gets_the_servers_reason(opensearch):
    with pytest.raises(KeybeamError, match="must be lowercase"):
        write(f"{opensearch.url}/Articles", [])


def test_busy_requests_and_items_are_sent_again_and_a_failing_one_not_for_ever():
    sent = []

    def answer(request, body):
        if not body:
            return 200, {}
        sent.append(bulk_ids(body))
        if len(sent) <= 2:
            return (429, 503)[len(sent) - 1], {}
        return bulk_answer(body, {"broken": 500, "busy": 429 if len(sent) == 3 else 201})

    with stand_in(answer) as url:
        refused = write(url, [annotated("fine"), annotated("busy"), annotated("broken")])
    assert sent == [["fine", "busy", "broken"]] * 3 + [["busy", "broken"]] + [["broken"]] * 2
    assert [each.content["id"] for each in refused] == ["broken"]


def test_a_retry_does_not_put_an_older_version_over_a_newer():
    bodies = []

    def answer(request, body):
        status, response = bulk_answer(body)
        if body and not bodies:
            response["items"][0]["index"] |= {"status": 429, "error": "busy"}
        bodies.extend(filter(None, [body]))
        return status, response

    with stand_in(answer) as url:
        write(url, [annotated("a", text="older"), annotated("a", text="newer")])
    assert b"newer" in bodies[-1].splitlines()[-1]


def test_requests_are_bounded_and_split_further_for_a_proxy_that_takes_less():
    sizes, stored = [], []

    def answer(request, body):
        sizes.append(len(body))
        if len(body) > 1_000_000:
            return 413, {}
        stored.extend(bulk_ids(body))
        return bulk_answer(body)

    records = [annotated(str(n), text="x" * (2_000_000 if n == 7 else 400_000)) for n in range(30)]
    with stand_in(answer) as url:
        refused = write(url, records)
    assert max(sizes) <= MAX_BYTES
    assert [each.content["id"] for each in refused] == ["7"]
    assert stored == [str(n) for n in range(30) if n != 7]


def test_a_server_that_is_no_index_is_not_taken_for_success():
    with stand_in(lambda *_: (200, {})) as url, pytest.raises(KeybeamError, match="OpenSearch"):
        write(url, [annotated("a")])


@pytest.mark.parametrize(
    ("environment", "header"),
    [
        (
            {"USER": "indexer", "PASSWORD": "s3cret"},
            f"Basic {base64.b64encode(b'indexer:s3cret').decode()}",
        ),
        ({"API_KEY": "s3cret"}, "ApiKey s3cret"),
    ],
)
def test_credentials_reach_the_server_and_nothing_else(environment, header, monkeypatch, caplog):
    for name, value in environment.items():
        monkeypatch.setenv(f"KEYBEAM_INDEX_{name}", value)
    caplog.set_level("DEBUG")
    seen = []

    def answer(request, body):
        seen.append(request.headers["authorization"])
        return (401, {"error": "unable to authenticate"}) if body else (200, {})

    with stand_in(answer) as url, pytest.raises(KeybeamError, match="denied") as caught:
        write(url, [annotated("a")])
    assert seen == [header, header]
    shown = f"{caught.value} {caplog.text} {pickle.dumps(remote_sink(url, Config()))}"
    assert "s3cret" not in shown
    assert header not in shown


def test_tls_is_verified(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with stand_in(lambda _, body: bulk_answer(body), tls) as url:
        with pytest.raises(KeybeamError, match=r"verify failed.*KEYBEAM_INDEX_CA_FILE"):
            write(url, [annotated("a")])
        monkeypatch.setenv("KEYBEAM_INDEX_CA_FILE", str(certificate))
        assert write(url, [annotated("a")]) == []


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://127.0.0.1:{port}/articles", "Connection refused"),
        ("http://127.0.0.1:{port}", "must have the form"),
        ("http://127.0.0.1:{port}/articles?key=s3cret", "must have the form"),
        ("http://indexer:s3cret@127.0.0.1:{port}/articles", "KEYBEAM_INDEX_PASSWORD"),
    ],
)
def test_a_bad_address_is_an_error_that_repeats_no_secret(address, message):
    with pytest.raises(KeybeamError, match=message) as caught:
        write(address.format(port=free_port()), [])
    assert "s3cret" not in str(caught.value)

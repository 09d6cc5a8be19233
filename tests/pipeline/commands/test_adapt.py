import gzip
import json
from pathlib import Path

import pytest

from keybeam.engine import Extractor
from keybeam.engine.model import Model
from keybeam.pipeline.jobs import adapt

NAME = "Northwind Gazette"


@pytest.fixture
def pages(keybeam, documents):
    """Each sentence of the samples as a page of one site."""
    sentences = [
        (record["extracted_lang"], sentence)
        for record in Extractor.load().annotate(documents)
        for sentence in record["text"].split(". ")
    ]
    pages = [
        {"title": NAME, "text": f"{sentence}.\n\n{NAME}", "lang": lang}
        for lang, sentence in sentences
    ]
    Path("site.jsonl").write_text("".join(json.dumps(page) + "\n" for page in pages))
    return pages


def share_with_name(extractor, pages):
    lists = [record["extracted_keywords"] for record in extractor.annotate(pages)]
    assert all(lists)
    return sum(any("northwind" in k["lemma"] for k in own) for own in lists) / len(lists)


@pytest.mark.parametrize("config", [["--config", "default"], ["--config", "thesis-tfidf"]])
def test_a_site_s_name_stops_being_a_keyword(keybeam, pages, config):
    assert keybeam("adapt", "-i", "site.jsonl", "-o", "site.model", *config).status == 0
    assert share_with_name(Extractor.load(config[1], top=1), pages) > 0.5
    assert share_with_name(Extractor.load(model="site.model", top=1), pages) < 0.05


def test_the_model_does_not_depend_on_how_the_work_was_split(keybeam, pages, monkeypatch):
    keybeam("adapt", "-i", "site.jsonl", "-o", "whole.model")
    monkeypatch.setattr(adapt, "_SPLIT_BYTES", 6000)
    keybeam("adapt", "-i", "site.jsonl", "-o", "split.model", "--workers", 2)
    assert Path("whole.model").read_bytes() == Path("split.model").read_bytes()
    counted = [
        p["frequencies"].arrays["documents"] for p in Model.read("split.model").parts.values()
    ]
    assert sum(counted) == len(pages)


def test_bad_records_are_counted_and_skipped(keybeam, pages):
    with Path("site.jsonl").open("a") as file:
        file.write("{broken\n")
    outcome = keybeam("adapt", "-i", "site.jsonl", "-o", "site.model")
    assert outcome.status == 0
    assert "skipped 1" in outcome.err


def test_a_truncated_dump_writes_no_model(keybeam, pages):
    Path("cut.jsonl.gz").write_bytes(gzip.compress(Path("site.jsonl").read_bytes())[:-500])
    outcome = keybeam("adapt", "-i", "cut.jsonl.gz", "-o", "site.model")
    assert outcome.status == 1
    assert "cut.jsonl.gz" in outcome.err
    assert not Path("site.model").exists()

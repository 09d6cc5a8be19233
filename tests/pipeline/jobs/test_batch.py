import bz2
import gzip
import json
from pathlib import Path

import pytest
from apache_beam.io.localfilesystem import LocalFileSystem
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability.portable_runner import PortableRunner
from apache_beam.transforms.environments import EmbeddedPythonEnvironment

from keybeam.engine import Extractor
from keybeam.engine.batch import Reject
from keybeam.pipeline import storage
from keybeam.pipeline.jobs import batch, runners
from keybeam.pipeline.sources.source import zstd
from tests.pipeline.dumps import (
    as_lines,
    as_parquet,
    as_table,
    counts,
    many,
    summary,
    write,
    written,
)

RUN = ("run", "--input", "in.jsonl", "--output", "out")


@pytest.fixture
def dump(keybeam, documents):
    records = many(documents, 60)
    write("in.jsonl", as_lines(records))
    return records


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def test_every_format_gives_the_extractors_keywords(keybeam, dump, extractor):
    write("in/a.csv", as_table(dump, ";").encode("utf-16"))
    write("in/b.json.gz", gzip.compress(json.dumps(dump, indent=1).encode()))
    write("in/c.parquet", as_parquet(dump))
    write("in/logo.png", b"")
    status, out, err = keybeam(*RUN, "--input", "in", "--part-megabytes", 0.02)
    assert (status, out) == (0, "")
    assert written("out") == list(extractor.annotate(dump)) * 4
    assert counts("out") == (240, 240, 0)
    assert summary("out")["languages"].keys() == {"en", "sv"}
    assert err.startswith("read 240, wrote 240 to out (") and err.count("\n") == 1
    assert "in/logo.png" in err


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("zst", zstd)])
def test_compressed_output(keybeam, dump, extractor, suffix, library):
    assert keybeam(*RUN, "--format", f"jsonl.{suffix}").status == 0
    assert names("out") == [f"part-00000.jsonl.{suffix}", "summary.json"]
    lines = library.decompress(Path(f"out/part-00000.jsonl.{suffix}").read_bytes()).splitlines()
    assert [json.loads(line) for line in lines] == list(extractor.annotate(dump))


def test_rejects_name_their_place_and_fail_the_run_past_the_limit(keybeam, dump):
    write("in.jsonl", as_lines(dump) + b'{"text": \n' + as_lines([{"text": {"a": 1}}]))
    status, _, err = keybeam(*RUN, "--part-megabytes", 0.02)
    assert status == 1
    assert "3.23% of the records were rejected" in err
    assert counts("out") == (62, 60, 2)
    assert [(each["file"], each["line"], each["content"]) for each in written("out/rejected")] == [
        ("in.jsonl", 61, '{"text": '),
        ("in.jsonl", 62, {"text": {"a": 1}}),
    ]
    assert keybeam(*RUN, "--overwrite", "--max-rejected", 4, "--rejected", "bad").status == 0
    assert (len(written("bad")), written("out/rejected")) == (2, [])


def test_a_truncated_archive_fails_the_run_but_what_was_good_is_written(keybeam, dump):
    write("cut.jsonl.gz", gzip.compress(as_lines(dump))[:-9])
    status, _, err = keybeam(*RUN, "--input", "cut.jsonl.gz", "--max-rejected", 100)
    assert status == 1
    assert "cannot read cut.jsonl.gz after line" in err
    assert counts("out")[1] == len(written("out")) > 100


def test_empty_input_fails_the_run(keybeam):
    write("in.jsonl", "")
    assert keybeam(*RUN).err.endswith("keybeam: the input holds no records\n")


def test_overwrite_removes_only_an_earlier_runs_files(keybeam, dump):
    keybeam(*RUN, "--part-megabytes", 0.02, "--format", "jsonl.gz")
    write("out/notes.txt", "mine")
    before = names("out")
    assert "the folder out is in use" in keybeam(*RUN).err
    assert "is input" in keybeam("run", "-i", "out", "-o", "out", "--overwrite").err
    assert "other input or settings" in keybeam(*RUN, "--resume").err
    assert names("out") == before
    assert keybeam(*RUN, "--overwrite").status == 0
    assert names("out") == ["notes.txt", "part-00000.jsonl", "summary.json"]


@pytest.mark.parametrize("name", ["part-00000.jsonl", "summary.json"])
def test_another_programs_files_are_never_removed(keybeam, dump, name):
    write(f"out/{name}", "{}")
    assert "is not from a keybeam batch run" in keybeam(*RUN, "--overwrite").err
    assert names("out") == [name]


def test_a_folder_that_another_job_is_writing_to_is_refused(keybeam, dump):
    with storage.locked("out"):
        assert "another job is writing" in keybeam(*RUN, "--overwrite").err


def test_output_is_input_only_when_it_is_named(keybeam, dump):
    write("in.jsonl", as_lines(dump * 2) + b"broken\n")
    for _ in range(2):
        assert keybeam("run", "-i", ".", "-o", "out", "--overwrite").status == 0
        assert counts("out") == (121, 120, 1)
    assert keybeam("run", "-i", "out", "-o", "again").status == 0
    assert written("again") == written("out")


def test_field_mapping(keybeam, extractor):
    text = "Heat pumps save energy in cold climates."
    records = [
        {"n": 2**70, "Head": "Heat pumps", "page": {"parts": [text, None, "Solar panels"]}},
        {"Head": None, "page": {"parts": None}, "keywords": ["mine"]},
        {"Head": 1984, "html": "<p>Heat <b>pumps</b> &amp; solar&nbsp;panels<script>x</script>"},
    ]
    write("in.jsonl", as_lines(records))
    mapping = ("--title-field", "head", "--text-field", "page.parts", "--html-field", "html")
    assert keybeam(*RUN, *mapping, "--extracted-keywords-field", "tags", "--top", 9).status == 0
    output = written("out")
    assert all(given.items() <= got.items() for given, got in zip(records, output, strict=True))
    assert {each["field"] for each in output[0]["tags"]} == {"Head", "page.parts.0", "page.parts.2"}
    assert output[1]["tags"] == []
    plain = output[2]["extracted_text"]["html"]
    assert plain == "Heat pumps & solar panels"
    assert {
        (each["field"], each["text"] == plain[each["start"] : each["end"]])
        for each in output[2]["tags"]
    } == {("extracted_text.html", True)}


def test_a_ten_megabyte_document_without_spaces_is_kept_whole(keybeam):
    records = [{"text": "x" * 10_000_000}, {"text": "y" * 20_000_001}]
    write("in.jsonl", as_lines(records))
    keybeam(*RUN, "--workers", 1)
    assert [each["text"] for each in written("out")] == [records[0]["text"]]
    assert "longer than the limit" in written("out/rejected")[0]["reason"]


class Picky:
    """A remote sink that refuses one record."""

    def __init__(self, path):
        self.path = Path(path).absolute()

    def check(self):
        self.path.touch()

    def write(self, given):
        pairs = list(zip(given.records, given.origins, strict=True))
        with self.path.open("ab") as file:
            file.write(as_lines(record for record, _ in pairs if record["id"] != "d7"))
        return [Reject("refused", *pair) for pair in pairs if pair[0]["id"] == "d7"]

    def close(self):
        pass


def test_what_a_remote_sink_refuses_is_kept_with_no_rejected_option(keybeam, dump, monkeypatch):
    sink = Picky("sent.jsonl")
    monkeypatch.setattr(batch, "remote_sink", lambda *given, **options: sink)
    status, _, err = keybeam("run", "-i", "in.jsonl", "-o", "https://me:s3cret@host/index")
    [folder] = Path().glob("keybeam-*")
    assert (status, counts(folder)) == (1, (60, 59, 1))
    assert sum(summary(folder)["languages"].values()) == 59
    assert len(sink.path.read_bytes().splitlines()) == 59
    [reject] = written(folder / "rejected")
    assert (reject["line"], reject["reason"], reject["content"]["id"]) == (8, "refused", "d7")
    assert str(folder) in err
    assert "s3cret" not in err + str(summary(folder))


class Bucket(LocalFileSystem):
    """Beam's local file system behind a scheme, which takes keybeam down its path for URLs."""

    @classmethod
    def scheme(cls):
        return "bucket"

    def _url_dirname(self, url):
        return url.rpartition("/")[0]

    def _list(self, prefix):
        for entry in super()._list(prefix.removeprefix("bucket://")):
            entry.path = f"bucket://{entry.path}"
            yield entry

    def _path_open(self, path, *given, **options):
        return super()._path_open(path.removeprefix("bucket://"), *given, **options)

    def create(self, path, **options):
        return super().create(path.removeprefix("bucket://"), **options)

    def exists(self, path):
        return super().exists(path.removeprefix("bucket://"))

    def metadata(self, path):
        entry = super().metadata(path.removeprefix("bucket://"))
        entry.path = path
        return entry

    def rename(self, sources, targets):
        for source, target in zip(sources, targets, strict=True):
            target = Path(target.removeprefix("bucket://"))
            target.parent.mkdir(exist_ok=True)
            Path(source.removeprefix("bucket://")).rename(target)

    def delete(self, paths):
        super().delete([path.removeprefix("bucket://") for path in paths])


def test_input_output_and_model_by_url(keybeam, dump, own_model):
    write("b/in/a.jsonl", as_lines(dump))
    write("b/model.npz", own_model.read_bytes())
    given = ("-i", "bucket://b/in", "-o", "bucket://b/out", "--model", "bucket://b/model.npz")
    assert keybeam("run", *given, "--part-megabytes", 0.02).status == 0
    assert keybeam("run", *given, "--overwrite").status == 0
    assert written("b/out") == list(Extractor.load(model=own_model).annotate(dump))


def test_the_graph_for_a_cluster_translates_to_the_portable_api_and_runs(
    keybeam, dump, extractor, monkeypatch
):
    results = []

    def run_from_graph(pipeline):
        assert isinstance(pipeline.runner, PortableRunner)
        graph = pipeline.to_runner_api(default_environment=EmbeddedPythonEnvironment.default())
        results.append(runners.FnApiRunner().run_via_runner_api(graph, PipelineOptions([])))

    monkeypatch.setattr(runners, "run_to_end", run_from_graph)
    outcome = keybeam(
        *RUN, "--part-megabytes", 0.02, "--runner", "FlinkRunner", "--", "--parallelism=2"
    )
    assert outcome.status == 0
    assert written("out") == list(extractor.annotate(dump))
    counters = results[0].metrics().query()["counters"]
    found = {each.key.metric.name: each.committed for each in counters}
    assert found["read"] == found["written"] == found["language_en"] + found["language_sv"] == 60


def test_a_retried_bundle_writes_no_duplicates(keybeam, dump, extractor):
    repeat = ("--runner", "FnApiRunner", "--", "--direct_runner_bundle_repeat=1")
    assert keybeam(*RUN, "--part-megabytes", 0.02, *repeat).status == 0
    assert written("out") == list(extractor.annotate(dump))
    assert counts("out") == (60, 60, 0)

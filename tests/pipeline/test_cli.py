import json

import pytest

from keybeam.pipeline.cli import app
from keybeam.pipeline.messages import redact
from tests.pipeline.dumps import write, written

RUN = "run -i a.jsonl -o out"


@pytest.mark.parametrize("command", [[], *([name] for name in app.commands)])
def test_every_help_has_an_example(keybeam, command):
    status, out, _ = keybeam(*command, "--help")
    assert status == 0
    assert "keybeam" in out.partition("Example")[2]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("extrct", "'extract'"),
        ("extract --hilight", "--highlight"),
        ("extract a.jsonl --top 0", "--top"),
        ("extract a.jsonl --lang sw", "sv"),
        ("extract a.jsonl --config defalt", "'default'"),
        ("extract a.jsonl --model none.npz", "cannot read none.npz"),
        ("extract a.jsonl --model a.jsonl", "not a keybeam model"),
        ("extract a.jsonl --top 99999999999999999999", "top"),
        ("extract a.jsonl --min-score nan", "min_score"),
        ("extract a.jsonl --extracted-keywords-field text", "would replace the field 'text'"),
        ("train -i a.jsonl -o a.jsonl/my.model", "a.jsonl is a file"),
        ("report -i a.html -o a.html", "a.html is input"),
        ("run -i a.jsonl", "--output"),
        (f"{RUN} --part-megabytes inf", "--part-megabytes"),
        ("run -i a.jsonl b.jsonl -o out", "put --input before each"),
        ("run -i a.jsonl -o a.jsonl", "cannot use"),
        (f"{RUN} --text-field body", "one of: text"),
        (f"{RUN} --rejected out", "are the same"),
        (f"{RUN} --update", "needs an index"),
        (f"{RUN} --runner DaskRuner", "'DaskRunner'"),
        (f"{RUN} --runner DaskRunner", "dask"),
        (f"{RUN} -- --job_nmae=x", "did you mean --job_name"),
        (f"{RUN} -- --direct_num_workers=many", "invalid int value"),
        (f"{RUN} -- --direct_running_mode=multi_processing", "use --workers"),
    ],
)
def test_a_mistake_gets_one_line_with_a_fix_and_leaves_nothing(keybeam, tmp_path, line, advice):
    write("a.jsonl", '{"text": "Heat pumps"}')
    status, out, err = keybeam(*line.split())
    assert status != 0
    assert (out, err.count("\n")) == ("", 1)
    assert advice in err
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["a.jsonl"]


def test_a_field_that_no_record_has_gets_a_note(keybeam):
    write("a.jsonl", '{"headline": null, "text": "Heat pumps"}')
    assert keybeam("extract", "a.jsonl", "--title-field", "headline").err == ""
    status, out, err = keybeam("extract", "a.jsonl", "--title-field", "headlin")
    assert (status, "heat pump" in out) == (0, True)
    assert "no 'headlin' field" in err


def test_json_output_holds_no_control_code_and_loses_none(keybeam):
    write("a.jsonl", json.dumps({"text": (text := "Heat \x9b31m pumps \u202e\x1b å")}))
    out = keybeam("extract", "a.jsonl", "--json").out
    assert out.rstrip("\n").isprintable()
    assert json.loads(out)["text"] == text


def test_rejects_never_replace_another_run_s_records(keybeam):
    write("a.jsonl", '{"text": "Heat pumps"}')
    assert keybeam(*RUN.split(), "--rejected", "bad").status == 0
    status, _, err = keybeam("run", "-i", "a.jsonl", "-o", "b", "--rejected", "out", "--overwrite")
    assert (status, len(written("out"))) == (1, 1)
    assert "holds a run's records" in err
    assert keybeam(*RUN.split(), "--rejected", "bad", "--overwrite").status == 0


def test_the_report_finds_rejects_that_were_sent_elsewhere(keybeam, tmp_path):
    write("a.jsonl", '{"text": "Heat pumps"}\n{broken')
    assert keybeam(*RUN.split(), "--rejected", "bad", "--max-rejected", 50).status == 0
    assert keybeam("report", "-i", "out", "-o", "page.html").status == 0
    assert "not valid JSON" in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize("credentials", ["me:secret", "token", "me:se/cr@et", "me@corp.se:pw"])
def test_credentials_are_dropped_from_urls(credentials):
    assert redact(f"see https://{credentials}@host:9200/a now") == "see https://host:9200/a now"

import pytest

from keybeam.pipeline.cli import app
from keybeam.pipeline.messages import redact
from tests.pipeline.dumps import write

RUN = "run -i a.jsonl -o out"


@pytest.mark.parametrize(
    "command", [[], *([each.name or each.callback.__name__] for each in app.registered_commands)]
)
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
        ("extract a.jsonl --lang swe", "sv"),
        ("extract a.jsonl --config defalt", "'default'"),
        ("extract a.jsonl --model none.npz", "cannot read none.npz"),
        ("extract a.jsonl --model a.jsonl", "not a keybeam model"),
        ("run -i a.jsonl", "--output"),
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


@pytest.mark.parametrize("credentials", ["me:secret", "token", "me:se/cr@et", "me@corp.se:pw"])
def test_credentials_are_dropped_from_urls(credentials):
    assert redact(f"see https://{credentials}@host:9200/a now") == "see https://host:9200/a now"

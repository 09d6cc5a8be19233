import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.labelled import records, write_records

QUICK = ("--config", "thesis-frequency")


@pytest.fixture
def evaluate(keybeam):
    def run(source, *options):
        status, out, err = keybeam("evaluate", "--json", "--input", source, *options)
        assert status == 0, err
        return [json.loads(line) for line in out.splitlines()]

    return run


@pytest.mark.parametrize(
    ("corpus", "config"), [("inspec-dev", "default"), ("sv-blog-train", "thesis-tfidf")]
)
def test_stemmed_figures_equal_those_of_the_independent_scorer(
    keybeam, evaluate, shared, corpus, config
):
    gold = shared / "corpora" / f"{corpus}.jsonl.gz"
    Path("out.jsonl").write_text(keybeam("extract", "--json", "--config", config, gold).out)
    command = [sys.executable, shared / "tools/score.py", gold, "out.jsonl"]
    theirs = json.loads(subprocess.check_output(command))
    (ours,) = evaluate(gold, "--config", config)
    ours |= {"docs": ours["documents"], "extracted": ours["assigned"]}
    assert {name: ours[name] for name in theirs} == theirs


def test_configs_stand_side_by_side_in_a_table_or_as_json(keybeam, evaluate):
    source = write_records(records(12) + records(10, "sv"))
    options = (*QUICK, "--config", "thesis-nbc", "--folds", 2, "--repeats", 2, "--top", 1)
    rows = evaluate(source, *options)
    assert [(row["config"], row["documents"], row["gold"], row["assigned"]) for row in rows] == [
        ("thesis-frequency", 22, 44, 22),
        ("thesis-nbc", 22, 44, 22),
    ]
    header, *lines = map(
        str.split, keybeam("evaluate", "--input", source, *options).out.splitlines()
    )
    assert [line[header.index("F") + 1] for line in lines] == [str(row["F"]) for row in rows]


def test_a_folder_of_text_and_key_files_scores_as_records_do(evaluate):
    Path("folder").mkdir()
    for record in records(5):
        Path(f"folder/{record['id']}.txt").write_text(record["text"])
        Path(f"folder/{record['id']}.key").write_text("\n".join(record["keywords"]))
    assert evaluate("folder", *QUICK, "--lang", "en") == evaluate(write_records(records(5)), *QUICK)


def test_the_kind_of_match_is_the_users_choice(evaluate):
    record = {"text": "The pumps.", "keywords": ["pump"], "lang": "en"}
    source = write_records([record])
    assert evaluate(source, *QUICK)[0]["correct"] == 1
    assert evaluate(source, *QUICK, "--match", "exact")[0]["correct"] == 0


def test_a_bad_record_is_named_and_the_others_are_scored(keybeam):
    source = write_records([*records(3), {"text": {"a": 1}}])
    status, out, err = keybeam("evaluate", "--json", "--input", source, *QUICK)
    assert (status, json.loads(out)["documents"]) == (0, 3)
    assert "records.jsonl:4" in err


def test_a_truncated_file_is_not_scored(keybeam):
    packed = gzip.compress(Path(write_records(records(200))).read_bytes())
    Path("cut.jsonl.gz").write_bytes(packed[:-200])
    status, out, err = keybeam("evaluate", "--input", "cut.jsonl.gz", *QUICK)
    assert (status, out) == (1, "")
    assert "cannot read cut.jsonl.gz" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--config", "thesis-svm"), "thesis-svm needs training; add --folds"),
        (("--folds", 20), "--folds 20 needs 20 labelled documents"),
        (("--repeats", 2), "add --folds"),
        (("--gold-count", "--top", 3), "choose one"),
        (("--keywords-field", "tags"), "name their field with --keywords-field"),
    ],
)
def test_mistakes_are_named(keybeam, options, message):
    status, _, err = keybeam("evaluate", "--input", write_records(records(12)), *options)
    assert status == 1
    assert message in err

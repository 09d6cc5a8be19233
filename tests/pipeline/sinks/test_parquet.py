import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from keybeam.engine import Extractor
from tests.pipeline.dumps import as_lines, counts, many, write, written

RUN = ("run", "--output", "out", "--format", "parquet")


def restored(row):
    extra = json.loads(row.pop("_extra") or "{}")
    return {name: value for name, value in row.items() if value is not None} | extra


def test_parts_share_a_schema_and_no_value_changes(keybeam, documents):
    records = [
        {**record, "n": n, "meta": {"a": "å"}} for n, record in enumerate(many(documents, 1_100))
    ]
    odd = [{"n": 2**70}, {"n": 1.5}, {"n": "7"}, {"meta": {"a": "x", "b": 1}}, {"late": [1, "a"]}]
    for record, change in zip(records[-5:], odd, strict=True):
        record.update(change)
    write("in.jsonl", as_lines(records))
    assert keybeam(*RUN, "-i", "in.jsonl", "--occurrences", "--part-megabytes", 0.3).status == 0
    parts = sorted(Path("out").glob("part-*.parquet"))
    assert len(parts) > 1
    table = pa.concat_tables(map(pq.read_table, parts))
    assert len(table) - table["_extra"].null_count == len(odd)
    expected = list(Extractor.load(occurrences=True).annotate(records))
    assert [restored(row) for row in table.to_pylist()] == expected
    assert keybeam("run", "-i", "out", "-o", "again", "--occurrences").status == 0
    assert written("again") == expected


def test_a_field_with_no_one_type_is_a_json_column(keybeam):
    values = [1, "a", {}, 2**70]
    write(
        "in.jsonl", as_lines({"text": "Heat pumps", "mixed": each, "none": {}} for each in values)
    )
    assert keybeam(*RUN, "-i", "in.jsonl").status == 0
    table = pq.read_table("out/part-00000.parquet")
    assert [json.loads(cell) for cell in table["mixed"].to_pylist()] == values
    assert table["none"].to_pylist() == ["{}"] * 4
    assert keybeam("run", "-i", "out", "-o", "again").status == 0
    assert [record["mixed"] for record in written("again")] == values


def test_parquet_input_keeps_its_types(keybeam):
    given = pa.table(
        {
            "text": pa.array(["Heat pumps", None], pa.large_string()),
            "kind": pa.array(["a", "b"]).dictionary_encode(),
            "n": pa.array([1, None], pa.int16()),
            "day": [date(2026, 5, 1), None],
            "at": pa.array([1_000, 2_000], pa.timestamp("ns", "UTC")),
            "price": pa.array([Decimal("1.50"), None], pa.decimal128(12, 2)),
            "raw": [b"\xff", b""],
            "tags": pa.array([{"k": 0.1}, {}], pa.map_(pa.string(), pa.float32())),
        }
    )
    pq.write_table(given, "in.parquet")
    assert keybeam(*RUN, "-i", "in.parquet").status == 0
    assert pq.read_table("out/part-00000.parquet", columns=given.column_names) == given
    assert keybeam("run", "-i", "in.parquet", "-o", "lines").status == 0
    assert counts("lines") == (2, 2, 0)

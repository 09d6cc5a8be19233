import bz2
import gzip
import json
import lzma
import shutil
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from keybeam.engine.config import Fields
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.sources import documents, jsonfile, table
from keybeam.pipeline.sources.files import read_batches
from keybeam.pipeline.sources.source import Damage, zstd
from tests.pipeline.dumps import as_lines, as_parquet, as_table, write

RECORDS = [
    {"id": "1", "title": "Värmepumpar", "text": 'En rad; "citat", {klammer] \\ och\nen till – €5.'},
    {"id": "2", "title": "", "text": "Solar panels, on roofs."},
    {"id": "3", "title": "Café", "text": "Wind power."},
]
LINES = as_lines(RECORDS)
HITS = [
    {"_index": "docs", "_id": each["id"], "_source": {"title": each["title"], "text": each["text"]}}
    for each in RECORDS
]
SAME = {
    "plain.jsonl": LINES,
    "windows.JSONL": b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n  \r\n"),
    "mac.jsonl": LINES.replace(b"\n", b"\r"),
    "powershell.jsonl": LINES.decode().encode("utf-16"),
    "no-suffix": LINES,
    "lines.json": LINES.rstrip(),
    "array.json": json.dumps(RECORDS),
    "array.jsonl": json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
    "array-utf16.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "a.jsonl.gz": gzip.compress(LINES[:50]) + gzip.compress(LINES[50:]),
    "a.jsonl.bz2": bz2.compress(LINES),
    "a.jsonl.zst": zstd.compress(LINES[:50]) + zstd.compress(LINES[50:]),
    "a.jsonl.xz": lzma.compress(LINES),
    "unpacked.jsonl.gz": LINES,
    "hits.json": as_lines(HITS),
    "response.json": json.dumps({"took": 1, "hits": {"hits": HITS}}, indent=1),
    "bulk.ndjson": as_lines(
        line for hit in HITS for line in ({"index": {"_id": hit["_id"]}}, hit["_source"])
    ),
    "plain.csv": as_table(RECORDS),
    "a.csv.gz": gzip.compress(as_table(RECORDS).encode()),
    "bom.csv": as_table(RECORDS).encode("utf-8-sig"),
    "swedish-excel.csv": as_table(RECORDS, ";").encode("cp1252"),
    "unicode-text.tsv": as_table(RECORDS, "\t").encode("utf-16"),
    "titled.csv": "Text\r\nExported 1 May, 2026;;\r\n;;\r\n"
    + as_table(RECORDS, ";")
    + ";;\r\n\r\n",
    "sep.csv": "sep=|\n" + as_table(RECORDS, "|"),
    "padded.csv": as_table(RECORDS).replace("\r\n", ",,\r\n"),
    "a.parquet": as_parquet(RECORDS),
}


def read(*paths, **fields):
    batches = list(read_batches(map(str, paths), Fields(**fields)))
    return (
        [record for batch in batches for record in batch.records],
        [reject for batch in batches for reject in batch.rejected],
    )


@pytest.mark.parametrize("name", SAME)
def test_every_format_gives_the_same_records(tmp_path, name):
    assert read(write(tmp_path / name, SAME[name])) == (RECORDS, [])


def test_a_bad_line_is_rejected_alone_with_its_place_and_content(tmp_path):
    path = write(tmp_path / "a.jsonl", b'{"id": \n\n' + LINES + b'{"text": "caf\xe9"}\n[1]')
    records, rejects = read(path)
    assert records == RECORDS
    assert [(*each.origin, each.content) for each in rejects] == [
        (path, 1, b'{"id": '),
        (path, 6, b'{"text": "caf\xe9"}'),
        (path, 7, b"[1]"),
    ]


def test_a_bad_item_of_an_array_is_rejected_alone(tmp_path):
    items = [json.dumps(RECORDS[0]), '{"id": oops}', '"a, {string"', "[1]", json.dumps(RECORDS[1])]
    records, rejects = read(write(tmp_path / "a.json", "[\n" + ",\n".join(items) + ",\n]"))
    assert records == RECORDS[:2]
    assert [each.origin.line for each in rejects] == [3, 4, 5]


def test_an_array_is_read_whatever_falls_on_a_buffer_edge(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonfile, "_CHUNK_BYTES", 1)
    assert read(write(tmp_path / "a.json", json.dumps(RECORDS))) == (RECORDS, [])


BIG = [{"id": str(n), "text": f"{n * 7919} words and {n**5} more"} for n in range(30_000)]


@pytest.mark.parametrize(
    ("name", "encode"),
    [
        ("a.jsonl.gz", lambda: gzip.compress(as_lines(BIG), 1)),
        ("a.jsonl.bz2", lambda: bz2.compress(as_lines(BIG), 1)),
        ("a.jsonl.zst", lambda: zstd.compress(as_lines(BIG))),
        ("a.csv.gz", lambda: gzip.compress(as_table(BIG).encode(), 1)),
        ("a.json", lambda: json.dumps(BIG).encode()),
    ],
)
def test_a_truncated_file_gives_its_good_records_and_is_reported(tmp_path, name, encode):
    data = encode()
    records, [damage] = read(write(tmp_path / name, data[: len(data) // 2]))
    assert len(records) > len(BIG) // 3
    assert records == BIG[: len(records)]
    assert isinstance(damage, Damage)
    assert name in damage.reason


def test_damage_spares_the_other_files(tmp_path):
    write(tmp_path / "a.parquet", as_parquet(RECORDS)[:-20])
    write(tmp_path / "b.json", json.dumps(RECORDS)[:-1])
    (tmp_path / "c.jsonl").symlink_to("nowhere")
    write(tmp_path / "d.jsonl", LINES)
    write(tmp_path / "e.jsonl.gz", b"")
    records, rejects = read(
        tmp_path, shutil.make_archive(tmp_path / "f", "zip", tmp_path, "d.jsonl")
    )
    assert records == RECORDS * 2
    assert [type(each) for each in rejects] == [Damage] * 5


@pytest.mark.parametrize(
    ("name", "encode"),
    [("a.jsonl", as_lines), ("a.json", json.dumps), ("a.csv", as_table)],
)
@pytest.mark.parametrize("piece", ["long, ", "long,\n"])
def test_a_record_past_the_limit_is_rejected_alone(tmp_path, monkeypatch, name, encode, piece):
    for module in (jsonfile, table):
        monkeypatch.setattr(module, "MAX_RECORD_BYTES", 200_000)
    huge = {"id": "9", "title": "", "text": piece * 100_000}
    records, [reject] = read(write(tmp_path / name, encode([RECORDS[0], huge, *RECORDS[1:]])))
    assert records == RECORDS
    assert "larger than the limit" in reject.reason
    assert len(reject.content) <= 1_000


def test_a_document_past_the_limit_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_RECORD_BYTES", 10)
    _, [reject] = read(write(tmp_path / "a.txt", "eleven here"))
    assert "larger than the limit" in reject.reason


def test_html_nested_past_the_limit_is_rejected(tmp_path):
    write(tmp_path / "deep.html", "<div>" * 200_000 + "a")
    write(tmp_path / "long.html", "<div><p>a</div>" * 20_000)
    [record], [reject] = read(tmp_path)
    assert record["text"].count("a") == 20_000
    assert "nested deeper" in reject.reason


def test_a_document_that_fills_a_batch_is_kept_whole(tmp_path):
    [record], _ = read(write(tmp_path / "a.txt", text := "word " * 200_000))
    assert record["text"] == text


def test_a_very_long_cell_is_kept_whole(tmp_path):
    records = [{"id": "1", "text": "word,\n" * 100_000}]
    assert read(write(tmp_path / "a.csv", as_table(records))) == (records, [])


def test_bad_rows_are_rejected_alone(tmp_path):
    rows = 'id,text\n1,"never closed\n2,fine\n3,one,too many\n4\n5,"also, fine"\n6,a 5" disk\n'
    records, rejects = read(write(tmp_path / "a.csv", rows))
    assert [each["text"] for each in records] == ["fine", "also, fine", 'a 5" disk']
    assert [(each.origin.line, each.content) for each in rejects] == [
        (2, '1,"never closed'),
        (4, "3,one,too many"),
        (5, "4"),
    ]


def test_a_tab_file_may_leave_quotes_unescaped(tmp_path):
    records, _ = read(write(tmp_path / "a.tsv", 'id\ttext\n1\t"Go," she said\n2\tfine\n'))
    assert [each["text"] for each in records] == ['"Go," she said', "fine"]


def test_no_column_is_lost_to_its_name(tmp_path):
    records, _ = read(write(tmp_path / "a.csv", ",Tag,Tag, TEXT \n0,a,b,c\n"))
    assert records == [{"column_1": "0", "Tag": "a", "Tag_3": "b", "TEXT": "c"}]


@pytest.mark.parametrize(
    "rows", ['1,text,"a\nText\nb"\n2,text,c\n', "a,film,b\nc,text,d\ne,film,f\n"]
)
def test_a_cell_that_says_text_is_not_a_header(tmp_path, rows):
    with pytest.raises(KeybeamError, match=r"one of: id, kind, body$"):
        read(write(tmp_path / "a.csv", f"id,kind,body\n{rows}"))


@pytest.mark.parametrize("title", ["Text", "My export", "Exported 1 May, 2026", "sep=,"])
def test_a_title_may_stand_above_a_header_that_names_only_the_text(tmp_path, title):
    records, _ = read(write(tmp_path / "a.csv", f'{title}\nnr,text\n1,"a\nb\nc"\n2,d\n'))
    assert records == [{"nr": "1", "text": "a\nb\nc"}, {"nr": "2", "text": "d"}]


def test_two_stray_quotes_do_not_join_the_rows_of_a_tab_file(tmp_path):
    texts = ['"Heat pumps', "Solar panels", 'A screen of 12"']
    rows = "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    records, _ = read(write(tmp_path / "a.tsv", f"id\ttext\n{rows}"))
    assert [each["text"] for each in records] == texts


def test_a_stray_quote_in_a_json_array_spoils_only_its_line(tmp_path):
    texts = ["a", 'a 12" screen', "b", 'a 5" disk', "c\nd"]
    lines = ",\r\n".join(f'  {{"text": "{text}"}}' for text in texts)
    records, rejects = read(write(tmp_path / "a.json", f"[\n{lines}\n]"))
    assert [each["text"] for each in records] == texts[::2]
    assert [(each.origin.line, each.content) for each in rejects] == [
        (3, b'{"text": "a 12" screen"}'),
        (5, b'{"text": "a 5" disk"}'),
    ]


@pytest.mark.parametrize("tag", ["select", "script", "button"])
def test_markdown_may_name_a_tag(tmp_path, tag):
    [record], _ = read(write(tmp_path / "a.md", f"Use the <{tag}> element.\n\nSolar<br>panels"))
    assert record["text"] == "Use the element.\n\nSolar\n\npanels"


def test_a_single_column_keeps_its_commas(tmp_path):
    records, rejects = read(write(tmp_path / "a.csv", 'text\n"a, b"\nfont, text, size\nc, d; e\n'))
    assert [each["text"] for each in records] == ["a, b", "font, text, size", "c, d; e"]
    assert rejects == []


def test_a_late_byte_in_another_encoding_rejects_only_its_row(tmp_path):
    rows = b"id,text\n" + b"1,%b\n" % (b"plain " * 2_000) * 100 + b"2,caf\xe9\n3,caf\xc3\xa9\n"
    records, [reject] = read(write(tmp_path / "a.csv", rows))
    assert records[-1]["text"] == "café"
    assert "save it as UTF-8" in reject.reason


def test_bulk_actions_without_a_document_are_rejected(tmp_path):
    lines = [{"delete": {"_id": 1}}, {"update": {"_id": "x"}}, {"doc": {"id": 2, "text": "a"}}]
    records, [_, reject] = read(write(tmp_path / "a.ndjson", b"// export\n" + as_lines(lines)))
    assert records == [{"_id": "x", "id": 2, "text": "a"}]
    assert reject.content == lines[0]


def test_a_record_with_a_source_field_of_its_own_is_no_search_hit(tmp_path):
    records = [{"text": "a", "_source": {"site": "b"}}]
    assert read(write(tmp_path / "a.jsonl", as_lines(records))) == (records, [])


def test_parquet_values_that_python_cannot_hold_become_text(tmp_path):
    columns = {
        "text": ["a", "b"],
        "at": pa.array([1_000, 1], pa.timestamp("ns")),
        "tags": pa.array([{"k": 1}, {}], pa.map_(pa.string(), pa.int8())),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    (first, second), _ = read(tmp_path / "a.parquet")
    assert first == {"text": "a", "at": datetime(1970, 1, 1, microsecond=1), "tags": {"k": 1}}
    assert str(second["at"]) == "1970-01-01 00:00:00.000000001"


def test_a_folder_of_documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("in/a[1].txt", "Värme\r\npump".encode("cp1252"))
    write("in/a[1].key", "heat\n\tpump; cold climate;\n")
    write("in/b.md", "---\ntitle: 'Notes'\n---\nSome **bold** [text](http://x).\n\n- an item")
    write(
        "in/sub/c.html",
        "<title>A &amp; B</title><style>p{}</style><nav>Home</nav><p>Heat <b>pum</b>ps\n work"
        "<script>var x</script></p><ul><li>v&auml;rme<li>kyla</ul>",
    )
    write("in/.hidden/d.txt", "not read")
    write("in/logo.png", b"\x89PNG")
    text = {"id": "in/a[1].txt", "body": "Värme\npump", "keywords": ["heat pump", "cold climate"]}
    assert read("in", text=("body",))[0] == [
        text,
        {"id": "in/b.md", "title": "Notes", "body": "Some bold text.\n\nan item"},
        {"id": "in/sub/c.html", "title": "A & B", "body": "Heat pumps work\n\nvärme\n\nkyla"},
    ]
    assert read("in/a[1].txt", "in/*.txt", text=("body",))[0] == [text]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("*.csv", r"no file matches the pattern \*.csv"),
        ("dump.jsonk", "did you mean dump.jsonl"),
        ("images", "holds no .jsonl"),
        ("ftp://host/a.jsonl", "no file system for ftp://"),
        ("s3://key:secret@bucket/a", "^s3://bucket/a.* was given with credentials"),
        ("dump.jsonl", "no 'text' field .* one of: id, page.body, tags$"),
        ("dump.csv", "no 'text' field .* one of: Nr, Rubrik, Innehåll$"),
    ],
)
def test_input_that_cannot_be_used_is_refused_at_once(tmp_path, monkeypatch, given, message):
    monkeypatch.chdir(tmp_path)
    write("dump.jsonl", as_lines([{"id": 1, "page": {"body": "a"}, "tags": ["x"]}]))
    write("images/a.png", b"\x89PNG")
    if given == "dump.csv":
        write(given, "Export, maj\n\nNr;Rubrik;Innehåll\n1;a;b, c, d, e, f\n")
    with pytest.raises(KeybeamError, match=message):
        read_batches([given], Fields())

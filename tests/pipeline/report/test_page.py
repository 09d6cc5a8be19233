import json
from collections import Counter
from pathlib import Path

import pytest

from keybeam.engine import Extractor
from keybeam.pipeline.cli import main

SAMPLES = Path(__file__).parents[3] / "examples/documents.jsonl"


def record(id, text, *phrases, field="text", lang="en", **more):
    """Annotated with the given phrases, whose scores fall from 0.9."""
    keywords = [
        {
            "text": phrase,
            "lemma": phrase.lower(),
            "score": round(0.9 - 0.2 * rank, 1),
            "field": field,
            "start": text.index(phrase),
            "end": text.index(phrase) + len(phrase),
        }
        for rank, phrase in enumerate(phrases)
    ]
    return {"id": id, field: text, "extracted_lang": lang, "extracted_keywords": keywords, **more}


def test_a_real_run(show, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "annotated"
    source.write_bytes(SAMPLES.read_bytes() + b'{"text": "cut\n{"id": 1, "text": "cut\n{"id": 2}\n')
    run = f"run -i {source} -o {output} --max-rejected 50 --format jsonl.gz -- --no_auth"
    assert main(run.split()) == 0
    records = list(Extractor.load().annotate(map(json.loads, SAMPLES.read_bytes().splitlines())))
    keywords = [each for one in records for each in one["extracted_keywords"]]
    lemma, count = Counter(each["lemma"] for each in keywords).most_common(1)[0]

    page = show(output)
    totals = page.figures("#totals")
    assert (totals["Documents"], totals["Rejected"]) == ("12", "3")
    assert totals["Keywords"] == str(len(keywords))
    assert page.texts("#languages li") == ["English 7", "Swedish 5"]
    assert page.texts("#keywords li")[0] == f"{lemma} {count}"
    assert page.texts("#rejects td:first-child") == ["2", "1"]
    assert page.texts("article .text") == [" ".join(each["text"].split()) for each in records]
    for section, total in (("#scores", len(keywords)), ("#lengths", 12)):
        titles = [bar.get_attribute("title") for bar in page.all(f"{section} [title]")]
        assert sum(int(title.split()[-2]) for title in titles) == total
    assert not page.all("#agreement")


def test_clicking_a_keyword_filters_the_documents(show, run_folder):
    records = [
        record("a", "Wind and tide", "Wind", "tide"),
        record("b", "wind alone", "wind"),
        record("c", "The tide, no wind", "tide"),
    ]
    page = show(run_folder(records))

    def shown():
        return "".join(name[0] for name in page.texts("article div > .note"))

    page.click("#keywords button", "wind")
    assert (shown(), page.texts("#shown")) == ("ab", ["2"])
    page.click("mark", "tide")
    assert shown() == "ac"
    page.all("#search")[0].send_keys("NO W")
    assert shown() == "c"
    page.all("#search")[0].send_keys("\b" * 4)
    page.click("#clear", "tide")
    assert shown() == "abc"


def test_marks_sit_on_the_keywords_in_any_field_even_if_they_overlap(show, run_folder):
    text = "🙂 An air heat pump. " + "Filler. " * 5000 + "A late borehole ends it."
    page = show(run_folder([record("a", text, "air heat", "heat pump", "borehole", field="body")]))
    assert page.texts("mark") == ["air", "heat", "pump", "borehole"]
    (shown,) = page.texts("article .text")
    assert shown.endswith("A late borehole ends it.")
    assert len(shown) < 2000


def test_a_documents_text_stays_text(show, run_folder):
    odd = """</script><img src=x onerror="document.title='ran'">' onclick='{{ 7*7 }}&amp;"""
    records = [record(odd, f"{odd} wind \ud83d", odd, title=odd, lang=odd)]
    records.append(record("b", f"wind {odd}", "wind", keywords=[odd]))
    page = show(run_folder(records, [{"reason": odd, "file": odd, "line": 1}]))
    assert not page.all("img, [onclick]")
    assert len(page.all("script")) == 1
    assert page.texts("article h3") == page.texts("#rejects td:nth-child(2)") == [odd]
    assert page.texts(".missed") == [odd]
    page.click("#keywords button", "</script>")
    assert page.texts("article mark") == [odd]


def test_hits_misses_and_the_curve(show, run_folder):
    text = "Heat pumps load the grid in winter"
    records = [
        record("a", text, "Heat pumps", "load", "grid", keywords=["heat pump", "grids", "winter"]),
        record("b", text, "winter", "grid", keywords="Winter; solar power"),
        record("unlabelled", text, "load"),
    ]
    page = show(run_folder(records))
    rates = {"Precision": "60.0%", "Recall": "75.0%", "F": "66.7%"}
    assert page.figures("#agreement") == rates | {"Hits": "3", "Misses": "1", "Extra": "2"}
    assert page.texts(".hit") == ["heat pumps 0.90", "grid 0.50", "winter 0.90"]
    assert (page.texts(".missed"), page.texts(".absent")) == (["winter"], ["solar power"])
    # Recall is across 300 units, and precision is up 200.
    points = page.all("polyline")[0].get_attribute("points").split()
    assert points == ["150.0,0.0", "150.0,100.0", "225.0,80.0"]


def test_every_common_keyword_has_an_example_however_small_the_sample(show, run_folder):
    records = [record(n, f"word{n // 50}", f"word{n // 50}") for n in range(1000)]
    page = show(run_folder(records), "--sample", "3")
    assert len(page.all("article")) < 50
    assert set(page.texts("mark")) == {f"word{n}" for n in range(20)}


def test_a_run_with_only_rejects_and_one_with_no_keywords(show, run_folder):
    page = show(run_folder([], [{"reason": "why", "piece": n, "pieces": 2} for n in (1, 2)]))
    assert page.figures("#totals")["Rejected"] == "1"
    page = show(run_folder([record("a", "", lang="und"), {"id": "stray"}]))
    assert page.figures("#totals")["Without keywords"] == "1"
    assert page.texts(".warning")[0].endswith(": 1.")


def test_it_fits_a_phone(show, run_folder, browser):
    page = show(run_folder([record("a", "x" * 500, "x" * 150, keywords=["x" * 500])]))
    metrics = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        assert page.all("html")[0].get_property("scrollWidth") <= 360
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        (SAMPLES, "report.html", "give the output of `keybeam run`"),
        (SAMPLES, "part-00000.jsonl", "does not end in .html"),
        ("missing", "report.html", "there is no file or folder missing"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(source, name, message, tmp_path, capsys):
    assert main(["report", "-i", str(source), "-o", str(tmp_path / name)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert list(tmp_path.iterdir()) == []

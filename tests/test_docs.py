"""The code in the README, the docs and examples/ runs as it is written."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from keybeam.engine import Batch, Config, Extractor
from keybeam.engine.classify import CLASSIFIERS
from keybeam.engine.config import load_config

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def run(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True, cwd=ROOT)


@pytest.mark.parametrize("code", blocks("README.md", "python"), ids=lambda code: code[:30])
def test_the_readme_s_code_runs(code, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert "heat pump" in capsys.readouterr().out


def test_the_readme_shows_real_output(keybeam):
    keybeam("run", "--input", ROOT / "examples/documents.jsonl", "--output", "annotated")
    shown = run("examples/show_keywords.py", Path("annotated").resolve()).splitlines()
    (sample,) = blocks("README.md", "text")
    assert [line for line in sample.splitlines() if line not in shown] == []


def test_the_custom_stage_example():
    records = map(json.loads, run("examples/custom_stage.py").splitlines())
    counts = [[len(lemma.split()) for lemma in record["keywords"]] for record in records]
    assert len(counts) == 12
    assert {count for own in counts for count in own} == {1}


def test_the_step_in_the_guide_works():
    (code,) = (each for each in blocks("docs/extending.md", "python") if "def house_style" in each)
    exec(code, names := {})
    extractor = Extractor.load(top=3)
    record = {"title": "Heat pumps", "text": "In Norway, heat pumps work in a cold climate."}
    parsed = extractor.lemmatize(extractor.parse(Batch.of([record])))
    scored = extractor.classify(extractor.featurize(extractor.select_candidates(parsed)))
    before, after = (
        {each["lemma"]: each["score"] for each in done.records[0]["extracted_keywords"]}
        for done in map(extractor.post_process, (scored, names["house_style"](scored)))
    )
    assert set(before) == {"heat pump", "cold climate", "norway"}
    assert not {"cold climate", "norway"} & set(after)
    assert after["heat pump"] == pytest.approx(1.2 * before["heat pump"], abs=1e-3)


def test_the_classifier_in_the_guide_works(monkeypatch):
    (code,) = (each for each in blocks("docs/extending.md", "python") if "(Ranker" in each)
    module = type(sys)("guide")
    exec(code, vars(module))
    monkeypatch.setitem(sys.modules, "guide", module)
    monkeypatch.setitem(CLASSIFIERS, "earliest", "guide:Earliest")
    extractor = Extractor.load(top=2, classifier={"name": "earliest"})
    assert [each.text for each in extractor.extract("Otters eat fish.")] == ["Otters", "fish"]


def test_every_config_in_the_docs_is_valid():
    configs = [tomllib.loads(each) for page in PAGES for each in blocks(page, "toml")]
    assert len(configs) >= 3
    for config in configs:
        assert Extractor(load_config(config)).config != Config()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

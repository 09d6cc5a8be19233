"""The shipped models against public data, and the code that builds them."""

import json
import subprocess
import sys

import pytest

from keybeam.engine.model import Part
from keybeam.training.shipped import tagger
from keybeam.training.shipped.treebanks import Token, align, read_treebank
from tests.labelled import stages_of


@pytest.mark.parametrize(
    ("corpus", "options", "figure", "floor"),
    [
        ("inspec", [], "F", 55),
        ("duc2001", ["--top", 10], "F@5", 35),
        ("nus", ["--top", 10], "F@5", 29),
        ("sv-essays", ["--top", 10], "F@5", 33),
        ("sv-government", ["--top", 10], "F@5", 31),
    ],
)
def test_accuracy_has_not_slipped(keybeam, shared, corpus, options, figure, floor):
    gold = shared / f"corpora/{corpus}-test.jsonl.gz"
    assert keybeam("run", "--input", gold, "--output", "out", *options).status == 0
    command = [sys.executable, shared / "tools/score.py", gold, "out/part-00000.jsonl"]
    assert json.loads(subprocess.check_output(command))[figure] >= floor


@pytest.mark.parametrize(("treebank", "floor"), [("en_ewt", 0.93), ("sv_talbanken", 0.94)])
def test_tag_accuracy(shared, treebank, floor):
    sentences = list(read_treebank(shared / f"treebanks/{treebank}-test.conllu.gz"))
    assert tagger.tag_accuracy(sentences, stages_of(lang=treebank[:2]).knowledge) >= floor


def sentence(text):
    """From "form/TAG form/TAG"; a + after the tag joins the next token on."""
    pairs = [token.rsplit("/", 1) for token in text.split()]
    return [Token(form, tag.rstrip("+"), not tag.endswith("+")) for form, tag in pairs]


def test_a_treebank_s_split_words_are_joined():
    knowledge = stages_of().knowledge
    given = sentence("do/VBP+ n't/RB use/VB rule/NN+ -/HYPH+ based/VBN tools/NNS+ ./.")
    tags = align([given], knowledge).tags
    assert [knowledge.language.tags[tag] for tag in tags] == ["VBP", "VB", "VBN", "NNS", "."]


def test_a_trained_tagger_tells_homographs_apart_by_context(monkeypatch):
    monkeypatch.setitem(tagger.STEPS, "en", 60)
    lines = ["They/PRP fish/VBP daily/RB ./.", "The/DT fish/NN swim/VBP ./."]
    sentences, knowledge = list(map(sentence, lines)), stages_of().knowledge
    trained = knowledge.plus(tagger=Part(tagger.train_tagger(sentences * 60, knowledge, seed=0)))
    assert tagger.tag_accuracy(sentences, trained) == 1


def test_a_swedish_ending_after_a_colon_gets_its_own_tag():
    knowledge = stages_of(lang="sv").knowledge
    tags = align([[Token("EU:s", "PM|GEN", True), Token("mål", "NN", False)]], knowledge).tags
    assert [knowledge.language.tags[tag] for tag in tags][1:] == ["END", "NN"]

"""Real Stanza, on tiny models that are trained here on a few sentences."""

import os

import numpy as np
import pytest

from keybeam.engine import Batch, Extractor, KeybeamError
from keybeam.engine.columns import STARTS_SENTENCE
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.parse.stanza_tagger import LONGEST_SENTENCE, sentence_bounds

if not os.environ.get("CI"):
    pytest.importorskip("stanza")

# form/lemma/UPOS/XPOS. No lexicon would give "seagull" or "odling", so they must come from Stanza.
SENTENCES = {
    "en": [
        "The/the/DET/DT gulls/seagull/NOUN/NNS steal/steal/VERB/VBP chips/chip/NOUN/NNS "
        "././PUNCT/.",
        "Old/old/ADJ/JJ boats/boat/NOUN/NNS need/need/VERB/VBP paint/paint/NOUN/NN ././PUNCT/.",
    ],
    "sv": [
        "Åkrarna/odling/NOUN/NN|UTR|PLU|DEF|NOM ger/ge/VERB/VB|PRS|AKT "
        "råg/råg/NOUN/NN|UTR|SIN|IND|NOM ././PUNCT/MAD",
        "Vi/vi/PRON/PN|UTR|PLU|DEF|SUB bakar/baka/VERB/VB|PRS|AKT "
        "bröd/bröd/NOUN/NN|NEU|SIN|IND|NOM ././PUNCT/MAD",
    ],
}


def conllu(sentence):
    rows = [token.split("/") for token in sentence.split()]
    return "".join(
        f"{n}\t{form}\t{lemma}\t{upos}\t{xpos}\t_\t{n - 1}\t{'dep' if n > 1 else 'root'}\t_\t_\n"
        for n, (form, lemma, upos, xpos) in enumerate(rows, start=1)
    )


@pytest.fixture(scope="module")
def with_stanza(tmp_path_factory):
    from stanza.models import lemmatizer, tagger

    folder = tmp_path_factory.mktemp("stanza")
    (folder / "resources.json").write_text("{}")
    options = {}
    for lang, sentences in SENTENCES.items():
        treebank = folder / f"{lang}.conllu"
        treebank.write_text("".join(conllu(each) + "\n" for each in sentences * 10), "utf-8")
        common = f"--mode train --train_file {treebank} --eval_file {treebank} --seed 1 --cpu "
        common += f"--shorthand {lang}_tiny --save_dir {folder} --save_name {lang}"
        tagger.main(
            f"{common}-pos.pt --lang {lang} --no_pretrain --no_char --hidden_dim 32 --dropout 0 "
            "--word_dropout 0 --lr 0.02 --max_steps 60 --eval_interval 20".split()
        )
        lemmatizer.main(f"{common}-lemma.pt --dict_only".split())
        options[lang] = {
            "pos_model_path": str(folder / f"{lang}-pos.pt"),
            "lemma_model_path": str(folder / f"{lang}-lemma.pt"),
            "allow_unknown_language": True,
        }
    return Extractor.load("stanza", top=5, tagger={"directory": str(folder), "options": options})


@pytest.mark.parametrize(
    ("lang", "text", "tags", "lemmas"),
    [
        ("en", "The gulls steal chips.", "DT NNS VBP NNS .", {"seagull", "chip"}),
        ("sv", "Åkrarna ger råg.", "NN|DEF VB NN MAD", {"odling", "råg"}),
    ],
)
def test_tags_and_lemmas_come_from_stanza(with_stanza, lang, text, tags, lemmas):
    (documents,) = with_stanza.parse(Batch.of([{"text": text, "lang": lang}])).documents
    assert [LANGUAGES[lang].tags[tag] for tag in documents.tags] == tags.split()
    assert {keyword.lemma for keyword in with_stanza.extract(text, lang=lang)} == lemmas


def test_a_batch_gives_what_its_documents_give_alone(with_stanza, documents):
    records = [*documents[:4], {"text": "", "lang": "en"}, {"text": "a \ud800 \0 b", "lang": "en"}]
    alone = [next(with_stanza.annotate([record])) for record in records]
    assert list(with_stanza.annotate(records)) == alone


def test_stanza_runs_on_one_thread(with_stanza):
    import torch

    assert torch.get_num_threads() == 1


def test_a_very_long_sentence_is_split(with_stanza):
    flags = np.zeros(2 * LONGEST_SENTENCE + 9, np.uint8)
    flags[[0, 4]] = STARTS_SENTENCE
    assert np.diff(sentence_bounds(flags)).tolist() == [4, LONGEST_SENTENCE, LONGEST_SENTENCE, 5]
    keywords = with_stanza.extract("Old boats need paint , " * 400, lang="en")
    assert max(keyword.count for keyword in keywords) >= 390


def test_missing_models_give_the_download_command(tmp_path):
    with pytest.raises(KeybeamError, match=r"stanza\.download\('en'"):
        Extractor.load("stanza", tagger={"directory": str(tmp_path)})

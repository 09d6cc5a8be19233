import pytest

from keybeam.engine.columns import NOISE, STARTS_PARAGRAPH, STARTS_SENTENCE
from keybeam.engine.parse.tokenizer import tokenize
from keybeam.engine.records import Passage


def tokens_of(*texts, flag=None):
    tokens, _, _ = tokenize([[Passage("text", text, False) for text in texts]])
    rows = zip(tokens.passage, tokens.start, tokens.end, tokens.flags, strict=True)
    return [texts[p][start:end] for p, start, end, flags in rows if not flag or flags & flag]


@pytest.mark.parametrize(
    "word",
    [
        "H5N1",
        "Wi-Fi-6",
        "F#",
        "C++",
        ".NET",
        "ASP.NET",
        "R&D",
        "Node.js",
        "TCP/IP",
        "U.S.",
        "3.14",
        "1,000",
        "10:45",
        "isn't",
        "O’Brien",
        "snake_case",
        "barn-",
        "t.ex",
        "naïve",
        "co\xadoperate",
    ],
)
def test_a_word_keeps_its_own_symbols(word):
    assert tokens_of(f"see {word} here") == ["see", word, "here"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cats/dogs", "cats / dogs"),
        ("the end.Next one", "the end . Next one"),
        ("the ship’s bow", "the ship ’s bow"),
        ("wait--what...", "wait -- what ..."),
        ("SJ:s 21:a tåg", "SJ :s 21 :a tåg"),
        ("note:this", "note : this"),
        ("\x1b[1;32mHeat\x1b[0m pumps", "\x1b[1;32m Heat \x1b[0m pumps"),
        ("(a+b)", "( a + b )"),
        ("at http://a.example/x?y=1.", "at http://a.example/x?y=1 ."),
    ],
)
def test_punctuation_is_split_off(text, expected):
    assert tokens_of(text) == expected.split()


@pytest.mark.parametrize(
    "address", ["ftp://files.example/a", "me@mail.example", "shop.example/cart", "e.g.", "x" * 99]
)
def test_addresses_and_abbreviations_are_noise(address):
    _, _, shapes = tokenize([[Passage("text", address, False)]])
    assert [shape & NOISE for shape in shapes] == [NOISE]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_blank_lines_and_items_end_phrases_but_wrapping_does_not(newline):
    text = "Shopping list\n\nmilk and rye\nbread\nEggs\tflour".replace("\n", newline)
    assert tokens_of(text, flag=STARTS_PARAGRAPH) == ["Shopping", "milk", "Eggs", "flour"]


def test_a_sentence_starts_at_its_first_word_even_after_a_quote():
    assert tokens_of('Go now. "Stay, Tom"', flag=STARTS_SENTENCE) == ["Go", '"', "Stay"]


def test_no_token_reaches_into_the_next_passage():
    assert tokens_of("C", "++ a.", "NET") == ["C", "++", "a", ".", "NET"]


def test_spellings_are_folded():
    _, words, _ = tokenize([[Passage("text", "VA\u030aRD ﬁle It’ll", False)]])
    assert words.splitlines() == ["vård", "file", "it'll"]

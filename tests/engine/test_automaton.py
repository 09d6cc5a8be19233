import re

from hypothesis import given
from hypothesis import strategies as st

from keybeam.engine.automaton import START, compile_patterns
from keybeam.engine.languages import LANGUAGES

LETTERS = {"nn": "n", "jj": "j", "vb": "v"}
TAGS = st.sampled_from(list(LETTERS))
TERMS = st.tuples(st.lists(TAGS, min_size=1, max_size=2), st.sampled_from(["", "?", "*", "+"]))


def first_match(patterns, tags, lang="en"):
    automaton, state = compile_patterns(tuple(patterns), LANGUAGES[lang]), START
    for tag in tags:
        state = automaton.step[state, LANGUAGES[lang].tags.index(tag.upper())]
    return automaton.match[state]


@given(st.lists(st.lists(TERMS, min_size=1, max_size=3), max_size=3), st.lists(TAGS, max_size=5))
def test_it_agrees_with_regular_expressions(patterns, tags):
    ours = [" ".join("/".join(names) + count for names, count in terms) for terms in patterns]
    theirs = [
        "".join(f"[{''.join(map(LETTERS.get, names))}]{count}" for names, count in terms)
        for terms in patterns
    ]
    text = "".join(map(LETTERS.get, tags))
    expected = next((n for n, own in enumerate(theirs) if re.fullmatch(own, text)), -1)
    assert first_match(ours, tags) == expected


def test_a_tag_stands_for_its_subdivisions():
    assert first_match(["jj nn"], ["jj|kom", "nn|plu"], "sv") == 0
    assert first_match(["nn"], ["nns"]) == -1


def test_every_tag_in_a_grammar_is_one_that_the_tagger_gives():
    for language in LANGUAGES.values():
        grammar = language.grammar
        written = " ".join([*grammar.patterns, *grammar.chunks, *grammar.tag_features.values()])
        assert set(re.findall("[a-z]+", written)) <= set(map(str.lower, language.tags))

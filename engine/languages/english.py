"""English: Penn Treebank tags, stop words, and how a keyword's base form reads."""

from keybeam.engine.languages.language import Language, Phrase, Role

_TAGS = {
    Role.NOUN: "NN FW",
    Role.PLURAL: "NNS",
    Role.NAME: "NNP NNPS",
    Role.GERUND: "VBG",
    Role.ADJECTIVE: "JJ",
    Role.PARTICIPLE: "VBN",
    Role.NUMBER: "CD",
    Role.COMPARATIVE: "JJR JJS",
    Role.POSSESSIVE: "POS",
    Role.VERB: "VBD VBP VBZ MD",
    Role.INFINITIVE: "VB",
    Role.ADVERB: "RB RBR RBS RP WRB",
    Role.DETERMINER: "DT PDT PRP$ WP$",
    Role.PRONOUN: "PRP WP WDT EX",
    Role.PREPOSITION: "IN TO",
    Role.CONJUNCTION: "CC",
    Role.COMMA: ", : HYPH",
    Role.STOP: ".",
    Role.BRACKET: "-LRB- -RRB-",
    Role.QUOTE: "`` ''",
    Role.OTHER: "SYM $ UH LS NFP ADD X",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}

_STOP_WORDS = """
a about above across after again against ain't al all almost along already also although always am
among an and another any anybody anyone anything anywhere are aren't around as at be because been
before behind being below between beyond both but by can can't cannot certain could couldn't did
didn't do does doesn't doing don't done dr during each eg either else enough et etc even ever every
everybody everyone everything few fewer for from further had hadn't has hasn't have haven't having he
he'd he'll hello her here hers herself hi him himself his how however i i'd i'll i'm i've ie if in
into is isn't it it'll its itself just let lot lots many may me might more most mr mrs ms much must my
myself neither no nobody none nor not nothing now numerous of often oh ok okay on once one ones only
onto or other others otherwise our ours ourselves own per please rather regards same several shall she
she'd she'll should shouldn't since so some somebody someone something such than thank thanks that the
their theirs them themselves then there therefore these they they'd they'll they're they've thing
things this those though through thus to today tomorrow tonight too toward towards under unless until
upon us various very via vs was wasn't we we'd we'll we're we've were weren't what whatever when where
whereas whether which while who whom whose why will with within without won't would wouldn't yes
yesterday yet you you'd you'll you're you've your yours yourself 's
"""

_ENDINGS = [
    *[(ending, ending) for ending in ("ss", "us", "is", "ics")],
    ("ies", "y"),
    *[(f"{ending}es", ending) for ending in ("ss", "sh", "ch", "x")],
    ("s", ""),
]


def _base_form(phrase: Phrase) -> str:
    """Only the last word is inflected: "sales taxes" gives "sales tax". Names stay as they are."""
    *modifiers, head = phrase.words
    role = phrase.roles[-1]
    is_name = role == Role.NAME and not phrase.seen_in_lower_case
    if role == Role.PLURAL or (head[-1] == "s" and not is_name):
        head = phrase.lemmas[-1]
    return " ".join([*modifiers, head]).replace(" '", "'")


ENGLISH = Language(
    code="en",
    stemmer="english",
    roles=_ROLES,
    tag_of=lambda xpos: xpos if xpos in _ROLES else "X",
    stop_words=frozenset(_STOP_WORDS.split()),
    endings=_ENDINGS,
    base_form=_base_form,
    linkers=("of",),
)

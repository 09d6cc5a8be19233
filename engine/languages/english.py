"""English: Penn Treebank tags, stop words, and how a keyword's base form reads."""

from keybeam.engine.languages.language import Grammar, Language, Phrase, Role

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
didn't do does doesn't doing don't done dr during each eg either else enough et etc even ever
every everybody everyone everything few fewer for from further had hadn't has hasn't have haven't
having he he'd he'll hello her here hers herself hi him himself his how however i i'd i'll i'm
i've ie if in into is isn't it it'll its itself just let lot lots many may me might more most mr
mrs ms much must my myself neither no nobody none nor not nothing now numerous of often oh ok okay
on once one ones only onto or other others otherwise our ours ourselves own per please rather
regards same several shall she she'd she'll should shouldn't since so some somebody someone
something such than thank thanks that the their theirs them themselves then there therefore these
they they'd they'll they're they've thing things this those though through thus to today tomorrow
tonight too toward towards under unless until upon us various very via vs was wasn't we we'd we'll
we're we've were weren't what whatever when where whereas whether which while who whom whose why
will with within without won't would wouldn't yes yesterday yet you you'd you'll you're you've
your yours yourself 's
tablespoon teaspoon tbsp tsp kg mg ml cm mm km lb oz asap
"""

_FILLERS = """
monday tuesday wednesday thursday friday saturday sunday january february march april june july
august september october november december second minute hour day week month year morning
afternoon evening night time bit kind sort type way part piece couple number amount percent half
rest end case fact example instance point reason result use need addition order matter stuff
abstract introduction conclusion summary section figure fig table chapter page paper article team
people person everyone cup
"""

_ENDINGS = [
    *[(ending, ending) for ending in ("ss", "us", "is", "ics")],
    ("ies", "y"),
    *[(f"{ending}es", ending) for ending in ("ss", "sh", "ch", "x")],
    ("s", ""),
]


def _base_form(phrase: Phrase) -> list[str]:
    """Only the last word is inflected: "sales taxes" gives "sales tax". Names stay as they are."""
    *modifiers, head = phrase.words
    role = phrase.roles[-1]
    is_name = role == Role.NAME and not phrase.seen_in_lower_case
    if role == Role.PLURAL or (head[-1] == "s" and not is_name):
        head = phrase.lemmas[-1]
    return [*modifiers, head]


# The thesis's appendix A.
_PATTERNS = """
jj nn, nn nn, jj nns, nn, nn nns, jj nn nn, nnp, nns, nnp nn, jj nn nns, nn nn nn, jj jj nn,
nnp nns, jj jj nns, nn nn nns, jj, nnp nnp, jj nn nn nn, nnp nn nn, jj jj nn nn, vbg nn, vbg,
vbg nns, nnp nnp nnp, jj vbg, nn jj nn, nn vbg, jj nnp nn, nnp jj nn, vbn nn, nnp nn nns, jj nnp,
nns nn, jj jj, jj jj nn nns, jj nn nn nns, nn nn nn nn, vbn nns, nn vbz, jj vbg nns, vbn nn nn,
nnp nnp nn, nn jj nns, jj vbg nn, nn jj, nn in nn, nn vbg nn, cd nnp, rb jj nn, jj nnp nns,
jj jj jj nn, jj nn vbg, jj nns nn, vbg nn nn, rb jj nns, vb nn, nnp nn nn nn, vbn jj nns,
nnp jj nns, nnp nnp nnp nnp, nn nnp, jj nn jj nn, nnp nnp nns, cd nn, nnp vbg, nn vbg nns, nn vb,
vbn jj nn, nn jj nn nn, vbn nn nns, nns in nn, vbz, nns nns
"""
_NN = "nn/nns/nnp/nnps/fw"

_GRAMMAR = Grammar(
    patterns=tuple(_PATTERNS.split(",")),
    chunks=(f"jj/{_NN} jj/vbn/vbg/{_NN}* {_NN}", f"vbn/vbg? {_NN}+"),
    tag_features={
        "jj (jj/nn) (jj/nn) nn": f"jj jj/{_NN} jj/{_NN} {_NN}",
        "nn jj nn nn": f"{_NN} jj {_NN} {_NN}",
        "(jj/nn) vb nn": f"jj/{_NN} vb/vbd/vbg/vbn/vbp/vbz {_NN}",
        "(jj/nn) (jj/nn) nn": f"jj/{_NN} jj/{_NN} {_NN}",
        "(jj/nn) nn": f"jj/{_NN} {_NN}",
        "nn": _NN,  # table 2.5 lacks the sixth that section 5.2 counts on
    },
    term_size={2: 3, 3: 2},
)

ENGLISH = Language(
    code="en",
    stemmer="english",
    roles=_ROLES,
    tag_of=lambda xpos: xpos if xpos in _ROLES else "X",
    stop_words=frozenset(_STOP_WORDS.split()),
    fillers=frozenset(_FILLERS.split()),
    endings=_ENDINGS,
    base_form=_base_form,
    grammar=_GRAMMAR,
    linkers=("of",),
)

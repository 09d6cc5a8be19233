"""Swedish: SUC tags, stop words, and how a keyword's base form reads."""

from keybeam.engine.languages.language import Grammar, Language, Phrase, Role

# SUC's base tags, with the morphology that matters to keywords.
_TAGS = {
    Role.NOUN: "NN UO",
    Role.PLURAL: "NN|PLU",
    Role.DEFINITE: "NN|DEF",
    Role.GENITIVE: "NN|GEN PM|GEN",
    Role.NAME: "PM",
    Role.ADJECTIVE: "JJ",
    Role.PARTICIPLE: "PC",
    Role.NUMBER: "RG RO",
    Role.COMPARATIVE: "JJ|KOM JJ|SUV",
    Role.POSSESSIVE: "END",  # ours: the ending of "EU:s" is a token of its own
    Role.VERB: "VB",
    Role.INFINITIVE: "VB|INF",
    Role.ADVERB: "AB HA PL",
    Role.DETERMINER: "DT HD PS HS",
    Role.PRONOUN: "PN HP",
    Role.PREPOSITION: "PP SN IE",
    Role.CONJUNCTION: "KN",
    Role.COMMA: "MID",
    Role.STOP: "MAD",
    Role.BRACKET: "PAD",
    Role.OTHER: "IN",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}

_STOP_WORDS = """
aldrig all alla allt alltid alltså andra annan annars annat att av bara bland blev bli blir blivit
borde bort både båda bör ca de dem den denna dennes deras dess dessa dessutom det detta dig din
dina ditt dock du dvs då där därför efter eftersom egen eget egna ej eller en enligt er era ert
etc ett exempel fall fanns fast fick finnas finns fler flera flesta från få får fått för före
ganska genom gång gånger gör göra ha hade haft han hans har hej hela heller henne hennes hon honom
hos hur här i ibland idag igen igår imorgon in inga ingen ingenting inget innan inom inte ja jag
ju just kan kanske kommer kring kunde kunna kunnat man massa med medan mellan men mer mest mig min
mina mitt mot mycket många måste nej ni nog nu när någon någonting något några och också ofta
olika om oss osv på redan respektive sak saker samma samt samtliga sedan sig sin sina sitt själv
själva ska skall skulle som så sådan sådana sådant sätt tack till trots under upp ur ut utan vad
var vara varandra varför varit varje vars vem vi via vid vilka vilken vilket vill viss vissa visst
vår våra vårt ytterligare än ändå är även åt över övriga
kr kg mg ml dl cl cm mm km msk tsk krm st förväg förhand 's
"""

_FILLERS = """
måndag tisdag onsdag torsdag fredag lördag söndag januari februari mars april maj juni juli
augusti september oktober november december sekund minut timme dag dygn vecka månad år morgon
kväll natt tid stund del bit sort slag typ antal mängd procent hälft rest slut början grund
samband fråga behov resultat anledning möjlighet inledning sammanfattning avsnitt kapitel sida
artikel inlägg person krona miljon miljard
"""


def _with_genitives(*rules: tuple[str, str]) -> list[tuple[str, str]]:
    return [(ending + s, replacement) for ending, replacement in rules for s in ("s", "")]


_ENDINGS = [
    *_with_genitives(
        *[
            (suffix + ending, suffix)
            for suffix in ("ing", "het", "ion", "ism", "ist", "itet", "ator", "ör", "ans", "ens")
            for ending in ("arna", "erna", "ar", "er", "en")
        ],
        ("orna", "a"),
        ("arna", ""),
        ("erna", ""),
        ("aren", "are"),
        ("andet", "ande"),
        ("elsen", "else"),
        ("elser", "else"),
        ("iska", "isk"),
        ("iskt", "isk"),
        ("iga", "ig"),
        ("igt", "ig"),
    ),
    *[(ending, ending) for ending in ("ss", "us", "is", "os", "as", "ans", "ens")],
    ("s", ""),
]

_VOWELS = "aeiouyåäö"
_UNINFLECTED = "bra extra förra första nästa sista enda äkta samtida nutida stilla".split()
_ENDINGS_OF_A_NOUNS = ("a", "as", "an", "ans", "or", "ors", "orna", "ornas", "on", "onen")


def _tag_of(xpos: str) -> str:
    base, *morphology = xpos.split("|")
    for feature in ("GEN", "DEF", "PLU", "KOM", "SUV", "INF"):
        if feature in morphology and f"{base}|{feature}" in _ROLES:
            return f"{base}|{feature}"
    return base if base in _ROLES else "UO"


def _base_form(phrase: Phrase) -> list[str]:
    """Singular and indefinite, with adjectives that agree: "röda husen" gives "rött hus"."""
    *modifiers, head = phrase.words
    role, lemma = phrase.roles[-1], phrase.lemmas[-1]
    is_name = not phrase.seen_in_lower_case and (role == Role.NAME or phrase.seen_capitalised)
    if is_name:  # "Röda korset" keeps its form, but no name keeps a genitive
        is_genitive = head.endswith("s") and role == Role.GENITIVE and lemma != head
        return [*modifiers, head[:-1] if is_genitive else head]
    if role in (Role.PLURAL, Role.DEFINITE) and lemma == head and head.endswith(("er", "ar", "or")):
        return list(phrase.words)  # used in the plural only, like "sociala medier"
    if role <= Role.GENITIVE and lemma.endswith("a") and not head.endswith(_ENDINGS_OF_A_NOUNS):
        lemma = head  # the lexicon knows only a verb that is written the same
    if len(modifiers) > 1 and modifiers[-1] == "och" and not modifiers[-2].endswith("-"):
        modifiers[-2] = phrase.lemmas[-3]  # both nouns of "kommuner och regioner"
    for index in reversed(range(len(modifiers))):
        if phrase.roles[index] == Role.COMPARATIVE:
            continue
        if phrase.roles[index] not in (Role.ADJECTIVE, Role.PARTICIPLE):
            break
        if (singular := _singular(modifiers[index], phrase.lemmas[index])) != modifiers[index]:
            modifiers[index] = _neuter(singular) if phrase.is_neuter else singular
    return [*modifiers, lemma]


def _singular(word: str, lemma: str) -> str:
    """The indefinite singular of an adjective or a participle."""
    if word in _UNINFLECTED or word.endswith("nde") or not word.endswith(("a", "e", "å")):
        return word
    if not lemma.endswith("a"):
        return lemma
    # The lexicon gave a verb or a noun instead: "öka" for "ökade", "låga" for "låga".
    return word[:-2] + "en" if word.endswith("na") and word[-3] not in _VOWELS else word[:-1]


def _neuter(adjective: str) -> str:
    syllables = sum(letter in _VOWELS for letter in adjective)
    after_vowel = adjective[-2:-1] in _VOWELS
    if adjective.endswith(("a", "e")):  # "bra", "gyllene": never inflected
        return adjective
    if syllables > 1 and adjective.endswith(("ad", "en")):  # ökat, öppet
        return adjective[:-1] + "t"
    if adjective.endswith(("dd", "nn")):  # klätt, sant
        return adjective[:-2] + ("tt" if adjective[-1] == "d" else "nt")
    if adjective.endswith("d"):  # rött, hårt
        return adjective[:-1] + ("tt" if after_vowel else "t")
    if adjective.endswith("t"):  # vitt, but privat and svart
        return adjective + ("t" if after_vowel and syllables == 1 else "")
    return adjective + ("tt" if adjective[-1] in _VOWELS else "t")  # nytt, stort


# The thesis's appendix A.
_PATTERNS = "nn, pm, jj nn, jj, nn kn nn, vb, pc, pc nn, nn kn jj, pm pm, nn pp nn"

_GRAMMAR = Grammar(
    patterns=tuple(_PATTERNS.split(",")),
    chunks=("jj/pc* nn", "pm/uo+"),
    tag_features={"pm": "pm", "nn": "nn"},
    term_size={2: 0.9},
)

SWEDISH = Language(
    code="sv",
    stemmer="swedish",
    roles=_ROLES,
    tag_of=_tag_of,
    stop_words=frozenset(_STOP_WORDS.split()),
    fillers=frozenset(_FILLERS.split()),
    endings=_ENDINGS,
    base_form=_base_form,
    grammar=_GRAMMAR,
    linkers=("och",),
    shows_base_form=True,
)

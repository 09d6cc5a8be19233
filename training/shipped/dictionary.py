"""simplemma's lists of forms, read with a keyword's bias: a word that can be a noun is one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import ClassVar

from keybeam.engine.errors import import_extra

_PLURAL_ONLY = """
acoustics aids analytics arms basics belongings clothes customs dynamics earnings economics
electronics ethics glasses goods graphics headquarters humanities jeans logistics means mechanics
media odds optics outskirts pants politics premises proceedings robotics sales savings scissors
semantics statistics sunglasses telecommunications thanks trousers
"""


class Dictionary:
    """Lower-case forms and their lemmas. Each language has a subclass for its own homographs."""

    code: str
    corrections: ClassVar[dict[str, str]]

    def __init__(self, frequencies: Mapping[str, float]) -> None:
        dictionaries = import_extra("simplemma.strategies.dictionaries", "models")
        listed = dict(dictionaries.DefaultDictionaryFactory().get_dictionary(self.code).items())
        self.frequencies = frequencies
        self.lemma = {form: base.lower() for form, base in listed.items() if form.islower()}
        self.forms: dict[str, set[str]] = defaultdict(set)
        for form, base in self.lemma.items():
            self.forms[base].add(form)
        self.lemma = {base: base for base in self.forms} | self.lemma
        self.lemma |= self.homographs() | self.corrections

    def homographs(self) -> dict[str, str]:
        """Better lemmas for forms that the list files under another word."""
        raise NotImplementedError

    def is_neuter(self, base: str) -> bool:
        return False

    def compound_heads(self) -> Iterable[str]:
        """Forms that are rare alone, but needed to find the lemmas of compounds."""
        return ()

    def frequency(self, words: Iterable[str]) -> float:
        return sum(self.frequencies.get(word, 0) for word in sorted(words))


class English(Dictionary):
    code = "en"
    corrections: ClassVar = {
        **{"leaves": "leaf", "lives": "life", "halves": "half", "shelves": "shelf"},
        **{plural: plural for plural in _PLURAL_ONLY.split()},
    }

    def homographs(self) -> dict[str, str]:
        # "number" is no form of "numb", nor "training" of "train".
        return {word: word for word in self.lemma if word in self.forms or word.endswith("ing")}


class Swedish(Dictionary):
    code = "sv"
    corrections: ClassVar = {
        plural + ending: plural
        for plural in ["medier", "massmedier", "pengar", "kläder", "byxor", "sopor", "anor"]
        for ending in ("", "s", "na", "nas")
    }
    COMMON = 2e-6  # how frequent a noun must be for all its forms to be kept

    def homographs(self) -> dict[str, str]:
        better = {}
        for base in sorted(filter(self._is_noun, self.forms), key=self._use):  # commonest wins
            for form in self._noun_forms(base):
                rival = self.lemma.get(form, base)
                # A verb gives way, unless it is far commoner; "svenska" stays an adjective.
                margin = 30 if self._is_verb(rival) else 3 if form == base else 1
                if rival == base or self._use(base) * margin >= self._use(rival, but=form):
                    better[form] = base
        return better

    def is_neuter(self, base: str) -> bool:
        """Neuter nouns take -et in the definite singular: "huset", "äpplet", "fönstret"."""
        stems = (base, base + base[-1], base.removesuffix("um"), base[:-2] + base[-1])
        forms = self.forms.get(base, set())
        neuter = forms & {stem.removesuffix("e") + "et" for stem in stems}
        common = {form for form in forms if form.endswith(("arna", "erna", "orna"))}
        return bool(neuter) and 2 * self.frequency(neuter) >= self.frequency(common)

    def compound_heads(self) -> Iterable[str]:
        nouns = [base for base in self.forms if self._is_noun(base) and len(base) < 11]
        common = [base for base in nouns if self.frequency(self._noun_forms(base)) > self.COMMON]
        return sorted(form for base in common for form in self._noun_forms(base))

    def _is_verb(self, base: str) -> bool:
        return any(form.endswith("nde") for form in self.forms.get(base, ())) and base[-1] != "e"

    def _is_noun(self, base: str) -> bool:
        definite = ("ens", "ets", "ans", "rns", "lns", "nas")
        return not self._is_verb(base) and any(form.endswith(definite) for form in self.forms[base])

    def _noun_forms(self, base: str) -> set[str]:
        """The listed forms, and those that they imply: "bristernas" implies "brister"."""
        forms = self.forms[base] | {base}
        forms |= {form[:-1] for form in forms if form.endswith("s") and len(form) > len(base)}
        return forms | {form[:-2] for form in forms if form.endswith(("arna", "erna", "orna"))}

    def _use(self, base: str, but: str = "") -> float:
        """How much the word is used, going by the forms that are its own."""
        return self.frequency(self.forms.get(base, set()) - {but})

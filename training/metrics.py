"""Precision, recall and F, under each notion of a hit (thesis, 1.6 and 5.4.2)."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import astuple, dataclass
from typing import Any, Self

from keybeam.engine.stages import Stages
from keybeam.training.labelled import Example
from keybeam.training.matching import Match, normal_form, words_of

Form = tuple[Hashable, ...]


@dataclass
class Tally:
    """Sums over documents."""

    documents: int = 0
    gold: int = 0
    assigned: int = 0
    correct: int = 0
    correct_at_gold: int = 0
    f_sum: float = 0
    f_at_5_sum: float = 0
    f_at_10_sum: float = 0
    candidates: int = 0
    gold_among_candidates: int = 0

    def count(self, hits: Sequence[bool], gold: int) -> None:
        """Add a document, given whether each of its phrases is a hit, best first."""
        self.documents += 1
        self.gold += gold
        self.assigned += len(hits)
        self.correct += sum(hits)
        self.correct_at_gold += sum(hits[:gold])
        self.f_sum += f_measure(sum(hits), len(hits), gold)
        self.f_at_5_sum += f_measure(sum(hits[:5]), 5, gold)
        self.f_at_10_sum += f_measure(sum(hits[:10]), 10, gold)

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def figures(self, repeats: int = 1) -> dict[str, float]:
        """Counts for one pass over the documents, and shares in percent."""
        counts = {
            "documents": self.documents,
            "gold": self.gold,
            "candidates": self.candidates,
            "assigned": self.assigned,
            "correct": self.correct,
        }
        shares = {
            "P": self.correct / max(self.assigned, 1),
            "R": self.correct / self.gold,
            "F": f_measure(self.correct, self.assigned, self.gold),
            "F@M": self.f_sum / self.documents,
            "F@5": self.f_at_5_sum / self.documents,
            "F@10": self.f_at_10_sum / self.documents,
            "F@gold": self.correct_at_gold / self.gold,
            "candidate_recall": self.gold_among_candidates / self.gold,
        }
        return {
            **{name: round(count / repeats) for name, count in counts.items()},
            **{name: round(100 * share, 1) for name, share in shares.items()},
        }


def f_measure(correct: Any, assigned: Any, gold: int) -> Any:
    """Formula 1.3, with precision and recall written out. The counts may be arrays."""
    return 2 * correct / (assigned + gold)


def find_hits(
    phrases: Sequence[Sequence[str]], examples: Sequence[Example], match: Match, stages: Stages
) -> list[list[bool]]:
    """Whether each document's each phrase is a hit. No keyword is hit twice."""
    lang = stages.knowledge.language.code
    form_of = _form_maker(match, [*phrases, *[example.keywords for example in examples]], stages)
    hits = []
    for extracted, example in zip(phrases, examples, strict=True):
        # Keywords with the same stems count as one, which any of their spellings stands for.
        gold = {
            form_of(keyword): stems
            for keyword in example.keywords
            if (stems := normal_form(keyword, lang)) in example.gold
        }
        hits.append(_hits(list(map(form_of, extracted)), gold, match == Match.SUBSUMING))
    return hits


def _hits(forms: list[Form], gold: dict[Form, str], may_subsume: bool) -> list[bool]:
    left, hits = set(gold.values()), []
    for form in forms:
        within = [own for own in gold if _subsumes(form, own)] if may_subsume else [form]
        hit = max((own for own in within if gold.get(own) in left), key=len, default=None)
        hits.append(hit is not None)
        if hit is not None:
            left.remove(gold[hit])
    return hits


def _subsumes(phrase: Form, keyword: Form) -> bool:
    rest = iter(phrase)
    return all(word in rest for word in keyword)


def _form_maker(
    match: Match, lists: Sequence[Sequence[str]], stages: Stages
) -> Callable[[str], Form]:
    if match == Match.EXACT:
        return lambda phrase: tuple(phrase.lower().split())
    if match == Match.STEMMED:
        return lambda phrase: (normal_form(phrase, stages.knowledge.language.code),)
    words = list({word: 0 for own in lists for phrase in own for word in words_of(phrase)})
    analysed = stages.analyse(words)
    lemma = dict(zip(words, analysed.lemmas.key[analysed.tokens.bounds[:-1]].tolist(), strict=True))
    return lambda phrase: tuple(lemma[word] for word in words_of(phrase))

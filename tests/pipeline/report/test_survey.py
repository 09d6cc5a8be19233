import random
import tracemalloc
from collections import Counter

from keybeam.engine.config import Fields
from keybeam.pipeline.report import survey
from keybeam.pipeline.report.charts import histogram, rounded
from keybeam.pipeline.report.commonest import Commonest
from keybeam.pipeline.report.document import Document, Extracted


def test_counts_past_the_capacity_are_within_the_stated_slack():
    chance = random.Random(1)
    names = [str(int(chance.paretovariate(0.4))) for _ in range(20_000)]
    commonest, exact = Commonest(100), Counter(names)
    for name in names:
        commonest.add([name])
    top = commonest.top(5)
    assert commonest.slack > 0
    assert [name for name, _ in top] == [name for name, _ in exact.most_common(5)]
    assert all(0 <= exact[name] - count <= commonest.slack for name, count in top)


def test_a_score_on_a_boundary_falls_in_the_bar_that_starts_there():
    bars = histogram(Counter(map(rounded, [0.15, 0.1499, 0.3, 0.95])), whole=False)
    filled = [bar.span for bar in bars if bar.value]
    assert filled == ["0.1 to 0.15", "0.15 to 0.2", "0.3 to 0.35", "0.95 to 1"]


def test_memory_does_not_grow_with_the_run(monkeypatch):
    monkeypatch.setattr(survey, "_MOST_LEMMAS", 1000)

    def peak(count):
        chance, seen = random.Random(1), survey.Survey(sample=100)
        tracemalloc.start()
        for n in range(count):
            keyword = Extracted("text", 0, 1, "x", f"lemma {n}", chance.uniform(0.1, 1))
            seen.add(Document({"text": "x"}, Fields(), f"lang {n}", [keyword]))
            seen.add_reject({"reason": f"reason {n}"})
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(30_000) < 1.2 * peak(3_000)

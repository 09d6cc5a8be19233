"""keybeam's speed beside its peers', through each interface, as ratios from one run.

    python -m benchmarks.speed CORPORA [--only SECTION] [--peer NAME] [--rounds 7]

Every measurement is a first pass over distinct documents, on one core, in a fresh process, after
a warm-up on the bundled samples. keybeam is not told the language. The contestants take turns,
and each figure is the best of the rounds, since other work on a machine only ever slows it.
"""

import random
import re
import resource
import string
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from benchmarks.corpora import SAMPLES, Record, documents, read_lines, words_in
from benchmarks.peers import PEERS, joined
from benchmarks.processes import KEYBEAM, in_fresh_process, use_one_core
from benchmarks.reporting import Rows, new_parser, print_table

# Of each kind, the second corpus was never profiled or tuned on.
KINDS = {
    "abstracts": ("inspec", "www"),
    "news": ("duc2001", "kpcrowd"),
    "papers": ("nus", "semeval2010"),
    "Swedish": ("sv-government", "sv-essays"),
}
UNTRAINED_PRESETS = ("thesis-frequency", "thesis-tfidf", "thesis-textrank")
SLOW_PEER_WORDS = 100_000  # YAKE reads only this much of a corpus

_RACED = dict(PEERS)

Work = Callable[[list[Record]], object]


def _rate(prepare: Callable[[], Work], records: list[Record]) -> float:
    work = prepare()
    work(read_lines(SAMPLES))
    started = time.perf_counter()
    work(records)
    return words_in(records) / (time.perf_counter() - started)


def race(runs: dict[str, tuple[Callable[[], Work], list[Record]]], rounds: int) -> dict[str, float]:
    """Each contestant's words a second."""
    rates = [
        {name: in_fresh_process(_rate, *run) for name, run in runs.items()} for _ in range(rounds)
    ]
    return {name: max(each[name] for each in rates) for name in runs}


def annotate(config: str = "default") -> Work:
    from keybeam.engine import Extractor

    extractor = Extractor.load(config)
    return lambda records: list(extractor.annotate(records))


def extract() -> Work:
    from keybeam.engine import Extractor

    extractor = Extractor.load()
    return lambda records: [extractor.extract(each["text"], each["title"]) for each in records]


def peer(name: str, lang: str = "en") -> Work:
    find = PEERS[name](lang)
    return lambda records: [find(joined(record)) for record in records]


def in_beam(step: str) -> Work:
    import apache_beam as beam
    from apache_beam.runners.portability.fn_api_runner import FnApiRunner

    from keybeam import transforms

    def work(records: list[Record]) -> None:
        _held[:] = records
        with beam.Pipeline(FnApiRunner()) as pipeline:
            source = pipeline | beam.Impulse() | beam.FlatMap(_release)
            if step == "yake-rust":
                _ = source | beam.Map(_with_yake)
            elif step == "ExtractKeywords":
                _ = source | transforms.ExtractKeywords()
            else:
                parsed = source | transforms.Parse() | transforms.Lemmatize()
                described = parsed | transforms.SelectCandidates() | transforms.Featurize()
                _ = described | transforms.Classify() | transforms.PostProcess()

    return work


_held: list[Record] = []
_yake = cache(PEERS["yake-rust"])


def _release(impulse: bytes) -> list[Record]:
    return _held


def _with_yake(record: Record) -> Record:
    return {**record, "extracted_keywords": _yake("en")(joined(record))}


def thousands(rate: float) -> str:
    return f"{rate / 1000:,.0f}"


def by_kind(corpora: Path, rounds: int) -> None:
    def rows() -> Rows:
        for kind, names in KINDS.items():
            for name in names:
                records, lang = documents(corpora, name), "sv" if kind == "Swedish" else "en"
                runs = {"keybeam": (annotate, records)}
                for each in _RACED:
                    share = SLOW_PEER_WORDS / words_in(records) if each == "YAKE" else 1
                    runs[each] = (partial(peer, each, lang), records[: int(share * len(records))])
                ours, *theirs = race(runs, rounds).values()
                held_out = " (held out)" * (name == names[1])
                yield [
                    kind,
                    name + held_out,
                    *map(thousands, (ours, *theirs)),
                    f"{ours / max(theirs):.2f}",
                ]

    header = ["kind", "corpus", "keybeam", *_RACED, "times the fastest peer"]
    print_table("Extractor.annotate, thousand words a second", header, rows())


def by_interface(corpora: Path, rounds: int) -> None:
    records = documents(corpora, "inspec")
    alone, inside_beam = partial(peer, "yake-rust"), partial(in_beam, "yake-rust")
    pairs = {
        "`Extractor.extract`, one abstract a call": (extract, alone),
        "`ExtractKeywords`; yake-rust in a `beam.Map`": (
            partial(in_beam, "ExtractKeywords"),
            inside_beam,
        ),
        "the six transforms; yake-rust in a `beam.Map`": (partial(in_beam, "chain"), inside_beam),
        **{f"`{preset}`": (partial(annotate, preset), alone) for preset in UNTRAINED_PRESETS},
    }

    def rows() -> Rows:
        for name, (ours, theirs) in pairs.items():
            rates = race({"ours": (ours, records), "theirs": (theirs, records)}, rounds)
            yield [name, *map(thousands, rates.values()), f"{rates['ours'] / rates['theirs']:.2f}"]

    print_table(
        "Inspec, thousand words a second", ["through", "keybeam", "yake-rust", "ratio"], rows()
    )


def start_up(corpora: Path, rounds: int) -> None:
    paragraph = documents(corpora, "inspec")[0]["text"].encode()
    commands = {
        "`keybeam extract` on a paragraph": [KEYBEAM, "extract"],
        '`python -c "import apache_beam"`': [sys.executable, "-c", "import apache_beam"],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(3 * rounds):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, input=paragraph, capture_output=True, check=True)
            seconds[name].append(time.perf_counter() - started)
    rows = ([name, f"{min(each):.2f}"] for name, each in seconds.items())
    print_table("From process start", ["command", "seconds"], rows)


def large_documents(corpora: Path, rounds: int) -> None:
    papers = documents(corpora, "semeval2010")
    text = "\n\n".join(paper["text"] for paper in papers)
    inputs = {
        "ordinary papers": papers,
        "one 5 MB document": [{"title": "", "text": text[:5_000_000]}],
        "one 10 MB document": [{"title": "", "text": text[:10_000_000]}],
        "the same, with no punctuation": [
            {"title": "", "text": re.sub(r"\W+", " ", text[:10_000_000])}
        ],
    }
    rates = race({name: (annotate, records) for name, records in inputs.items()}, rounds)
    rows = (
        [name, thousands(rate), f"{rate / rates['ordinary papers']:.2f}"]
        for name, rate in rates.items()
    )
    print_table("Large documents", ["input", "thousand words a second", "ratio"], rows)


def _peaks_over_new_words(millions: tuple[int, ...]) -> list[int]:
    from keybeam.engine import Extractor

    extractor, letters = Extractor.load(lang="en"), random.Random(0)

    def record() -> Record:
        drawn = "".join(letters.choices(string.ascii_lowercase, k=1000))
        return {"text": " ".join(f"{drawn[at : at + 10]} of the" for at in range(0, 1000, 10))}

    peaks, done = [], 0
    for total in millions:
        deque(extractor.annotate(record() for _ in range((total - done) * 10_000)), maxlen=0)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
        done = total
    return peaks


def new_words(corpora: Path, rounds: int) -> None:
    millions = (1, 2, 5, 10)
    peaks = in_fresh_process(_peaks_over_new_words, millions)
    print_table("Memory", ["million distinct words", *map(str, millions)], [["peak MB", *peaks]])


SECTIONS = {
    each.__name__: each for each in (new_words, by_kind, by_interface, start_up, large_documents)
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", action="append", choices=SECTIONS)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--peer", action="append", choices=PEERS, help="for by_kind; repeats")
    arguments = parser.parse_args()
    for name in set(PEERS) - set(arguments.peer or PEERS):
        del _RACED[name]
    use_one_core()
    for name in arguments.only or SECTIONS:
        SECTIONS[name](arguments.corpora, arguments.rounds)


if __name__ == "__main__":
    main()

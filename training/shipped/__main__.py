"""Rebuild the files in engine/models from a folder that holds corpora/ and treebanks/."""

import argparse
from collections.abc import Callable
from pathlib import Path

from keybeam.engine.arrays import Arrays
from keybeam.engine.config import Config
from keybeam.engine.knowledge import Knowledge
from keybeam.engine.languages import LANGUAGES
from keybeam.engine.model import Model, Part, shipped_path
from keybeam.engine.parse.detection import UNDETERMINED
from keybeam.engine.stages import stages_by_language
from keybeam.engine.threads import one_thread
from keybeam.training.shipped.detector import build_detector
from keybeam.training.shipped.lexicon import build_lexicon
from keybeam.training.shipped.network import train_network
from keybeam.training.shipped.tagger import train_tagger, training_sentences

SEED = 0


def _tagger(lang: str, data: Path) -> Arrays:
    sentences = training_sentences(lang, data / "treebanks")
    return train_tagger(sentences, Knowledge(LANGUAGES[lang]), SEED)


def _network(lang: str, data: Path) -> Arrays:
    return train_network(lang, stages_by_language(Config()), data / "corpora", SEED)


# In order: each is built on the files that those before it wrote.
BUILDERS: dict[str, Callable[[str, Path], Arrays]] = {
    "detector": lambda lang, data: build_detector(),
    "lexicon": lambda lang, data: build_lexicon(LANGUAGES[lang]),
    "tagger": _tagger,
    "network": _network,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m keybeam.training.shipped", description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", action="append", choices=BUILDERS, help="repeats")
    parser.add_argument("--lang", action="append", choices=LANGUAGES, help="repeats")
    arguments = parser.parse_args()
    for name in [name for name in BUILDERS if name in (arguments.only or BUILDERS)]:
        for lang in [UNDETERMINED] if name == "detector" else arguments.lang or LANGUAGES:
            with one_thread:
                arrays = BUILDERS[name](lang, arguments.data)
            Model({}, {lang: {name: Part(arrays)}}).write(shipped_path(lang, name))
            print(f"wrote {shipped_path(lang, name)}", flush=True)


if __name__ == "__main__":
    main()

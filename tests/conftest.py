"""Fixtures for every test folder."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from keybeam.engine import Extractor
from keybeam.engine.model import Model, Part, shipped
from keybeam.pipeline.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def extractor():
    return Extractor.load()


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    """The path of a model whose English weights, and so its scores, are not the shipped ones."""
    arrays = {
        name: array * 0 if name.endswith("bias") else array
        for name, array in shipped("en", "network").arrays.items()
    }
    path = tmp_path_factory.mktemp("model") / "own.npz"
    Model({}, {"en": {"network": Part(arrays)}}).write(path)
    return path


@pytest.fixture
def documents():
    """The bundled English and Swedish samples."""
    lines = (Path(__file__).parents[1] / "examples/documents.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


@pytest.fixture
def keybeam(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, from the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def shared():
    """The public corpora, treebanks and cases, which are kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared")
    return folder

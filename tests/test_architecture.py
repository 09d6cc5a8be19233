import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "engine": ("keybeam.training", "keybeam.transforms", "keybeam.pipeline", "apache_beam"),
    "training": ("keybeam.transforms", "keybeam.pipeline", "apache_beam"),
    "transforms": ("keybeam.training", "keybeam.pipeline"),
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_point_one_way(folder):
    imports = [(path, name) for path in (ROOT / folder).rglob("*.py") for name in imports_of(path)]
    assert imports
    assert [each for each in imports if each[1].startswith(FORBIDDEN[folder])] == []

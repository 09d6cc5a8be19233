from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The public corpora, treebanks and cases, which are kept beside the checkout."""
    folder = Path(__file__).parents[3] / "shared"
    if not folder.is_dir():
        pytest.skip("no ../shared")
    return folder

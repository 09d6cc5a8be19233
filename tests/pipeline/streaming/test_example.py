import re
import subprocess
import sys

from keybeam.engine import Extractor
from tests.pipeline.streaming.support import SAMPLES, SAMPLES_PATH


def test_the_example_prints_a_facet_and_a_boosted_query(pubsub, opensearch, tmp_path):
    # It starts servers of its own. The fixtures only skip it where they are not installed.
    script = SAMPLES_PATH.with_name("stream_to_search.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    facet, hits = (
        re.findall(r"^ +[\d.]+  (.*)", part, re.M) for part in done.stdout.split("\n\n")[1:]
    )
    annotated = Extractor.load().annotate(SAMPLES)
    assert len(facet) == 8
    assert set(facet) <= {each["lemma"] for one in annotated for each in one["extracted_keywords"]}
    assert hits == ["Heat pumps in cold climates", "Offshore wind waits for the grid"]
    assert list(tmp_path.iterdir()) == []

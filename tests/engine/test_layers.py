from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from keybeam.engine.classify.word_table import WordTable
from keybeam.engine.layers import WEIGHT_STEP, add_rows, load_weights
from tests.labelled import stages_of


@pytest.mark.parametrize(("kind", "step"), [(np.float32, 1.0), (np.int16, 0.25)])
@pytest.mark.parametrize(("width", "slots"), [(16, 0), (48, 5), (64, 7)])
def test_rows_are_added_as_numpy_adds_them(kind, step, width, slots):
    random = np.random.default_rng(0)
    table = random.integers(-30_000, 30_000, (50, width)).astype(kind)
    rows = random.integers(50, size=(9, slots), dtype=np.int32)
    values = random.integers(9, size=(9, width)).astype(np.float32)
    expected = values + step * table[rows].sum(axis=1)
    np.testing.assert_array_equal(add_rows(values, table, rows, step), expected)


def test_a_layer_that_would_overrun_its_table_is_refused():
    values, rows = np.zeros((1, 20), np.float32), np.zeros((1, 1), np.int32)
    with pytest.raises(ValueError, match="multiple of LANES"):
        add_rows(values, values.copy(), rows, 1.0)


def test_the_word_table_holds_each_word_s_sums_whoever_fills_it():
    knowledge = stages_of().knowledge
    lexicon, weights = knowledge.lexicon, load_weights(knowledge.part("network").arrays)["words"]
    table, places = WordTable(weights, lexicon), np.array([4, 0, 2], np.int32)
    asked = np.random.default_rng(0).integers(5_000, size=(16, 300, 3), dtype=np.int32)
    with ThreadPoolExecutor(4) as threads:
        rows = list(threads.map(lambda words: table.rows_for(words, places), asked))
    vectors = lexicon.vectors_of(asked.ravel()).reshape(-1, 3, weights.shape[1])
    expected = np.einsum("wpv,pvu->wpu", vectors, weights[places])
    found = table.rows[np.concatenate(rows)] * WEIGHT_STEP
    np.testing.assert_allclose(found, expected, atol=WEIGHT_STEP / 2)

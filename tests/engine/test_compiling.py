import os
import subprocess
import sys

KERNELS = """
import numpy as np

from keybeam.engine.compiling import kernel

@kernel
def doubled(numbers):
    return 2 * numbers

@kernel
def quadrupled(numbers):
    return doubled(doubled(numbers))

def show(*kernels):
    print("gives", [each(np.arange(3)).tolist() for each in kernels])
"""


def test_kernels_that_call_each_other_are_compiled_once_for_all_processes(tmp_path):
    (tmp_path / "mine.py").write_text(KERNELS)

    def run(kernels):
        command = [sys.executable, "-c", f"from mine import *; show({kernels})"]
        environment = {**os.environ, "NUMBA_DEBUG_CACHE": "1"}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    for kernels, results, compiled in [
        ("doubled", [[0, 2, 4]], 1),
        ("doubled, quadrupled", [[0, 2, 4], [0, 4, 8]], 1),
        ("quadrupled", [[0, 4, 8]], 0),
        ("quadrupled, doubled", [[0, 4, 8], [0, 2, 4]], 0),
    ]:
        printed = run(kernels)
        assert f"gives {results}" in printed
        assert printed.count("data saved") == compiled

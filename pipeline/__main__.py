"""Starts the command line, quickly."""

import gc
import sys


def start() -> int:
    # Imports make many objects and no garbage. Looking for some among them, again and again and
    # once more at exit, would take a fifth of a short command's time.
    gc.disable()
    from keybeam.pipeline.cli import main

    gc.freeze()
    gc.set_threshold(50_000)  # a batch's records then come and go between two searches
    gc.enable()
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(start())

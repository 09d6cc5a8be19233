"""Errors that a user can act on."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class KeybeamError(Exception):
    """A problem with the input or the set-up. The message is one line: the cause, then the fix."""


class BadRecord(KeybeamError):
    """One record cannot be annotated. The others are not affected."""


def unknown(kind: str, name: str, known: Iterable[str]) -> KeybeamError:
    """The error for a misspelt name, with the nearest real one."""
    names = sorted(known)
    nearest = difflib.get_close_matches(name, names, n=1)
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from: {', '.join(names)}"
    return KeybeamError(f"unknown {kind} {name!r}; {advice}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that needs one of keybeam's extras, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise KeybeamError(
            f"this needs the {extra} extra ({error}); "
            f'in the keybeam checkout, run: pip install ".[{extra}]"'
        ) from error

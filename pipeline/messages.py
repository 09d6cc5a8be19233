"""What reaches standard error: text that is safe to show, and no library's log."""

import logging
import os
import re
import sys

_CREDENTIALS = re.compile(r"(?<=://)(?:[^\s/:]*:\S*|[^\s/]*)@")
# C0 and C1 controls but tab and line feed, the marks that reorder text, and lone surrogates.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def redact(text: str) -> str:
    """Drop the user name and password from every URL in the text."""
    return _CREDENTIALS.sub("", text)


def printable(text: str) -> str:
    """Put a space for each character that a terminal would act on. Offsets stay the same."""
    return _CONTROLS.sub(" ", text)


def escape_controls(json_lines: bytes) -> bytes:
    """The same JSON values, with an escape for each character that a terminal would act on."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", json_lines.decode()).encode()


def one_line(text: str) -> str:
    return " ".join(printable(redact(text)).split())


def note(message: str) -> None:
    print(f"keybeam: {one_line(message)}", file=sys.stderr)


def quiet_logs() -> None:
    """Hide libraries' logs and warnings, unless KEYBEAM_DEBUG is set."""
    if os.environ.get("KEYBEAM_DEBUG"):
        logging.basicConfig(level=logging.INFO)
    else:  # with a handler in place, Beam does not install its own
        logging.basicConfig(handlers=[logging.NullHandler()])
    logging.captureWarnings(True)


def is_interrupt(error: BaseException | None) -> bool:
    """Whether Ctrl-C is behind an error. Compiled code turns it into errors of other kinds."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return error is not None

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

from tests.pipeline.dumps import KEYBEAM, as_lines, many, write

TEXT = "Heat pumps save energy in cold climates. A heat pump needs electricity."
HOSTILE = {"id": "[red]a\x1b]0;x\x07", "text": f"\x1b[2J[bold] \x9b1m\u202e {TEXT}", "lang": "en"}


def on_terminal(*arguments):
    """What a command sends to a terminal."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    command = [KEYBEAM, *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux says that the other end is closed
            while more := os.read(ours, 65_536):
                shown += more
    os.close(ours)
    return shown.decode()


def test_json_gives_the_extractors_records(keybeam, documents, extractor):
    status, out, _ = keybeam("extract", write("a.jsonl", as_lines(documents)), "--json")
    assert status == 0
    assert [json.loads(line) for line in out.splitlines()] == list(extractor.annotate(documents))


def test_standard_input_is_read_without_the_heavy_libraries(extractor):
    heavy = {"apache_beam", "pyarrow", "nltk", "sklearn", "rich", "jinja2"}
    script = (
        "import sys; from keybeam.pipeline.cli import main; main(['extract']);"
        f"print(*{heavy} & set(sys.modules), file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=TEXT, capture_output=True, text=True
    )
    assert done.stderr.strip() == ""
    assert [line.split("\t") for line in done.stdout.splitlines()] == [
        ["-", f"{each.score:.3f}", each.text, each.lemma] for each in extractor.extract(TEXT)
    ]


def test_highlight_marks_every_occurrence_and_passes_no_control_code_on(keybeam):
    write("a.jsonl", as_lines([HOSTILE]))
    write("only.toml", '[controls]\nvocabulary = ["heat pump"]')
    out = keybeam("extract", "a.jsonl", "--highlight", "--config", "only.toml").out
    assert re.findall(r"\[\[(.*?)]]", out) == ["Heat pumps", "heat pump"]
    assert out.replace("\n", "").isprintable()


def test_a_terminal_gets_a_table_in_which_text_stays_text(keybeam, extractor):
    shown = on_terminal("extract", write("a.jsonl", as_lines([HOSTILE])))
    plain = re.sub(r"\x1b\[[\d;]*m|\r\n", " ", shown)
    assert plain.isprintable()
    assert "[red]a ]0;x (en)" in plain
    assert re.search(r"keyword +lemma +score +count", plain)
    assert extractor.extract(HOSTILE["text"], lang="en")[0].lemma in plain


def test_run_shows_progress_on_a_terminal(keybeam, documents):
    shown = on_terminal("run", "-i", write("a.jsonl", as_lines(documents)), "-o", "out")
    assert "100%" in shown
    assert f"read {len(documents)}, wrote {len(documents)}" in shown


def test_a_closed_pipe_is_quiet(keybeam, documents):
    command = [KEYBEAM, "extract", "--json", write("a.jsonl", as_lines(many(documents, 600)))]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_bad_record_is_named_and_the_rest_go_on(keybeam):
    status, out, err = keybeam("extract", "--json", write("a.jsonl", '{"text": "a"}\n{oops}\n'))
    assert (status, out.count("\n")) == (1, 1)
    assert err.startswith("keybeam: a.jsonl:2: not valid JSON")

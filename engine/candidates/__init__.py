"""Stage 3: select the spans that may be keywords, and group them by lemma."""

SELECTORS = {
    "runs": "keybeam.engine.candidates.runs:Runs",
}

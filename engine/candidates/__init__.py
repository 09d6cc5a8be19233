"""Stage 3: select the spans that may be keywords, and group them by lemma."""

SELECTORS = {
    "runs": "keybeam.engine.candidates.runs:Runs",
    "ngrams": "keybeam.engine.candidates.ngrams:Ngrams",
    "patterns": "keybeam.engine.candidates.patterns:Patterns",
    "learned-patterns": "keybeam.engine.candidates.patterns:LearnedPatterns",
    "chunks": "keybeam.engine.candidates.chunks:Chunks",
    "adjacent": "keybeam.engine.candidates.adjacent:Adjacent",
}

"""Stage 5: score the candidates."""

CLASSIFIERS = {
    "network": "keybeam.engine.classify.network:Network",
}

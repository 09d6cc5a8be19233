"""Stage 5: score the candidates."""

CLASSIFIERS = {
    "network": "keybeam.engine.classify.network:Network",
    "frequency": "keybeam.engine.classify.frequency:Frequency",
    "tfidf": "keybeam.engine.classify.tfidf:Tfidf",
    "textrank": "keybeam.engine.classify.textrank:TextRank",
    "expandrank": "keybeam.engine.classify.expandrank:ExpandRank",
    "nbc": "keybeam.engine.classify.bayes:NaiveBayes",
    "kbann": "keybeam.engine.classify.kbann:Kbann",
    "svm": "keybeam.engine.classify.svm:Svm",
    "ensemble": "keybeam.engine.classify.ensemble:Ensemble",
}

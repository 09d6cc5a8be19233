import numpy as np

from tests.labelled import corpus_of, phrases, records, stages_of


def test_a_sample_is_the_same_as_its_documents_parsed_alone():
    given = [{**record, "title": f"Title {record['id']}"} for record in records(8)]
    taken, alone = corpus_of(given).take(np.array([1, 2, 6])), corpus_of([*given[1:3], given[6]])
    assert taken.examples == alone.examples
    np.testing.assert_equal(vars(taken.documents), vars(alone.documents))
    np.testing.assert_equal(taken.keyword_spans(), alone.keyword_spans())


def test_keywords_are_found_across_inflection_and_punctuation():
    text = "Real-time systems, real time system and input/output. Real\n\ntime systems."
    record = {"text": text, "lang": "en", "keywords": ["real time systems", "input output"]}
    corpus = corpus_of([record])
    spans, keyword = corpus.keyword_spans()
    found = list(map(corpus.documents.text, *spans))
    assert found == ["Real-time systems", "real time system", "input/output"]
    assert keyword.tolist() == [1, 1, 0]


def test_candidates_are_labelled_with_their_own_documents_keywords():
    corpus, stages = corpus_of(records(10)), stages_of(selector="ngrams")
    documents = stages.select_candidates(corpus.documents)
    is_keyword = corpus.keyword_of_candidates(documents, stages.knowledge) >= 0
    expected = [keyword for example in corpus.examples for keyword in example.keywords]
    assert np.array(phrases(documents))[is_keyword].tolist() == expected

"""Other extractors, each as a function from a text to its ten best phrases."""

from collections.abc import Callable

Extract = Callable[[str], list[str]]

TOP = 10
WORDS = {"en": 3, "sv": 1}  # YAKE's longest phrase; Swedish keywords are mostly one word


def stop_words(lang: str) -> set[str]:
    import yake_rust

    return set(yake_rust.Yake(language=lang).stopwords)


def rake_nltk(lang: str) -> Extract:
    from nltk.tokenize.punkt import PunktSentenceTokenizer
    from rake_nltk import Rake

    # With its own stop list and an untrained tokenizer, it downloads nothing.
    rake = Rake(stopwords=stop_words(lang), sentence_tokenizer=PunktSentenceTokenizer().tokenize)

    def extract(text: str) -> list[str]:
        rake.extract_keywords_from_text(text)
        return list(rake.get_ranked_phrases()[:TOP])

    return extract


def rakun2(lang: str) -> Extract:
    from rakun2 import RakunKeyphraseDetector

    settings = {"num_keywords": TOP, "stopwords": stop_words(lang)}
    detector = RakunKeyphraseDetector(settings, verbose=False)
    return lambda text: [each for each, _ in detector.find_keywords(text, input_type="string")]


def yake_rust(lang: str) -> Extract:
    from yake_rust import Yake

    extractor = Yake(language=lang, ngrams=WORDS[lang])
    return lambda text: [phrase for phrase, _ in extractor.get_n_best(text, n=TOP)]


def yake(lang: str) -> Extract:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=lang, n=WORDS[lang], top=TOP)
    return lambda text: [phrase for phrase, _ in extractor.extract_keywords(text)]


PEERS: dict[str, Callable[[str], Extract]] = {
    "rake-nltk": rake_nltk,
    "RaKUn2": rakun2,
    "yake-rust": yake_rust,
    "YAKE": yake,
}


def joined(record: dict[str, str]) -> str:
    return f"{record['title']}. {record['text']}" if record["title"] else record["text"]

import pytest


def language_of(extractor, **record):
    return next(extractor.annotate([record]))["extracted_lang"]


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Volcanoes", "en"),
        ("Tiramisu recipe", "en"),
        ("Kubernetes ingress timeout", "en"),
        ("The Malmö office opens in Västra Hamnen next year.", "en"),
        ("Sjukhusparkering", "sv"),
        ("Ansök om bygglov", "sv"),
        ("Vi använder machine learning och open source i vår sökmotor.", "sv"),
        ("Regeringen vil bygge flere boliger i hovedstaden, fordi priserne er steget.", "und"),
        ("Kommunen skal bygge en ny skole, og elevene flytter inn neste høst.", "und"),
        ("De gemeente bouwt een nieuwe school naast het station.", "und"),
        ("La mairie construit une nouvelle école près de la gare.", "und"),
        ("El ayuntamiento construye una nueva escuela.", "und"),
        ("Kaupunki rakentaa uuden koulun aseman viereen.", "und"),
        ("Город строит новую школу на базе Linux.", "und"),
        ("市は駅の近くに新しい学校を建設しています。", "und"),
        ("12 + 30 = 42", "und"),
    ],
)
def test_detection(extractor, text, lang):
    assert language_of(extractor, text=text) == lang


@pytest.mark.parametrize(
    ("declared", "lang"),
    [
        ("sv-SE", "sv"),
        ("Swedish", "sv"),
        ("de", "de"),
        *((no, "en") for no in ("", None, "n/a", "-", "se")),
    ],
)
def test_a_record_s_own_language_comes_before_detection(extractor, declared, lang):
    assert language_of(extractor, text="The river floods every spring.", lang=declared) == lang


def test_a_long_document_is_not_judged_by_its_opening(extractor):
    summary = "This report describes how the rivers of the north have changed. " * 4
    body = "Rapporten beskriver hur älvarna i norr har förändrats under hundra år. " * 80
    assert language_of(extractor, text=summary + body) == "sv"

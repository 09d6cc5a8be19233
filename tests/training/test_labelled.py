import pytest

from keybeam.engine.batch import batches
from keybeam.engine.config import load_config
from keybeam.training.labelled import read_labelled

TEXT = "Heat pumps warm old houses in Washington, D.C."


def read(*given, **fields):
    filled = [{"text": TEXT, "lang": "en", **record} for record in given]
    return read_labelled(batches(filled), load_config({"fields": fields}))


@pytest.mark.parametrize(
    "keywords",
    [
        ["heat pump", "old houses", "", None],
        "heat pump;old houses",
        " heat\npump ; old houses; ",
        "heat pump, old houses",
        "heat pump|old houses",
        "heat pump\r\nold houses\r\n",
        '["heat pump", "old houses"]',
        "['heat pump', 'old houses']",
    ],
)
def test_keywords_as_people_write_them(keywords):
    (example,) = read({"Keywords": keywords}).languages["en"].examples
    assert example.keywords == ["heat pump", "old houses"]
    assert example.gold == {"heat pump", "old hous"}


@pytest.mark.parametrize(
    "keywords", ["Washington, D.C.", "Washington, D.C.;", ["Washington, D.C."]]
)
def test_a_comma_inside_a_keyword_stays(keywords):
    assert read({"keywords": keywords}).languages["en"].examples[0].keywords == ["Washington, D.C."]


def test_a_dotted_path_reaches_into_a_list_of_objects():
    record = {"tags": [{"name": "heat pump"}, {"name": "house"}]}
    assert read(record, keywords="tags.name").languages["en"].examples[0].gold == {
        *("heat pump", "hous")
    }
    assert "--keywords-field" in read(record, keywords="tags").rejected[0].reason


def test_every_record_is_accounted_for():
    reading = read(
        {"keywords": ["house", "geothermal energy"]},
        {"keywords": ["geothermal energy"]},
        {},
        {"text": " "},
        {"lang": "de"},
        {"text": {"not": "text"}},
    )
    assert [example.gold for example in reading.languages["en"].examples] == [{"hous"}]
    assert len(reading.languages["en"].unlabelled) == 2
    assert len(reading.rejected) == 1
    assert list(reading.unusable.values()) == [1, 1, 1, 1]

import json
import pickle
from dataclasses import replace

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.direct.direct_runner import BundleBasedDirectRunner
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.portability.portable_runner import PortableRunner
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.testing.util import assert_that, equal_to
from apache_beam.transforms import window
from hypothesis import given, settings
from hypothesis import strategies as st

from keybeam.engine import Extractor, KeybeamError
from keybeam.engine.model import Model
from keybeam.transforms import (
    Classify,
    ExtractKeywords,
    Featurize,
    Lemmatize,
    Parse,
    PostProcess,
    SelectCandidates,
    recipe,
)
from keybeam.transforms.stages import StageFn

LATER = (Lemmatize, SelectCandidates, Featurize, Classify, PostProcess)
WORDS = "the heat pumps save energy in cold climates och värmepumpen sparar mycket el . , \n"
texts = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=4), max_size=30).map(" ".join)
records = st.fixed_dictionaries(
    {}, optional={"title": texts, "text": texts | st.none(), "lang": st.sampled_from(["sv", "de"])}
)


def chained(collection, shuffle=False, **settings):
    collection |= Parse(**settings)
    for stage in LATER:
        if shuffle:
            collection |= f"Before{stage.__name__}" >> beam.Reshuffle()
        collection |= stage()
    return collection


def local():
    return beam.Pipeline(FnApiRunner())


@settings(max_examples=4)
@given(st.lists(records, min_size=10, max_size=40))
def test_six_stages_equal_extract_keywords_equal_the_extractor(extractor, given_records):
    rejects = []
    annotated = list(extractor.annotate(given_records, rejects.append))
    rejected = [{"reason": each.reason, "content": each.content} for each in rejects]
    with local() as pipeline:
        source = pipeline | beam.Create(given_records)
        for n, result in enumerate([chained(source), source | ExtractKeywords()]):
            assert_that(result.annotated, equal_to(annotated), label=f"annotated{n}")
            assert_that(result.rejected, equal_to(rejected), label=f"rejected{n}")


def test_settings_given_to_parse_reach_every_stage_across_shuffles(documents, own_model):
    expected = list(Extractor.load(model=own_model, top=3).annotate(documents))
    assert expected != list(Extractor.load(top=3).annotate(documents))
    with local() as pipeline:
        result = chained(pipeline | beam.Create(documents), True, model=own_model, top=3)
        assert_that(result.annotated, equal_to(expected))


def test_a_step_of_your_own_can_join_the_chain_or_replace_a_stage(documents, extractor):
    def label(batch):
        return replace(batch, records=[{**record, "seen": True} for record in batch.records])

    with local() as pipeline:
        result = (
            pipeline
            | beam.Create(documents)
            | Parse()
            | beam.Map(label)
            | Lemmatize()
            | SelectCandidates()
            | beam.Map(lambda batch: Extractor.load().featurize(batch))
            | Classify()
            | PostProcess()
        )
        expected = [{**record, "seen": True} for record in extractor.annotate(documents)]
        assert_that(result.annotated, equal_to(expected))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda given: given | Parse(top=3) | Lemmatize(top=4), "differ in config or model"),
        (
            lambda given: (
                (given | "A" >> Parse(top=3), given | "B" >> Parse()) | beam.Flatten() | Lemmatize()
            ),
            "differ in config or model",
        ),
        (lambda given: given | Parse() | Classify(), "Classify cannot follow Parse"),
        (lambda given: given | Lemmatize(), "no Parse comes before Lemmatize"),
        (lambda given: ExtractKeywords(topp=3), "did you mean 'top'"),
        (lambda given: ExtractKeywords(model="missing.npz"), "cannot read the model"),
    ],
)
def test_mistakes_are_refused_as_the_pipeline_is_built(build, message):
    with pytest.raises(KeybeamError, match=message):
        build(local() | beam.Create([{"text": "a"}]))


def placed(element, at=beam.DoFn.TimestampParam, span=beam.DoFn.WindowParam):
    return element.get("content", element)["id"], float(at), float(span.start)


def test_records_and_rejects_keep_their_timestamps_and_windows():
    timed = [
        window.TimestampedValue({"id": n, "text": {} if n == 7 else "Heat pumps"}, n)
        for n in (13, 2, 7, 11)
    ]
    with local() as pipeline:
        result = (
            pipeline
            | beam.Create([None])
            | beam.FlatMap(lambda _: timed)
            | beam.WindowInto(window.SlidingWindows(10, 5))
            | ExtractKeywords()
        )
        good = [(13, 13, 5), (13, 13, 10), (2, 2, -5), (2, 2, 0), (11, 11, 5), (11, 11, 10)]
        assert_that(result.annotated | "A" >> beam.Map(placed), equal_to(good), label="good")
        assert_that(result.rejected | "R" >> beam.Map(placed), equal_to([(7, 7, 0), (7, 7, 5)]))


def test_a_stream_holds_no_record_back_past_its_window():
    def at(second):
        return window.TimestampedValue({"id": second, "text": "Heat pumps"}, second)

    stream = Stream().add_elements([at(1), at(2)]).advance_watermark_to(10).add_elements([at(12)])
    with beam.Pipeline(BundleBasedDirectRunner(), PipelineOptions(["--streaming"])) as pipeline:
        windowed = pipeline | stream.advance_watermark_to_infinity()
        windowed |= beam.WindowInto(window.FixedWindows(10))
        # A record that came out after its window had closed would be dropped here as late.
        ids = (
            (windowed | ExtractKeywords()).annotated
            | beam.Map(lambda record: ("key", record["id"]))
            | beam.GroupByKey()
            | beam.MapTuple(lambda _, ids: sorted(ids))
        )
        assert_that(ids, equal_to([[1, 2], [12]]))


def test_counters(documents):
    pipeline = local()
    odd = ["no record", {"text": "Guten Tag", "lang": "de"}]
    _ = pipeline | beam.Create([*documents, *odd]) | ExtractKeywords()
    counters = pipeline.run().metrics().query()["counters"]
    found = {each.key.metric.name: each.committed for each in counters}
    languages = {name: found.pop(f"language_{name}") for name in ("en", "sv", "de")}
    assert found == {"read": len(documents) + 2, "annotated": len(documents) + 1, "rejected": 1}
    assert sum(languages.values()) == found["annotated"]


def stage_fns(pipeline):
    """The DoFns as a remote worker gets them: from the portable graph."""
    graph = pipeline.to_runner_api()
    copy = beam.Pipeline.from_runner_api(graph, FnApiRunner(), PipelineOptions([]))
    waiting, found = [copy.transforms_stack[0]], []
    while waiting:
        step = waiting.pop()
        waiting += step.parts
        if isinstance(fn := getattr(step.transform, "fn", None), StageFn):
            found.append(fn)
    return found, graph.ByteSize()


@pytest.mark.parametrize("staged", [True, False])
def test_a_model_reaches_remote_workers_and_loads_once(
    tmp_path, monkeypatch, documents, own_model, staged
):
    model = Model.read(own_model)
    expected = list(Extractor.load(model=model).annotate(documents))
    model.write(launchers := tmp_path / "only-here.npz")
    options = PipelineOptions([f"--temp_location={tmp_path / 'shared'}"] if staged else [])
    pipeline = beam.Pipeline(PortableRunner(), options)
    _ = pipeline | beam.Impulse() | beam.Map(json.loads) | Parse(model=launchers) | Lemmatize()
    fns, size = stage_fns(pipeline)
    assert (size < 100_000) == staged

    launchers.unlink()
    monkeypatch.setattr(recipe, "_loaded", {})
    first, second = (pickle.loads(pickle.dumps(fn.recipe)).extractor() for fn in fns)
    assert first is second
    assert list(first.annotate(documents)) == expected


def test_a_model_that_changes_under_a_job_is_refused(tmp_path, monkeypatch):
    Model({"top": 2}).write(path := tmp_path / "model.npz")
    sent = recipe.Recipe.of(None, path, {}).for_workers(local())
    Model({"top": 3}).write(path)
    monkeypatch.setattr(recipe, "_loaded", {})
    with pytest.raises(KeybeamError, match="changed after the job started"):
        sent.extractor()

import json

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.direct.direct_runner import BundleBasedDirectRunner
from apache_beam.testing.util import assert_that, equal_to

from keybeam.engine import Extractor
from keybeam.engine.errors import KeybeamError
from keybeam.pipeline.jobs.job import Job
from keybeam.pipeline.jobs.runners import new_pipeline
from keybeam.pipeline.jobs.streaming import build_for_dataflow
from keybeam.pipeline.sinks.transforms import WriteToIndex, WriteToRollingFiles, WriteToTopic
from keybeam.transforms import ExtractKeywords
from tests.pipeline.streaming.support import SAMPLES, encoded, read_parts, receive


def in_order(records):
    return sorted(records, key=lambda record: record["id"])


def test_the_three_sinks_in_a_users_pipeline(pubsub, index, tmp_path):
    topic, subscription = pubsub.create()
    records = [*SAMPLES, {"id": "x" * 600, "text": ""}]
    with new_pipeline("DirectRunner", ["--no_auth"]) as pipeline:
        annotated = (pipeline | beam.Create(records) | ExtractKeywords()).annotated
        refused = annotated | WriteToIndex(index.url)
        assert_that(refused | beam.Map(lambda each: each["content"]["id"]), equal_to(["x" * 600]))
        assert_that(annotated | WriteToTopic(topic), equal_to([]), label="Topic")
        assert_that(annotated | WriteToRollingFiles(tmp_path), equal_to([]), label="Files")
    expected = in_order(Extractor.load().annotate(records))
    assert in_order(index.documents().values()) == expected[:-1]
    assert in_order(json.loads(each.data) for each in receive(subscription, 13)) == expected
    assert in_order(read_parts(tmp_path)) == expected


def test_the_dataflow_graph_is_portable_and_runs_on_beams_own_reader(pubsub):
    (topic, subscription), (output, results), (rejected, rejects) = [pubsub.create() for _ in "abc"]
    extractor = Extractor.load()
    job = Job(inputs=(subscription,), output=output, rejected=rejected, config=extractor.config)
    options = PipelineOptions(["--streaming", "--no_auth"])
    pipeline = beam.Pipeline(BundleBasedDirectRunner(), options)
    build_for_dataflow(pipeline, job)
    transforms = pipeline.to_runner_api().components.transforms.values()
    assert "beam:transform:pubsub_read:v1" in {each.spec.urn for each in transforms}

    pubsub.publish(topic, [*encoded(SAMPLES), b"{"])
    running = pipeline.run()
    try:
        annotated = [json.loads(each.data) for each in receive(results, len(SAMPLES))]
        (reject,) = receive(rejects, 1)
    finally:
        running.cancel()
    assert in_order(annotated) == in_order(extractor.annotate(SAMPLES))
    assert json.loads(reject.data)["content"] == "{"


def test_dataflow_may_not_keep_anything_on_a_workers_disk():
    source, config = "projects/example/subscriptions/news", Extractor.load().config
    job = Job(inputs=(source,), output="projects/example/topics/out", config=config)
    with pytest.raises(KeybeamError, match="a topic as --rejected"):
        build_for_dataflow(new_pipeline("DirectRunner", ["--no_auth"]), job)

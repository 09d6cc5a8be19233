"""Publish the sample documents, stream them into OpenSearch, and search by their keywords.

    .ci/install-servers
    pip install ".[gcp,opensearch]"
    python examples/stream_to_search.py

Both servers run on loopback, and are gone when the script ends.
"""

import subprocess
import sys
import sysconfig
import time
from pathlib import Path

from opensearchpy import OpenSearch as Client
from servers import NotInstalled, OpenSearch, PubSub

DOCUMENTS = Path(__file__).with_name("documents.jsonl").read_bytes().splitlines()
KEYBEAM = Path(sysconfig.get_path("scripts"), "keybeam")
INDEX = "articles"
QUERY = "heat pumps"


def stream(subscription: str, opensearch: OpenSearch, client: Client) -> None:
    """Run the job until every document is in the index."""
    arguments = ["run", "--input", subscription, "--output", f"{opensearch.url}/{INDEX}"]
    print("$ keybeam", *arguments, flush=True)
    with subprocess.Popen([KEYBEAM, *arguments]) as job:
        try:
            while client.count(index=INDEX, ignore=(404, 503)).get("count", 0) < len(DOCUMENTS):
                if job.poll() is not None:
                    sys.exit("The job ended early.")
                time.sleep(0.5)
        finally:
            job.terminate()


def print_facet(client: Client) -> None:
    facet = {"terms": {"field": "extracted_keywords.lemma", "size": 8}}
    found = client.search(index=INDEX, body={"size": 0, "aggs": {"keywords": facet}})
    print("\nKeyword facet")
    for bucket in found["aggregations"]["keywords"]["buckets"]:
        print(f"{bucket['doc_count']:6}  {bucket['key']}")


def print_boosted_query(client: Client) -> None:
    fields = ["extracted_keywords.text^3", "title^2", "text"]
    query = {"multi_match": {"query": QUERY, "fields": fields, "type": "most_fields"}}
    print(f"\nSearch for {QUERY!r}, with keywords boosted")
    for hit in client.search(index=INDEX, body={"query": query})["hits"]["hits"]:
        print(f"{hit['_score']:6.1f}  {hit['_source']['title']}")


def main() -> None:
    print("Starting the Pub/Sub emulator and OpenSearch", flush=True)
    with PubSub() as pubsub, OpenSearch() as opensearch:
        topic, subscription = pubsub.create("documents")
        pubsub.publish(topic, DOCUMENTS)
        client = Client(opensearch.url)
        stream(subscription, opensearch, client)
        print_facet(client)
        print_boosted_query(client)


if __name__ == "__main__":
    try:
        main()
    except NotInstalled as error:
        sys.exit(str(error))

"""Print the first records of a run's output folder, with their keywords.

python examples/show_keywords.py FOLDER
"""

import sys
from itertools import islice

from keybeam.engine.config import Fields
from keybeam.pipeline.messages import one_line
from keybeam.pipeline.sources.files import read_files
from keybeam.pipeline.sources.listing import list_inputs

SHOWN = 20

batches = read_files(list_inputs([sys.argv[1]]).files, Fields())
for record in islice((record for batch in batches for record in batch.records), SHOWN):
    name = record.get("title") or record.get("id", "")
    lemmas = [keyword["lemma"] for keyword in record.get("extracted_keywords", [])]
    print(one_line(f"[{record.get('extracted_lang')}] {name}"))
    print("    ", one_line(", ".join(lemmas)))

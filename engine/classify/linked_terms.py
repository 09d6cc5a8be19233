"""Terms like "freedom of speech" and "Bank of England".

The corpora hardly have them, so the network prefers their halves, which say little alone.
"""

from keybeam.engine.arrays import Bytes, Floats
from keybeam.engine.columns import Candidates
from keybeam.engine.compiling import kernel
from keybeam.engine.features.numeric.nesting import longest_parts
from keybeam.engine.languages import Role
from keybeam.engine.postprocess.redundancy import STANDS_ALONE


@kernel
def favour_linked_terms(scores: Floats, candidates: Candidates, role: Bytes) -> None:
    """A name or a repeated term trades scores with a better half that hardly occurs outside it."""
    occurrences, parts = candidates.occurrences, longest_parts(candidates, len(role))
    for term in range(len(scores)):
        first, end = candidates.first[occurrences[term]], candidates.end[occurrences[term]]
        count = occurrences[term + 1] - occurrences[term]
        is_linked = False
        for token in range(first + 1, end - 1):
            is_linked |= role[token] == Role.PREPOSITION
        if is_linked and (count > 1 or (role[first] == Role.NAME and role[end - 1] == Role.NAME)):
            for part in (parts[0, term], parts[1, term]):
                if part >= 0 and scores[part] > scores[term]:
                    uses = occurrences[part + 1] - occurrences[part]
                    if uses - count <= STANDS_ALONE * uses:
                        scores[part], scores[term] = scores[term], scores[part]

"""The control for the relation model: its candidates and its way of writing, with nothing learned."""

import random
from collections.abc import Sequence

from relextract.features import AnalysedDocument
from relextract.records.documents import Summary
from relextract.relations.candidates import DocumentCandidates


def random_pairs(documents: Sequence[AnalysedDocument], size: int = 10, seed: int = 0) -> list[Summary]:
    """The words of `size` random pairs that match a syntactic pattern, or of any pairs where none does."""
    summaries = []
    for analysed in documents:
        document, pairs = analysed.document, DocumentCandidates(analysed, pronouns=False).pairs
        pool = [pair for pair in pairs if analysed.pattern(*pair)] or pairs
        # Seeded by the document, so that its summary does not depend on the others.
        generator = random.Random(f"{seed} {document.meeting.id} {[u.id for u in document.utterances]}")
        chosen = generator.sample(pool, min(size, len(pool)))
        text = analysed.render_pairs(chosen) if chosen else analysed.render(analysed.words)
        summaries.append(Summary(document, text))
    return summaries

"""Is one long utterance linear? Prints candidate pairs and CPU time at 5,000 words over those at 500.

Linear growth gives ratios near 10, and quadratic growth near 100. Run: python benchmarks/long_utterances.py
"""

import re
import time
import warnings
from itertools import cycle, islice

from relextract import RelationModel, load_corpus, true_documents
from relextract.corpora import Meeting, Utterance
from relextract.features import analyse
from relextract.records.documents import DecisionDocument
from relextract.resources.cache import without_cache


def measure(model: RelationModel, text: str) -> tuple[int, float]:
    """The pairs of one utterance, and the CPU time to parse it and infer its relations."""
    utterances = (Utterance("u1", None, None, None, text),)
    documents = [DecisionDocument(Meeting("long", utterances), utterances)]
    with without_cache():
        start = time.process_time()
        model.posteriors(documents)
        return len(analyse(documents)[0].pairs), time.process_time() - start


def main() -> None:
    warnings.simplefilter("ignore")
    meetings = load_corpus().meetings
    model = RelationModel(10, restarts=1).fit(true_documents(meetings))
    words = re.findall(r"[\w']+", " ".join(u.text for meeting in meetings for u in meeting.utterances))
    measure(model, "This loads the parser.")
    for name, separator in (("No punctuation", " "), ("Joined by hyphens", "-")):
        small, large = (measure(model, separator.join(islice(cycle(words), n))) for n in (500, 5000))
        print(f"{name}: pairs {large[0] / small[0]:.1f}, CPU time {large[1] / small[1]:.1f}")


if __name__ == "__main__":
    main()

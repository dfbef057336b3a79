"""A summarizer without models. It is a module of its own so that worker processes can import it."""

import os
import re
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from relextract.records.decisions import Decision, MeetingDecisions
from relextract.records.documents import Relation
from relextract.resources.cache import DerivedStore
from relextract.resources.errors import ResourceError, notice
from relextract.resources.progress import progress

CUE = re.compile(r"\b(?:we will|we'll|let's) (\w+) (.*\w)", re.IGNORECASE)


@dataclass
class KeywordSummarizer:
    """Takes each "we will" for a decision. It records its calls in `journal`, and obeys stage directions."""

    journal: Path | None = None
    fingerprint: str = "keywords"

    def __call__(self, meeting):
        if self.journal:
            with self.journal.open("a", encoding="utf-8") as file:
                file.write(f"{meeting.id} {os.getpid()}\n")
        self.obey(meeting.utterances[0].text)
        DerivedStore("parses").put({meeting.id: meeting.utterances[0].text.encode()})
        decisions = []
        for position, utterance in enumerate(progress(meeting.utterances, "Searching")):
            if cue := CUE.search(utterance.text):
                relation = Relation(cue[1], cue[2], 0, 0.8, False, utterance.id, cue.span(1), cue.span(2))
                evidence = meeting.utterances[max(0, position - 1) : position + 1]
                confidence = (0.912345, 0.55, 0.7)[len(decisions) % 3]
                text = f"{cue[1].capitalize()} {cue[2]}."
                decisions.append(Decision(text, confidence, utterance, evidence, (relation,)))
        return MeetingDecisions(meeting, tuple(decisions))

    def obey(self, direction):
        if "CRASH" in direction:
            raise ZeroDivisionError("division by zero")
        if "MISSING" in direction:
            raise ResourceError("the model is missing")
        if "NOTICE" in direction:
            notice("this meeting is odd")
        if "DIE" in direction:
            os._exit(9)
        while "HANG" in direction and not self.journal.with_name("go on").exists():
            time.sleep(0.05)

    def calls(self):
        """The meeting id and process id of every call so far."""
        lines = self.journal.read_text(encoding="utf-8").splitlines() if self.journal.exists() else []
        return [(line.rpartition(" ")[0], int(line.rpartition(" ")[2])) for line in lines]


def pipeline(journal):
    """Stands in for the module `relextract.pipeline`."""
    module = type(sys)("relextract.pipeline")
    module.Summarizer = lambda **options: KeywordSummarizer(journal, repr(options))
    return module

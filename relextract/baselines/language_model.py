"""A language model as a system: one sentence for each document, scored as it was written."""

import re

from relextract.baselines.experiment import Experiment, System
from relextract.corpora.speech import clean_speech
from relextract.llm.answers import summarize_passage
from relextract.llm.passages import to_passages
from relextract.llm.server import LanguageModel
from relextract.records.documents import DecisionDocument, Summary
from relextract.resources.progress import progress


def llm_system(model: LanguageModel) -> System:
    """Its name holds the model's. A document too long for one passage gets a sentence for each."""

    def summary(document: DecisionDocument, focus: str) -> Summary:
        texts = [clean_speech(utterance.text).text for utterance in document.utterances]
        passages = to_passages(texts, [u.speaker for u in document.utterances], range(len(texts)))
        return Summary(document, " ".join(summarize_passage(model, passage, focus) for passage in passages))

    def summarize(experiment: Experiment) -> list[Summary]:
        return [summary(d, experiment.focus) for d in progress(experiment.scored, "Asking the model")]

    return System("llm-" + re.sub(r"[^\w.]+", "-", model.name).strip("-."), summarize)

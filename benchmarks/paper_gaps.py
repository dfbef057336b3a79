"""Why our figures differ from Wang and Cardie's (docs/baselines.md): each line changes one choice.

Usage: python benchmarks/paper_gaps.py [AMI_ZIP]
"""

import random
import sys
from collections import Counter
from dataclasses import replace
from itertools import islice

from relextract.baselines import Experiment, classifiers, extracts
from relextract.baselines.supervised import cross_validate, token_examples
from relextract.corpora import load_corpus
from relextract.corpora.speech import clean_speech
from relextract.detection.clusters import build_documents
from relextract.evaluation import Rouge, Score, content_stems, score_summaries
from relextract.metrics.matching import group_by_meeting
from relextract.records.documents import DecisionDocument, whole
from relextract.resources.tables import Table, percent
from relextract.text.stems import content_words, stem


def true_cluster_variants(corpus):
    documents = build_documents(corpus, "true")
    backwards = [replace(d, utterances=d.utterances[::-1]) for d in documents]
    yield "longest", extracts.longest(documents)
    yield "longest, fillers removed", map(without_fillers, extracts.longest(documents))
    yield "prototype", extracts.prototype(documents)
    yield "prototype, ties to the last utterance", extracts.prototype(backwards)
    yield "upper-bound", extracts.upper_bound(documents, "decisions")
    yield "upper-bound, in spoken order", map(shared_in_spoken_order, whole(documents))

    experiment = Experiment(corpus=corpus, documents=documents, scored=documents)
    examples = token_examples(experiment)
    yield "crf, threshold 0.5", cross_validate(classifiers.crf, *examples, seed=0, threshold=0.5)
    yield "svm, threshold 0", cross_validate(classifiers.svm, *examples, seed=0, threshold=0)
    model = experiment.relation_model()
    yield "relations", model.summarize(documents)
    yield "relations, pairs written out in full", map(pairs_in_full, model.summarize(documents))


def without_fillers(summary):
    return replace(summary, text=clean_speech(summary.text).text)


def shared_in_spoken_order(summary):
    wanted, kept = Counter(content_stems(summary.document.gold.text)), []
    for word in content_words(summary.text):
        wanted[stem(word)] -= 1
        if wanted[stem(word)] >= 0:
            kept.append(word)
    return replace(summary, text=" ".join(kept))


def pairs_in_full(summary):
    return replace(summary, text=", ".join(f"{r.indicator} {r.argument}" for r in summary.relations))


def shuffled(documents):
    """Documents of the same sizes, with each meeting's utterances dealt out at random."""
    generator = random.Random(0)
    for meeting in dict.fromkeys(document.meeting for document in documents):
        own = [document for document in documents if document.meeting is meeting]
        ids = [utterance.id for document in own for utterance in document.utterances]
        dealt = iter(generator.sample(ids, len(ids)))
        yield from (DecisionDocument(meeting, meeting.select(islice(dealt, len(d.utterances)))) for d in own)


def paired_in_order(summaries, meetings):
    """ROUGE-1 when a meeting's nth document is scored against its nth decision."""
    by_meeting, rouge = group_by_meeting(summaries), Rouge()
    items = [
        rouge.score(summary.text, gold.text)["rouge-1"]
        for meeting in meetings
        for summary, gold in zip(by_meeting[meeting.id], meeting.linked("decisions"), strict=False)
    ]
    decisions = sum(len(meeting.linked("decisions")) for meeting in meetings)
    return Score.of(
        sum(s.precision for s in items) / len(summaries), sum(s.recall for s in items) / decisions
    )


def main():
    corpus = load_corpus(sys.argv[1] if len(sys.argv) > 1 else "ami")
    rows = []
    for name, summaries in true_cluster_variants(corpus):
        scores = score_summaries(summaries, corpus.meetings)
        figures = (*scores.mean(), scores.mean("rouge-2").f, scores.mean("rouge-su4").f)
        rows.append([name, *map(percent, (*figures, scores.mean_item_f("rouge-su4")))])
    header = ["Variant", "R-1 P", "R-1 R", "R-1 F", "R-2 F", "SU4 F", "SU4 item F"]
    print(Table("True clusters", header, rows).to_markdown(), end="\n\n")

    documents = build_documents(corpus, "lda")
    found, random_groups = extracts.longest(documents), extracts.longest(list(shuffled(documents)))
    variants = {
        "longest": score_summaries(found, corpus.meetings).mean(),
        "longest, random clusters of the same sizes": score_summaries(random_groups, corpus.meetings).mean(),
        "longest, nth document against nth decision": paired_in_order(found, corpus.meetings),
    }
    rows = [[name, *map(percent, score)] for name, score in variants.items()]
    print(Table("LDA clusters", header[:4], rows).to_markdown())


if __name__ == "__main__":
    main()

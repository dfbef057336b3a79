import itertools
import math
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score

from relextract.corpora.meeting import Corpus
from relextract.detection import topic_clusters
from relextract.detection.clusters import build_documents, linked_utterances
from relextract.evaluation import score_clusters
from relextract.metrics.clustering import compare_groups
from relextract.resources.errors import InputError


def groups_of(labels):
    return [[str(n) for n, other in enumerate(labels) if other == label] for label in set(labels)]


@pytest.mark.parametrize("seed", range(10))
def test_clustering_scores_equal_their_definitions(seed):
    generator = random.Random(seed)
    found, gold = generator.choices(range(4), k=12), generator.choices(range(3), k=12)
    scores = compare_groups(groups_of(found), groups_of(gold))

    def b_cubed(own, other):
        return np.mean(
            [np.mean([other[j] == other[i] for j in range(12) if own[j] == own[i]]) for i in range(12)]
        )

    def pairwise(own, other):
        return np.mean(
            [other[i] == other[j] for i, j in itertools.combinations(range(12), 2) if own[i] == own[j]]
        )

    nats = entropy(np.bincount(found)) + entropy(np.bincount(gold)) - 2 * mutual_info_score(found, gold)
    assert scores.b_cubed[:2] == pytest.approx((b_cubed(found, gold), b_cubed(gold, found)))
    assert scores.pairwise[:2] == pytest.approx((pairwise(found, gold), pairwise(gold, found)))
    assert scores.variation_of_information == pytest.approx(nats / math.log(2))


def test_true_clusters_score_perfectly_even_where_they_overlap(toy_meeting):
    corpus = Corpus("toy", (toy_meeting("abc", {"roof": [0, 1], "door": [1, 2]}),))
    scores = score_clusters(build_documents(corpus), corpus.meetings)
    assert (scores.b_cubed.f, scores.pairwise.f, scores.variation_of_information) == (1, 1, 0)


def test_average_link_agrees_with_a_plain_loop():
    vectors = np.random.default_rng(0).dirichlet([0.3] * 4, size=9)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    for threshold, found in topic_clusters.average_link("012345678", vectors).items():
        groups = [[n] for n in range(9)]
        while len(groups) > 1:
            best, a, b = max(
                ((unit[a] @ unit[b].T).mean(), a, b) for a, b in itertools.combinations(groups, 2)
            )
            if best < threshold:
                break
            groups = [group for group in groups if group not in (a, b)] + [a + b]
        assert {frozenset(map(int, group)) for group in found} == set(map(frozenset, groups))


def test_lda_partitions_the_linked_utterances_and_repeats(example):
    corpus = Corpus("part", example.meetings[:4])
    documents = build_documents(corpus, "lda", seed=3)
    for meeting in corpus.meetings:
        grouped = [u.id for document in documents if document.meeting is meeting for u in document.utterances]
        assert sorted(grouped) == sorted(linked_utterances(meeting, "decisions"))
    assert not any(document.gold for document in documents)
    assert documents == build_documents(corpus, "lda", seed=3)


@pytest.mark.parametrize("split", ["validation", None])
def test_the_threshold_comes_from_other_meetings_labels(toy_meeting, monkeypatch, split):
    # The two utterances of every meeting have a similarity of about 0.5.
    vectors = np.array([[1, 0], [0.52, 0.85]])
    monkeypatch.setattr(topic_clusters, "_mixtures", lambda meetings, *_: [vectors] * len(meetings))
    together, apart = toy_meeting("ab", {"x": [0, 1]}), toy_meeting("ab", {"x": [0], "y": [1]})
    for tuning, scored, groups in ((together, apart, 1), (apart, together, 2)):
        meetings = [replace(tuning, id="tuning", split=split), replace(scored, split=split and "test")]
        assert len(topic_clusters.cluster_by_topic(meetings, "decisions", 0)[1]) == groups


def test_lda_copes_with_one_wordless_utterance(toy_meeting):
    (document,) = build_documents(Corpus("toy", (toy_meeting([""], {"roof": [0]}),)), "lda")
    assert len(document.utterances) == 1


def test_missing_labels_are_explained(toy_meeting):
    labelled = Corpus("toy", (toy_meeting("a", {"roof": [0]}),))
    with pytest.raises(InputError, match="no actions are linked"):
        build_documents(labelled, focus="actions")
    with pytest.raises(InputError, match="use community clusters"):
        build_documents(Corpus("raw", (labelled.meetings[0].unannotated(),)), "lda")

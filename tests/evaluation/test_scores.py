"""Averages, intervals, the paired test, matching, and the measures beside ROUGE."""

import itertools
import random

import numpy as np
import pytest
from scipy import stats

from relextract.evaluation import METRICS, Score, Scores, score_summaries
from relextract.metrics.faithfulness import Measures, is_negated, measure
from relextract.metrics.matching import match
from relextract.records.documents import DecisionDocument, Summary, true_documents
from relextract.resources.errors import InputError


def scores_of(groups):
    """`groups` holds each meeting's (precision, recall) items."""
    items = [[dict.fromkeys(METRICS, Score.of(*item)) for item in group] for group in groups]
    return Scores.collect([str(n) for n in range(len(groups))], items, [(len(g), len(g)) for g in groups])


def plain_f(groups):
    precision, recall = np.concatenate(list(groups)).mean(0)
    return 2 * precision * recall / (precision + recall)


def random_groups(seed, count, top=1.0):
    generator = np.random.default_rng(seed)
    return [generator.uniform(0, top, (1 + n % 3, 2)) for n in range(count)]


def summary_of(meeting, indices, text):
    return Summary(DecisionDocument(meeting, meeting.select(f"u{n}" for n in indices)), text)


def test_f_is_the_harmonic_mean_of_the_averages_over_items():
    scores = scores_of([[(1, 0.5), (0.25, 1)], [(0.25, 0)]])
    assert scores.mean() == pytest.approx((0.5, 0.5, 0.5))
    assert scores.mean_item_f() == pytest.approx((2 / 3 + 0.4 + 0) / 3)


def test_the_interval_agrees_with_scipys_bootstrap_of_meetings():
    groups = random_groups(0, 25)
    expected = stats.bootstrap(
        (np.arange(25),),
        lambda picks: plain_f(groups[n] for n in picks),
        n_resamples=4000,
        method="percentile",
        vectorized=False,
        random_state=np.random.default_rng(1),
    ).confidence_interval
    scores = scores_of(groups)
    assert scores.intervals(resamples=4000)["f"] == pytest.approx(tuple(expected), abs=0.005)
    assert scores.intervals(seed=1) == scores.intervals(seed=1) != scores.intervals(seed=2)


def test_one_meeting_has_no_interval():
    assert scores_of([[(1, 1), (0, 0)]]).intervals() is None


@pytest.mark.parametrize("seed", range(3))
def test_the_paired_test_agrees_with_enumerating_every_swap(seed):
    ours, theirs = random_groups(seed, 8), random_groups(seed + 10, 8, top=0.8)
    gaps = [
        abs(
            plain_f(b if swap else a for a, b, swap in zip(ours, theirs, swaps, strict=True))
            - plain_f(a if swap else b for a, b, swap in zip(ours, theirs, swaps, strict=True))
        )
        for swaps in itertools.product([False, True], repeat=8)
    ]
    exact = np.mean(np.array(gaps) >= gaps[0] - 1e-12)
    assert scores_of(ours).p_value(scores_of(theirs)) == pytest.approx(exact, abs=0.015)


def test_equal_systems_do_not_differ_and_unpaired_ones_are_refused():
    scores = scores_of(random_groups(0, 5))
    assert scores.p_value(scores) == 1
    with pytest.raises(InputError, match="same meetings"):
        scores.p_value(scores_of(random_groups(0, 4)))


def test_unmatched_documents_and_decisions_count_zero(toy_meeting):
    meeting = toy_meeting("abcde", {"red roof": [0, 1], "blue door": [2], "green gate": [3]})
    silent = toy_meeting("a", {"red roof": [0]}, id="silent")
    summaries = [summary_of(meeting, [0], "roof"), summary_of(meeting, [4], "blue door")]
    scores = score_summaries(summaries, [meeting, silent])
    assert (scores.candidates, scores.references) == (2, 4)
    assert scores.mean()[:2] == pytest.approx((1 / 2, 0.5 / 4))


def test_a_document_in_a_meeting_without_decisions_costs_precision(toy_meeting):
    meeting, idle = toy_meeting("a", {"roof": [0]}), toy_meeting("a", {}, id="idle")
    summaries = [summary_of(meeting, [0], "roof"), summary_of(idle, [0], "roof")]
    assert score_summaries(summaries, [meeting, idle]).mean()[:2] == (0.5, 1)
    assert score_summaries(summaries, [meeting]).mean()[:2] == (1, 1)


def test_true_clusters_keep_their_own_abstracts_when_they_share_utterances(toy_meeting):
    meeting = toy_meeting("a", {"roof": [0], "door": [0]})
    summaries = [Summary(document, document.gold.text) for document in reversed(true_documents([meeting]))]
    assert score_summaries(summaries, [meeting]).mean().f == 1


@pytest.mark.parametrize("seed", range(20))
def test_matching_has_the_largest_summed_overlap(toy_meeting, seed):
    generator = random.Random(seed)

    def groups():
        return [generator.sample(range(7), generator.randint(1, 3)) for _ in range(generator.randint(1, 4))]

    meeting = toy_meeting("abcdefg", {str(n): group for n, group in enumerate(groups())})
    summaries = [summary_of(meeting, group, "") for group in groups()]

    def overlap(summary, gold):
        found, wanted = {u.id for u in summary.document.utterances}, set(gold.utterances if gold else ())
        return len(found & wanted) / len(found | wanted)

    choices = itertools.permutations([*meeting.summary, *[None] * len(summaries)], len(summaries))
    overlaps = [overlap(*pair) for pair in match(summaries, meeting.summary)]
    assert sum(overlaps) == pytest.approx(max(sum(map(overlap, summaries, golds)) for golds in choices))
    assert all(overlaps)


def test_measures_on_a_worked_example(toy_meeting):
    meeting = toy_meeting(
        ["we won't paint the roofs", "an L_E_D_ sign", "no gate"],
        {"The roof is not painted.": [0], "A sign goes up.": [1], "There is no gate.": [2]},
    )
    texts = ["won't paint roof", "LED sign outside town", "gate"]
    summaries = [Summary(*pair) for pair in zip(true_documents([meeting]), texts, strict=True)]
    assert measure(summaries, [meeting]) == Measures(8 / 3, 1 / 7, 2 / 3, 1 / 2)
    assert measure([], [meeting]) == Measures(0, None, None, None)


@pytest.mark.parametrize(
    ("text", "negated"),
    [("We don’t", True), ("no gate", True), ("Never.", True), ("No, paint it", False), ("a note", False)],
)
def test_negation(text, negated):
    assert is_negated(text) is negated

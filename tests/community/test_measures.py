"""The metrics, fuzzy c-means, the samplers and the losses, each against something independent."""

import importlib.util
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from relextract.community import fuzzy_c_means, linked_meetings, omega_index, ranking_scores
from relextract.community.fuzzy import FuzzyPartition
from relextract.community.gold import LinkedMeeting
from relextract.community.losses import siamese_losses, triplet_losses
from relextract.community.sampling import TupleSampler
from relextract.corpora.meeting import Meeting
from relextract.resources.errors import InputError

covers = st.lists(st.frozensets(st.integers(0, 7), min_size=1), min_size=1, max_size=5, unique=True)
quick = settings(max_examples=60, deadline=None, derandomize=True)


def test_omega_of_the_papers_worked_example():
    assert omega_index(["abc", "bcd", "cde", "cd"], ["abcd", "bcde"]) == pytest.approx(0.375)


@pytest.mark.parametrize("cover", [[], ["a"], ["a", "b"], ["abc"], ["ab", "bc"]])
def test_omega_of_identical_clusterings_is_one(cover):
    assert omega_index(cover, cover) == 1


@pytest.fixture(scope="module")
def cdlib_omega():
    """cdlib's own module, loaded by path so that none of the package's dependencies is needed."""
    package = importlib.util.find_spec("cdlib")
    if package is None:
        pytest.skip("cdlib is not installed")
    path = Path(package.origin).parent / "evaluation" / "internal" / "omega.py"
    spec = importlib.util.spec_from_file_location("cdlib_omega", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Omega


@quick
@given(covers, covers)
def test_omega_equals_cdlibs(cdlib_omega, first, second):
    first, second = ([*map(sorted, cover), *([n] for n in range(8))] for cover in (first, second))
    expected = cdlib_omega(dict(enumerate(first)), dict(enumerate(second))).omega_score
    assert omega_index(first, second) == pytest.approx(expected)


@quick
@given(covers, st.sampled_from([None, 1, 3, 10]))
def test_ranking_scores_equal_a_plain_loop(cover, k):
    distances = np.random.default_rng(0).random((8, 8))
    by_community = []
    for community in (c for c in cover if len(c) > 1):
        by_query = []
        for query in community:
            ranked = sorted(set(range(8)) - {query}, key=distances[query].__getitem__)[
                : k or len(community) - 1
            ]
            hits = len(community.intersection(ranked))
            p, r = hits / len(ranked), hits / (len(community) - 1)
            by_query.append((p, r, 2 * p * r / (p + r) if hits else 0))
        by_community.append(np.mean(by_query, axis=0))
    found = ranking_scores(distances, [tuple(c) for c in cover], k)
    assert found == (pytest.approx(np.mean(by_community, axis=0).tolist()) if by_community else None)


@pytest.fixture
def blobs():
    rng = np.random.default_rng(0)
    return np.concatenate([rng.normal(centre, 1, (15, 3)) for centre in (-4, 0, 5)])


@pytest.mark.parametrize(("distance", "metric"), [("euclidean", "euclidean"), ("manhattan", "cityblock")])
def test_fuzzy_c_means_reaches_scikit_fuzzys_solution(blobs, distance, metric):
    skfuzzy = pytest.importorskip("skfuzzy")
    start = np.eye(3).repeat(15, axis=1)
    centres, memberships, _, _, objectives, *_ = skfuzzy.cmeans(blobs.T, 3, 2, 1e-10, 1000, metric, start)
    found = fuzzy_c_means(blobs, 3, distance=distance, tolerance=1e-13)
    order = found.centres[:, 0].argsort()
    np.testing.assert_allclose(found.centres[order], centres, atol=1e-4)
    np.testing.assert_allclose(found.memberships[order], memberships, atol=1e-4)
    assert found.objective == pytest.approx(objectives[-1])


def test_the_best_of_many_runs_is_kept(blobs):
    assert fuzzy_c_means(blobs, 9, runs=20).objective < fuzzy_c_means(blobs, 9, runs=1).objective


def test_communities_overlap_and_leftovers_form_one_more():
    memberships = np.array([[0.5, 0.5, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0], [1 / 6] * 6, [1 / 6] * 6]).T
    assert FuzzyPartition(memberships, np.zeros((6, 1)), 0).communities() == [(0, 1), (0,), (2, 3)]


@pytest.mark.parametrize("points", [np.zeros((1, 2)), np.zeros((4, 2)), np.eye(2)])
def test_fuzzy_c_means_copes_with_few_or_equal_points(points):
    assert set().union(*fuzzy_c_means(points, 11).communities()) == set(range(len(points)))


def test_fuzzy_c_means_refuses_points_that_are_not_finite():
    with pytest.raises(InputError, match="finite"):
        fuzzy_c_means(np.array([[np.nan]]), 2)


@quick
@given(covers)
def test_every_sampled_tuple_is_valid(cover):
    sampler = TupleSampler(LinkedMeeting(Meeting("m", ()), tuple("abcdefgh"), tuple(map(tuple, cover))))
    rng = np.random.default_rng(0)

    def related(a, b):
        return any({a, b} <= community for community in cover)

    linked = set().union(*cover)
    possible = any(not related(a, n) for c in cover if len(c) > 1 for a in c for n in linked)
    triplets, pairs = sampler.triplets(rng), sampler.pairs(rng)
    assert len(triplets) == len(pairs) / 2 == possible * len(list(combinations(cover, 2)))
    assert all(a != p and related(a, p) and not related(a, n) for a, p, n in triplets)
    assert all(a != b and related(a, b) != impostor for a, b, impostor in pairs)


def test_losses_follow_the_papers_equations():
    points = torch.tensor([[0.0, 0.0], [0.3, 0.4], [1.2, -0.5]])
    near, far = np.exp(0.5), np.exp(1.3)
    expected = ((near / (near + far)) ** 2 + (far / (near + far) - 1) ** 2) / 2
    assert triplet_losses(points, torch.tensor([[0, 1, 2]])).item() == pytest.approx(expected)
    found = siamese_losses(points, torch.tensor([[0, 1, 0], [0, 2, 1]])).tolist()
    assert found == pytest.approx([(1 - np.exp(-0.7)) ** 2, np.exp(-1.7) ** 2], abs=1e-6)


def test_equal_embeddings_have_a_finite_gradient():
    points = torch.zeros(3, 2, requires_grad=True)
    triplet_losses(points, torch.tensor([[0, 1, 2]])).sum().backward()
    assert points.grad.isfinite().all()


def test_ami_has_the_papers_communities_and_triplets(ami):
    meetings = linked_meetings(ami.meetings)
    assert sum(len(m.communities) for m in meetings) == 2368
    assert sum(len(m.communities) for m in linked_meetings(ami.meetings, "abstract")) == 1147
    assert np.mean([len(m.merged) for m in meetings]) == pytest.approx(11.16, abs=0.005)
    assert sum(TupleSampler(m).count for m in meetings if m.meeting.split == "train") == 15594

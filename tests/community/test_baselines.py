from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from relextract.community.baselines.conga import ShortestPaths, best_split, conga
from relextract.community.baselines.lcseg import lexical_cohesion, ranked_boundaries


def matrix(graph):
    return nx.to_numpy_array(graph, nodelist=sorted(graph)).astype(bool)


@pytest.mark.parametrize("seed", range(4))
def test_betweenness_equals_networkx_and_enumerated_paths(seed):
    graph = nx.connected_watts_strogatz_graph(14, 2 + 2 * (seed % 2), 0.3, seed=seed)
    paths = ShortestPaths(matrix(graph))
    for edge, expected in nx.edge_betweenness_centrality(graph, normalized=False).items():
        assert paths.edge_betweenness[edge] == pytest.approx(expected, abs=1e-4)
    for vertex, expected in nx.betweenness_centrality(graph, normalized=False).items():
        assert paths.vertex_betweenness[vertex] == pytest.approx(expected, abs=1e-4)

    through = np.zeros((14, 14, 14))
    for ends in combinations(graph, 2):
        routes = list(nx.all_shortest_paths(graph, *ends))
        for route in routes:
            for before, vertex, after in zip(route, route[1:], route[2:], strict=False):
                through[vertex, [before, after], [after, before]] += 1 / len(routes)
    for vertex in graph:
        around = sorted(graph[vertex])
        np.testing.assert_allclose(
            paths.pair_betweenness(vertex), through[vertex][around][:, around], atol=1e-4
        )


def test_conga_splits_the_vertex_that_two_cliques_share():
    graph = matrix(nx.compose(nx.complete_graph(4), nx.complete_graph([3, 4, 5, 6])))
    betweenness, side = best_split(ShortestPaths(graph).pair_betweenness(3))
    assert (betweenness, side.sum()) == (9, 3)
    assert conga(graph, [2, 1]) == [[(0, 1, 2, 3), (3, 4, 5, 6)], [tuple(range(7))]]


def test_conga_removes_a_bridge_and_stops_when_no_edge_is_left():
    two, many = conga(matrix(nx.barbell_graph(3, 0)), [2, 99])
    assert two == [(0, 1, 2), (3, 4, 5)]
    assert set(many) == {(n,) for n in range(6)}


def test_lcseg_finds_planted_changes_of_vocabulary():
    rng = np.random.default_rng(0)
    terms = [[f"{topic}{n}" for n in rng.integers(8, size=3)] for topic in "abc" for _ in range(40)]
    found = sorted(ranked_boundaries(lexical_cohesion(terms, window=2, hiatus=11))[:2])
    assert found == pytest.approx([40, 80], abs=1)


@pytest.mark.parametrize("terms", [[[]], [["a"], ["b"]], [[]] * 9])
def test_lcseg_finds_no_boundary_without_chains(terms):
    assert ranked_boundaries(lexical_cohesion(terms, window=2, hiatus=11)) == []

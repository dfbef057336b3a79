"""CONGA (Gregory 2007): Girvan and Newman's algorithm, which may also split a vertex in two.

The graphs are small and dense, so shortest paths from all sources are counted by matrix products.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from relextract.community.gold import Community

Graph = NDArray[np.bool_]
Matrix = NDArray[np.float32]


class ShortestPaths:
    """Brandes's quantities for a connected graph, each [source, vertex]. A pair of vertices counts once."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        adjacency = graph.astype(np.float32)
        # fronts[d][s, v] is the number of shortest paths from s to v if they are d apart, else zero.
        fronts = [np.eye(len(graph), dtype=np.float32), adjacency]
        self.counts = fronts[0] + fronts[1]
        self.distance = adjacency.copy()
        while (unreached := self.counts == 0).any():
            fronts.append(fronts[-1] @ adjacency * unreached)
            self.counts += fronts[-1]
            self.distance += unreached
        self.distance += ~np.eye(len(graph), dtype=bool) & ~graph
        # onward[s, v] is (1 + the dependency of s on v) / counts[s, v].
        self.onward = 1 / self.counts
        flow = np.zeros_like(adjacency)
        for d in range(len(fronts) - 1, 0, -1):
            arriving = self.onward * (fronts[d] > 0)
            flow += fronts[d - 1].T @ arriving if d > 1 else arriving
            if d > 1:
                self.onward += arriving @ adjacency * (fronts[d - 1] > 0)
        self.edge_betweenness: Matrix = flow * adjacency
        # A path through a vertex uses two of its edges, and a path that ends there uses one.
        self.vertex_betweenness: Matrix = (self.edge_betweenness.sum(axis=1) - (len(graph) - 1)) / 2

    def pair_betweenness(self, vertex: int) -> Matrix:
        """[neighbour, neighbour]: the shortest paths that enter `vertex` by one and leave by the other."""
        neighbours = np.flatnonzero(self.graph[vertex])
        beyond = self.distance[:, neighbours] - self.distance[:, [vertex]]
        pairs: Matrix = (self.counts[:, neighbours] * (beyond < 0)).T @ (
            self.onward[:, neighbours] * (beyond > 0)
        )
        return pairs


def best_split(pair_betweenness: Matrix) -> tuple[float, NDArray[np.bool_]]:
    """Gregory's greedy split: merge the two groups of neighbours with the fewest paths between them.

    Returns the paths between the last two groups, and which neighbours are in one of them.
    """
    between = pair_betweenness.copy()
    size = len(between)
    np.fill_diagonal(between, np.inf)
    groups = [[neighbour] for neighbour in range(size)]
    for _ in range(size - 2):
        kept, merged = divmod(int(between.argmin()), size)
        row = between[kept]
        row += between[merged]
        between[:, kept] = row
        between[merged] = between[:, merged] = np.inf
        groups[kept] += groups[merged]
    cell = int(between.argmin())
    side = np.zeros(size, dtype=bool)
    side[groups[cell // size]] = True
    return float(between.flat[cell]), side


class _Component(NamedTuple):
    """A connected part, with the betweenness of its best cut: `vertex` gives up the neighbours `moved`."""

    utterances: NDArray[np.int64]
    graph: Graph
    betweenness: float = 0.0
    vertex: int = 0
    moved: Sequence[int] = ()
    splits_vertex: bool = False


def _with_best_cut(utterances: NDArray[np.int64], graph: Graph) -> _Component:
    if len(graph) == 1:
        return _Component(utterances, graph)
    paths = ShortestPaths(graph)
    first, second = divmod(int(paths.edge_betweenness.argmax()), len(graph))
    best = _Component(utterances, graph, float(paths.edge_betweenness[first, second]), first, [second])
    for vertex in np.argsort(-paths.vertex_betweenness, kind="stable").tolist():
        # No split is crossed by more paths than cross the vertex. The margin absorbs rounding in ties.
        bar = best.betweenness * 1.0001
        if paths.vertex_betweenness[vertex] <= bar:
            break
        betweenness, side = best_split(paths.pair_betweenness(vertex))
        if betweenness > bar:
            moved = np.flatnonzero(graph[vertex])[side].tolist()
            best = _Component(utterances, graph, betweenness, vertex, moved, splits_vertex=True)
    return best


def _components(utterances: NDArray[np.int64], graph: Graph) -> list[_Component]:
    count, labels = connected_components(graph, directed=False)
    parts = (labels == label for label in range(count))
    return [_with_best_cut(utterances[part], graph[part][:, part]) for part in parts]


def _cut(component: _Component) -> list[_Component]:
    utterances, graph, _, vertex, moved, splits_vertex = component
    graph = np.pad(graph, (0, int(splits_vertex)))
    graph[vertex, moved] = graph[moved, vertex] = False
    if splits_vertex:
        graph[-1, moved] = graph[moved, -1] = True
        utterances = np.append(utterances, utterances[vertex])
    return _components(utterances, graph)


def conga(graph: Graph, counts: Sequence[int]) -> list[list[Community]]:
    """For each count, the components once there are at least that many, or once no edge is left."""
    components = _components(np.arange(len(graph)), graph)
    solutions = {}
    for count in sorted(set(counts)):
        while len(components) < count and any(component.betweenness for component in components):
            busiest = max(range(len(components)), key=lambda index: components[index].betweenness)
            components += _cut(components.pop(busiest))
        solutions[count] = sorted(tuple(np.unique(c.utterances).tolist()) for c in components)
    return [solutions[count] for count in counts]

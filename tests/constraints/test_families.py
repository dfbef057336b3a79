from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from relextract.constraints import System, Thresholds, paper_constraints, report
from relextract.resources.errors import InputError

SIZES = [7, 1, 12]


def random_outcomes(generator):
    count = sum(SIZES)
    start = generator.integers(0, 4, count)
    return SimpleNamespace(
        is_instance=~np.isin(np.arange(count), np.cumsum(SIZES) - 1),
        matches_pattern=generator.random(count) < 0.5,
        segment=generator.integers(0, 4, count),
        indicator_token=generator.integers(0, 3, count),
        argument_start=start,
        argument_end=start + generator.integers(1, 3, count),
    )


@pytest.mark.parametrize("seed", range(3))
def test_reported_expectations_equal_plain_counts(seed):
    generator = np.random.default_rng(seed)
    o = random_outcomes(generator)
    system = System(paper_constraints(), o, SIZES, variables=6)
    q = system.layout.softmax(generator.standard_normal((6, sum(SIZES))))[0]
    reports = {r.name: r for r in report(system, q, np.zeros_like(system.bounds))}

    instances = q @ o.is_instance
    assert reports["prevalence"].achieved == pytest.approx(instances / 3)
    assert reports["syntactic"].achieved == pytest.approx(q @ (o.is_instance & o.matches_pattern) / 3)
    assert reports["discourse"].achieved == pytest.approx(q @ (o.is_instance & (o.segment == 3)) / instances)
    uses = {"indicator": Counter(), "word": Counter(), "span": Counter()}
    for n in np.flatnonzero(o.is_instance):
        document, words = system.layout.item[n], range(o.argument_start[n], o.argument_end[n])
        uses["indicator"][document, o.indicator_token[n]] += q[:, n].sum()
        uses["span"][document, words] += q[:, n].sum()
        for word in words:
            uses["word"][document, word] += q[:, n].sum()
    for name, counts in uses.items():
        found = reports[f"{name}-occurrence"]
        assert found.achieved == pytest.approx([max(counts.values())])
        assert found.missed == sum(count > found.target + 0.005 for count in counts.values())


def test_defaults_are_the_papers_and_each_can_be_changed_or_dropped():
    assert [c.bound for c in paper_constraints()] == [0.8, 0.8, 2, 2, 1, 0.5]
    kept = paper_constraints(
        Thresholds(discourse=0.3, discourse_slack=4), without=["occurrence", "syntactic"]
    )
    assert [(c.name, c.bound, c.slack) for c in kept] == [("prevalence", 0.8, 10), ("discourse", 0.3, 4)]


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="choose from syntactic, prevalence, occurrence, discourse"):
        paper_constraints(without=["syntax"])
    with pytest.raises(InputError, match="share from 0 to 1"):
        Thresholds(prevalence=80)
    with pytest.raises(InputError, match="span uses must be finite"):
        Thresholds(span_uses=float("nan"))

import csv
import io
import json

import numpy as np
import pytest

from relextract import Corpus, InputError, RelextractWarning, ablate, fit
from relextract.constraints import FAMILIES, Constraint
from relextract.evaluation import Scores, ablation
from relextract.evaluation.variants import changed, left_out, swept
from relextract.metrics.bootstrap import difference

pytestmark = pytest.mark.filterwarnings("ignore::relextract.RelextractWarning")
QUICK = {"relations": 3, "restarts": 1}


class Short(Constraint):
    def feature(self, candidates):
        return [0 < len(candidate.argument.split()) <= 2 for candidate in candidates]


@pytest.fixture(scope="module")
def small(example):
    return Corpus("small", example.meetings[:2])


@pytest.fixture(scope="module")
def result(small):
    return ablate(small, seeds=2, **QUICK)


@pytest.fixture
def fits(monkeypatch):
    """The options of each fit that is really run. The fourth is interrupted, once."""
    calls = []

    def counted(corpus, **options):
        calls.append(options)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return fit(corpus, **options)

    monkeypatch.setattr(ablation, "fit", counted)
    return calls


def test_each_family_is_left_out_and_scored_as_fit_scores(small, result):
    assert list(result.trials) == ["full", *(f"without {family}" for family in FAMILIES)]
    alone = [fit(small, without=["occurrence"], seed=s, compare=False, **QUICK) for s in (0, 1)]
    expected = [one.scored[0].scores.mean() for one in alone]
    assert [trial.rouge for trial in result.trials["without occurrence"]] == expected
    row = result.to_json()["variants"][3]
    assert row["scores"]["rouge-1"]["f"] == pytest.approx(np.mean([score.f for score in expected]))


def test_a_dropped_constraint_is_measured_as_if_it_were_free(small, result):
    free = fit(small, thresholds={"discourse_slack": 0}, compare=False, **QUICK).model.stage().reports
    trial = result.trials["without discourse"][0]
    assert trial.dropped == ("discourse",)
    assert trial.reports["discourse"].achieved == pytest.approx(free[-1].achieved, abs=0.02)
    assert result.trials["without occurrence"][0].achieved("span-occurrence") > 1.5


def test_every_format_and_the_figure_agree(result):
    found = result.difference("without occurrence")
    row = list(csv.DictReader(io.StringIO(result.render("csv"))))[3]
    assert float(row["rouge_1_change_low"]) == pytest.approx(found.interval[0], abs=1e-6)
    assert row["span_occurrence_enforced"] == "False"
    assert json.loads(result.render("json"))["variants"][3]["scores"]["rouge-1"]["p_value"] == found.p_value
    for format in ("text", "markdown", "latex"):
        assert f"{100 * found.change:+.1f}" in result.render(format)
    assert "only 2 seeds and 2 meetings" in str(result).replace("\n", " ")
    assert [100 * found.change] in [list(line.get_xdata()) for line in result.plot().axes[0].lines]


def test_an_interrupted_run_resumes(small, tmp_path, fits):
    options = {"seeds": 2, "sweep": {"prevalence": [0.2, 0.8]}, **QUICK}
    with pytest.raises(KeyboardInterrupt):
        ablate(small, output=tmp_path, **options)
    min((tmp_path / "fits").iterdir()).write_text('{"schema": 1, "meet')
    with pytest.warns(RelextractWarning, match="resuming"):
        resumed = ablate(small, output=tmp_path, **options)
    # The interrupted fit and the damaged one. The sweep's 0.8 is the full model again.
    assert len(fits) == 4 + 2
    assert (tmp_path / "results.json").read_text() == ablate(small, **options).render("json")
    assert resumed.difference("prevalence 0.8") == (0, (0, 0), 1)


def test_other_data_or_settings_are_not_resumed(small, example, tmp_path):
    for corpus, restarts in ((small, 1), (small, 2), (Corpus("small", example.meetings[1:3]), 1)):
        ablate(corpus, seeds=1, variants={}, relations=2, restarts=restarts, output=tmp_path)
    assert len(list((tmp_path / "fits").iterdir())) == 3


def test_variants():
    assert list(left_out({}, subsets=True))[-2:] == [
        "without prevalence, occurrence, discourse",
        "no constraints",
    ]
    assert len(left_out({"without": ["discourse"]}, subsets=True)) == 7
    assert "without salience" in left_out({"preset": "best"}, subsets=False)
    assert left_out({"constraints": [Short(0.5)]}, subsets=False)["without short"]["constraints"] == []
    base = {"thresholds": {"syntactic": 0.1}}
    merged = changed(base, swept(base, {"span-uses": [2]})["span-uses 2"])["thresholds"]
    assert (merged["syntactic"], merged["span_uses"]) == (0.1, 2)


def test_an_own_constraint_is_measured_where_it_is_left_out(small, tmp_path):
    found = ablate(small, seeds=1, constraints=[Short(0.9)], without=FAMILIES, output=tmp_path, **QUICK)
    assert found.trials["full"][0].achieved("short") > found.trials["without short"][0].achieved("short")
    assert not (tmp_path / "fits").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"seeds": 0},
        {"sweep": {"prevalance": [0.5]}},
        {"sweep": {"prevalence": [2]}},
        {"sweep": {"prevalence": 0.5}},
        {"sweep": {"relations": [2.5]}},
        {"variants": {"full": {}}},
        {"variants": ["a"]},
        {"without": FAMILIES},
    ],
)
def test_bad_options_are_refused_before_any_fit(small, fits, options):
    with pytest.raises(InputError):
        ablate(small, **options)
    assert not fits


def test_the_command(run_cli, tmp_path):
    table = tmp_path / "d.csv"
    table.write_text("text,summary\nWe will paint the hall green.,Paint it.\nWe hire a van.,Hire a van.\n")
    arguments = ["ablate", "--documents", table, "--relations", 2, "--seeds", 1, "--restarts", 1]
    run = run_cli(*arguments, "--sweep", "relations=1", "--format", "markdown", "-o", tmp_path / "out")
    assert "| relations 1 |" in run.stdout
    assert run.stdout == (tmp_path / "out/results.md").read_text()
    assert run_cli(*arguments, "--sweep", "relations").exit_code == 2


def runs(values):
    """Scores whose P, R and F are `values` [seeds, meetings]."""
    names, counts = tuple(map(str, range(values.shape[1]))), np.ones((values.shape[1], 2))
    return [Scores(names, np.tile(row[:, None, None], (1, 4, 3)), counts) for row in values]


def test_the_interval_is_as_wide_as_the_variation_of_meetings_and_seeds_together():
    random = np.random.default_rng(0)
    by_meeting, by_seed = random.normal(0, 0.05, 100), random.normal(0, 0.02, (16, 1))
    found = difference(runs(0.5 + by_meeting + by_seed), runs(np.full((16, 100), 0.5)), resamples=4000)
    error = np.sqrt(by_meeting.var() / 100 + by_seed.var() / 16)
    assert found.change == pytest.approx(by_meeting.mean() + by_seed.mean())
    assert found.interval == pytest.approx(
        (found.change - 1.96 * error, found.change + 1.96 * error), abs=1e-3
    )


def test_equal_systems_are_seldom_told_apart():
    random, rejected = np.random.default_rng(0), 0
    for _ in range(100):
        level = random.uniform(0.3, 0.6, 40)
        noise = random.normal(0, 0.04, (2, 1, 40)) + random.normal(0, 0.01, (2, 5, 1))
        found = difference(*map(runs, level + noise), resamples=200)
        rejected += found.significant
    assert rejected <= 12

"""Many fits of the content stage to the same documents, for ablations and sweeps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from relextract.constraints.reports import ConstraintReport, report
from relextract.constraints.system import System
from relextract.metrics.matching import score_summaries
from relextract.metrics.rouge import Score
from relextract.records.documents import DecisionDocument, Summary
from relextract.relations.inference import Inference
from relextract.relations.model import RelationModel
from relextract.relations.stage import Stage
from relextract.relations.vocabulary import stage_inputs
from relextract.resources.errors import InputError, check_choice

_VARIABLE = ("relations", "seed", "restarts", "thresholds", "without", "constraints")


@dataclass(frozen=True)
class Trial:
    """One fit: its options, its ROUGE-1, and a report on every constraint, enforced or not."""

    options: Mapping[str, Any]
    rouge: Score
    reports: Mapping[str, ConstraintReport] = field(repr=False)
    summaries: Sequence[Summary] = field(repr=False)

    def achieved(self, constraint: str) -> float:
        """The mean over relation types; for a per-document constraint, the worst expectation."""
        check_choice("constraint", constraint, self.reports)
        return float(np.mean(self.reports[constraint].achieved))


class Study:
    """Fits `model`, with `RelationModel`'s `options` and one restart by default, and keeps its cue stage.

    Each `trial` then costs one content stage. All documents are fitted, since no label is read, but
    test meetings are never scored, so that settings can be chosen from the results. Only
    relations are scored: a fragment that `summarize` would keep whole counts as empty.
    """

    def __init__(self, documents: Iterable[DecisionDocument], **options: Any) -> None:
        self.documents, self._options = list(documents), {"restarts": 1, **options}
        golds = {d.gold.section for d in self.documents if d.gold}
        self._meetings = list(dict.fromkeys(d.meeting for d in self.documents if d.meeting.split != "test"))
        if len(golds) > 1 or not self._meetings:
            raise InputError(
                "a study needs documents of one summary section, from meetings outside the test split"
            )
        self._focus = golds.pop() if golds else "decisions"
        self.model = RelationModel(**self._options).fit(self.documents)
        cues = self.model.posteriors(self.documents, stage="cue")
        self._inputs = stage_inputs(
            [cue.analysed for cue in cues], self.model.features, [self.model.preset.cues(cue) for cue in cues]
        )

    def trial(self, **changes: Any) -> Trial:
        """Fit again with other `relations`, `seed`, `restarts`, `thresholds`, `without` or `constraints`."""
        for name in changes:
            check_choice("option of a trial", name, _VARIABLE)
        model, candidates = RelationModel(**self._options | changes), self._inputs[0]
        inference = Inference(model.inference, "content", model.seed, model.restarts, model.own_program)
        stage, posteriors = Stage.fit(*self._inputs, model.constraints(), model.relations, inference)
        reports = {constraint.name: constraint for constraint in stage.reports}
        dropped = [
            c for c in model.preset.constraints(model.thresholds, (), "content") if c.name not in reports
        ]
        system = System(dropped, candidates, candidates.layout.sizes, variables=model.relations)
        probabilities = np.hstack([np.column_stack([p.probabilities, p.absent]) for p in posteriors])
        reports |= {c.name: c for c in report(system, probabilities, np.zeros_like(system.bounds))}
        written = map(model.preset.summary, posteriors)
        summaries = [summary if summary.relations else Summary(summary.document, "") for summary in written]
        return Trial(
            changes, score_summaries(summaries, self._meetings, self._focus).mean(), reports, summaries
        )

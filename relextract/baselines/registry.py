"""The systems of `relextract evaluate`, by name. Each imports what it needs only when it runs."""

import re
from collections.abc import Callable
from functools import partial

from relextract.baselines import classifiers, extracts
from relextract.baselines.experiment import Experiment, System
from relextract.records.documents import Summary, whole
from relextract.resources.errors import InputError

MOST_TYPES = 100


def _gre(experiment: Experiment, size: int = 10) -> list[Summary]:
    from relextract.baselines.gre import find_instances, select_utterances

    found = zip(experiment.analysed, find_instances(experiment.analysed, size, experiment.seed), strict=True)
    return [select_utterances(analysed, instances, experiment.gre_words) for analysed, instances in found]


def _gre_instances(experiment: Experiment, size: int = 10) -> list[Summary]:
    from relextract.baselines.gre import find_instances, select_instances

    found = zip(experiment.analysed, find_instances(experiment.analysed, size, experiment.seed), strict=True)
    return [select_instances(analysed, instances) for analysed, instances in found]


def _relations(experiment: Experiment, size: int = 10) -> list[Summary]:
    return experiment.relation_model(size).summarize(experiment.scored)


def _random_pairs(experiment: Experiment, size: int = 10) -> list[Summary]:
    from relextract.baselines.random_pairs import random_pairs

    return random_pairs(experiment.analysed, size, experiment.seed)


def _best_unsupervised(experiment: Experiment) -> list[Summary]:
    from relextract.baselines.salience_preset import best_unsupervised

    model = best_unsupervised(seed=experiment.seed, parser=experiment.parser)
    return model.fit(experiment.documents).summarize(experiment.scored)


def _best(experiment: Experiment) -> list[Summary]:
    from relextract.baselines.selector.model import PhraseSelector

    return PhraseSelector.load().summarize(experiment.scored, parser=experiment.parser)


def _best_trained_on() -> frozenset[str]:
    from relextract.baselines.selector.model import PhraseSelector

    return PhraseSelector.load().trained_on


def _supervised(classifier: classifiers.Classifier, experiment: Experiment) -> list[Summary]:
    from relextract.baselines.supervised import cross_validate, token_examples

    return cross_validate(classifier, *token_examples(experiment), seed=experiment.seed)


def _too_few_meetings(experiment: Experiment) -> str | None:
    if sum(bool(meeting.linked(experiment.focus)) for meeting in experiment.corpus.meetings) < 2:
        return f"cross-validation needs at least two meetings with linked {experiment.focus}"
    return None


SYSTEMS = (
    System("longest", lambda experiment: extracts.longest(experiment.scored)),
    System("prototype", lambda experiment: extracts.prototype(experiment.documents)),
    System("gre-5", partial(_gre, size=5)),
    System("gre", _gre),
    System("gre-15", partial(_gre, size=15)),
    System("gre-20", partial(_gre, size=20)),
    System("gre-instances", _gre_instances),
    System("crf", partial(_supervised, classifiers.crf), obstacle=_too_few_meetings),
    System("svm", partial(_supervised, classifiers.svm), obstacle=_too_few_meetings),
    System("random-pairs", _random_pairs),
    System("relations-5", partial(_relations, size=5)),
    System("relations", _relations),
    System("relations-15", partial(_relations, size=15)),
    System("relations-20", partial(_relations, size=20)),
    System("whole", lambda experiment: whole(experiment.scored)),
    System("bag", lambda experiment: extracts.bag(experiment.scored)),
    System("best-unsupervised", _best_unsupervised),
    System("best", _best, trained_on=_best_trained_on),
    System("upper-bound", lambda experiment: extracts.upper_bound(experiment.scored, experiment.focus)),
)
"""The default table, in order."""

_SIZED: dict[str, Callable[..., list[Summary]]] = {
    "gre": _gre,
    "gre-instances": _gre_instances,
    "random-pairs": _random_pairs,
    "relations": _relations,
}


def find_system(name: str) -> System:
    """A system of the default table, or one such as `relations-8` with its number of types or topics."""
    for system in SYSTEMS:
        if system.name == name:
            return system
    sized = re.fullmatch(r"(.+)-([1-9][0-9]{0,2})", name)
    if sized and sized[1] in _SIZED and int(sized[2]) <= MOST_TYPES:
        return System(name, partial(_SIZED[sized[1]], size=int(sized[2])))
    raise InputError(
        f"unknown system {name!r}; choose from {', '.join(system.name for system in SYSTEMS)}, "
        f"or {', '.join(f'{family}-N' for family in _SIZED)} with N from 1 to {MOST_TYPES}"
    )

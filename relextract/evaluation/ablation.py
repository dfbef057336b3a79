"""`relextract ablate` as a function: `fit` for each variant and seed."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from relextract.corpora.loading import corpus_paths, load_corpus
from relextract.corpora.meeting import Corpus
from relextract.evaluation.ablation_results import Ablation
from relextract.evaluation.results import RESULT_FILES
from relextract.evaluation.trials import Trial, load_trial, measure, save_trial
from relextract.evaluation.variants import FULL, Options, changed, left_out, swept
from relextract.fitting import fit
from relextract.metrics.matching import has_abstracts
from relextract.records.documents import FOCUSES
from relextract.relations import RelationModel
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError, check_choice, notice
from relextract.resources.outputs import check_output
from relextract.resources.progress import progress
from relextract.resources.version import __version__

_FITS = "fits"


def ablate(
    corpus: Corpus | str | Path | None = None,
    *,
    relations: int = 10,
    seeds: int = 5,
    seed: int = 0,
    subsets: bool = False,
    sweep: Mapping[str, Iterable[float]] | None = None,
    variants: Mapping[str, Options] | None = None,
    clusters: str | None = None,
    focus: str = "decisions",
    split: str | None = None,
    output: str | Path | None = None,
    **options: Any,
) -> Ablation:
    """Fit the full relation model and its variants with `seeds` seeds from `seed` on, and compare them.

    By default each variant leaves out one constraint family, or one of your own `constraints`. Ask
    instead for all `subsets`, a `sweep` such as `{"prevalence": [0.2, 0.5]}`, or your own `variants`:
    by name, their changes to `options`, which are those of `RelationModel`. The rest is as in `fit`.

    With `output`, each fit is kept in that folder as it ends, and a later call does only the fits that
    it lacks. Fits that run your own code are never kept, since the code may have changed.
    """
    if not isinstance(seeds, int) or seeds < 1:
        raise InputError(f"seeds must be a whole number of at least 1, not {seeds!r}")
    check_choice("focus", focus, FOCUSES)
    options = {"relations": relations, **{name: _reusable(value) for name, value in options.items()}}
    full = RelationModel(**options, seed=seed)
    planned = {FULL: options, **_variants(options, subsets, sweep, variants)}
    if output is not None:
        check_output(output, corpus_paths(corpus), files=[*RESULT_FILES, f"{_FITS}/fit.json"])
    if corpus is None:
        notice("no corpus named: using the bundled example corpus of model-written meetings")
    corpus = corpus if isinstance(corpus, Corpus) else load_corpus(corpus)
    if not any(has_abstracts(meeting, focus) for meeting in corpus.subset(split).meetings):
        raise InputError(f"{corpus.name}: no {focus} have gold summaries, so variants cannot be scored")

    data: dict[str, Any] = {"clusters": clusters, "focus": focus, "split": split or "all"}
    constraints = full.constraints()
    context = content_key(__version__, json.dumps(data), repr(constraints), *_contents(corpus))
    runs = {
        (name, n): (chosen := {**variant, "seed": n}, _key(chosen, context))
        for n in range(full.seed, full.seed + seeds)
        for name, variant in planned.items()
    }
    # Reports on the user's constraints are in every trial, enforced or not.
    folder = None if output is None or full.own_constraints else Path(output, _FITS)
    stored = {key: load_trial(folder / f"{key}.json") for _, key in runs.values() if key and folder}
    if resumed := sum(bool(key and stored.get(key)) for _, key in runs.values()):
        notice(f"{output}: resuming, with {resumed} of {len(runs)} fits already done")
    trials: dict[str, list[Trial]] = {name: [] for name in planned}
    for (name, _), (chosen, key) in progress(runs.items(), "Fitting variants"):
        trial = stored.get(key) if key else None
        if trial is None:
            trial = measure(fit(corpus, compare=False, **data, **chosen), constraints)
            if key:
                stored[key] = trial
            if key and folder:
                save_trial(trial, folder / f"{key}.json")
        trials[name].append(trial)

    data["clusters"] = trials[FULL][0].clusters
    settings = {"corpus": corpus.name, **data, **_settings(full, options), "seeds": seeds, "seed": full.seed}
    ablation = Ablation(settings, {name: tuple(done) for name, done in trials.items()})
    if output is not None:
        ablation.save(output)
    return ablation


def _reusable(value: object) -> object:
    """A generator would be spent by the first model."""
    return list(value) if hasattr(value, "__next__") and isinstance(value, Iterable) else value


def _variants(
    options: Options,
    subsets: bool,
    sweep: Mapping[str, Iterable[float]] | None,
    own: Mapping[str, Options] | None,
) -> dict[str, Options]:
    """Each variant's whole options, checked before any time is spent."""
    if own is not None and not (
        isinstance(own, Mapping) and all(isinstance(v, Mapping) for v in own.values())
    ):
        raise InputError("variants map names to options, as in {'five types': {'relations': 5}}")
    if own and (FULL in own or any("seed" in changes for changes in own.values())):
        raise InputError(f"a variant cannot be named {FULL!r} or set its own seed")
    changes = left_out(options, subsets=subsets) if subsets or (sweep is None and own is None) else {}
    changes |= {**swept(options, {} if sweep is None else sweep), **(own or {})}
    variants: dict[str, Options] = {str(name): changed(options, change) for name, change in changes.items()}
    for variant in variants.values():
        RelationModel(**variant)
    return variants


def _settings(model: RelationModel, options: Options) -> dict[str, Any]:
    """The full model, for the signature."""
    defaults = asdict(model.preset.thresholds)
    listed = {
        "without": model.without,
        "constraints": [f"{c.name}{c.sense}{c.bound:g}" for c in model.own_constraints],
        "features": options.get("features") or (),
    }
    return {
        "preset": model.preset.name,
        "parser": model.parser if isinstance(model.parser, str) else "own",
        **{name: getattr(model, name) for name in ("relations", "inference", "restarts")},
        **{name: value for name, value in asdict(model.thresholds).items() if value != defaults[name]},
        **{name: ",".join(values) for name, values in listed.items() if values},
    }


def _key(options: Options, context: str) -> str | None:
    """The same for fits that must give the same result; None if an option is code, not data."""
    model = RelationModel(**options)
    resolved = {
        **{name: value for name, value in options.items() if value not in (None, (), [])},
        **{name: getattr(model, name) for name in ("relations", "seed", "restarts", "inference", "parser")},
        "preset": model.preset.name,
        "without": sorted(model.without),
        "thresholds": {name: float(value) for name, value in asdict(model.thresholds).items()},
    }
    try:
        return content_key(context, json.dumps(resolved, sort_keys=True))[:24]
    except TypeError:
        return None


def _contents(corpus: Corpus) -> Iterable[str]:
    """Everything in a corpus that a fit can read."""
    for m in corpus.meetings:
        yield repr((m, m.utterances, m.summary, m.adjacency_pairs))

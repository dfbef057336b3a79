"""Trains and scores systems on one corpus, keeping finished and half-finished runs."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from relextract.community.encoder import CommunityEncoder
from relextract.community.gold import LinkedMeeting
from relextract.community.paper.encoder import PaperEncoder, PaperSettings
from relextract.community.paper.inputs import Featurizer
from relextract.community.paper.words import WordVectors
from relextract.community.plain.linkage import link_communities
from relextract.community.scoring import Prediction, Scores, cluster_embeddings, score_predictions
from relextract.community.splits import split_corpus
from relextract.community.systems import TASKS, Method
from relextract.community.training import Schedule, fingerprint
from relextract.corpora.meeting import Corpus
from relextract.resources.atomic import write_atomically
from relextract.resources.cache import DERIVED, cache_folder, content_key
from relextract.resources.errors import InputError, check_choice
from relextract.resources.outputs import check_output
from relextract.resources.progress import progress

if TYPE_CHECKING:
    from relextract.community.baselines.vectors import UtteranceVectors

_RUNS_VERSION = 1
"""Part of every run's key: raise it when a change to training or scoring would change a figure."""
Predictor = Callable[[LinkedMeeting, Sequence[int]], Prediction]


class Experiment:
    """One corpus and task. `runs` holds checkpoints and scores; by default it is in the cache."""

    def __init__(
        self,
        corpus: Corpus,
        *,
        split: str = "test",
        task: str = "all",
        word2vec: str | Path | None = None,
        runs: str | Path | None = None,
        shipped: CommunityEncoder | None = None,
    ) -> None:
        check_choice("task", task, TASKS)
        if runs:
            check_output(runs, files=())
        self.corpus, self.task = corpus, TASKS[task]
        self.splits = split_corpus(corpus, test=split, section=self.task.section)
        self._word2vec, self._runs, self._shipped = word2vec, runs, shipped
        self._vectors: dict[str, UtteranceVectors] = {}

    @cached_property
    def words(self) -> WordVectors:
        """Word vectors for the whole corpus."""
        return WordVectors.build(
            [m.meeting for m in self.splits.training], self.corpus.meetings, self._word2vec
        )

    def encoder(self, settings: PaperSettings, schedule: Schedule) -> PaperEncoder:
        """The trained encoder, from the runs folder as far as it got there."""
        return PaperEncoder.train(
            self.splits.training,
            self.splits.validation,
            self.words,
            settings=settings,
            schedule=schedule,
            checkpoint=self._folder(settings.loss, settings.architecture, settings.context, schedule),
        )

    def score(self, system: Method, schedule: Schedule) -> Scores:
        """The system's scores on the test meetings."""
        if system.family in ("position", "lcseg", "shipped"):
            return self.score_predictor(self._predictor(system, schedule))
        if not self.splits.training or not self.splits.validation:
            raise InputError(
                f"{self.corpus.name}: {system.name} needs two linked meetings besides those scored"
            )
        folder = self._folder(system.family, system.model, system.context, schedule)
        path = folder / f"scores-{fingerprint(self.splits.test)[:16]}.json"
        with suppress(OSError, ValueError, TypeError):
            return {name: float(value) for name, value in dict(json.loads(path.read_bytes())).items()}
        scores = self.score_predictor(self._predictor(system, schedule))
        write_atomically(path, json.dumps(scores))
        return scores

    def score_predictor(self, predict: Predictor) -> Scores:
        """Scores on the test meetings, given a meeting's true count of communities and the fixed one."""
        meetings = self.splits.test
        predictions = [
            predict(m, (len(m.merged), self.task.communities)) for m in progress(meetings, "clustering")
        ]
        return score_predictions(meetings, predictions, self.task.k)

    def _predictor(self, system: Method, schedule: Schedule) -> Predictor:
        seed = schedule.seed
        if system.family == "shipped":
            return partial(_predict_plainly, self._shipped or CommunityEncoder.load())
        if system.family == "position":
            return lambda m, counts: cluster_embeddings(m.positions[:, None] * 1.0, counts, "euclidean", seed)
        if system.family == "lcseg":
            from relextract.community.baselines.lcseg import lcseg_communities

            return lambda m, counts: Prediction(None, *lcseg_communities(m, counts))
        if system.family in ("triplet", "siamese"):
            settings = PaperSettings(architecture=system.model, loss=system.family, context=system.context)
            encoder = self.encoder(settings, schedule)
            return lambda m, counts: cluster_embeddings(
                encoder.embed(m.meeting, m.utterances), counts, settings.distance, seed
            )
        embed = partial(self._utterance_vectors(system.model).embed, context=system.context)
        if system.family == "vectors":
            return lambda m, counts: cluster_embeddings(embed(m), counts, "euclidean", seed)
        from relextract.community.baselines.conga import conga
        from relextract.community.baselines.links import LinkClassifier

        links = LinkClassifier(embed, self.splits.training, self.splits.validation, schedule)
        return lambda m, counts: Prediction(None, *conga(links.graph(m), counts))

    def _utterance_vectors(self, text: str) -> "UtteranceVectors":
        from relextract.community.baselines.vectors import UtteranceVectors

        if text not in self._vectors:
            featurizer = Featurizer.build([m.meeting for m in self.splits.training], self.words)
            self._vectors[text] = UtteranceVectors(text, featurizer, self.splits.training)
        return self._vectors[text]

    def _folder(self, family: str, model: str, context: tuple[int, int], schedule: Schedule) -> Path:
        runs = Path(self._runs) if self._runs else cache_folder(DERIVED) / "community-runs"
        data = fingerprint(self.splits.training), fingerprint(self.splits.validation), self.words.digest
        key = content_key(*data, repr((_RUNS_VERSION, self.task, schedule.epochs, schedule.patience)))
        return runs / f"{family}-{model}-{context[0]}-{context[1]}-seed{schedule.seed}-{key[:12]}"


def _predict_plainly(encoder: CommunityEncoder, linked: LinkedMeeting, counts: Sequence[int]) -> Prediction:
    energies = encoder.energies(linked.meeting, linked.utterances)
    solutions = (link_communities(energies, encoder.thresholds["summary"], n) for n in (*counts, None))
    return Prediction(energies, *solutions)

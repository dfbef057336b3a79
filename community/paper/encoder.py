"""Training, saving and applying the paper's encoders."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from relextract.community.fuzzy import Distance
from relextract.community.gold import LinkedMeeting, utterance_positions
from relextract.community.losses import siamese_losses, triplet_losses
from relextract.community.paper.inputs import Featurizer, MeetingBatch
from relextract.community.paper.networks import EMBEDDING_DIMENSIONS, ContextualEncoder, HANEncoder, LDEncoder
from relextract.community.paper.words import WordVectors
from relextract.community.sampling import TupleSampler, trainable
from relextract.community.training import Epoch, Schedule, fingerprint, seeded, train_network
from relextract.corpora.meeting import Meeting
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError, check_choice
from relextract.resources.stored import load_model, save_model

KIND = "paper-encoder"
_VERSION = 1
ARCHITECTURES = ("paper", "ca-s", "s-s", "ld", "han")
LEARNING_RATE = 0.005
"""Higher than Adam's default, since a step covers a meeting and so an epoch has a tenth of the steps."""
_VALIDATION_DRAWS = 5


@dataclass(frozen=True, kw_only=True)
class PaperSettings:
    """One row of the paper's table 2. `context` counts the utterances before and after."""

    architecture: str = "paper"
    loss: str = "triplet"
    context: tuple[int, int] = (11, 11)

    def __post_init__(self) -> None:
        check_choice("encoder", self.architecture, ARCHITECTURES)
        check_choice("loss", self.loss, ("triplet", "siamese"))
        if len(self.context) != 2 or min(self.context) < 0:
            raise InputError(f"context {self.context}: expected two numbers of utterances, at least 0 each")
        if self.architecture == "ld" and self.context[1]:
            raise InputError("the LD encoder reads no following utterances; use a context such as 3,0")

    @property
    def distance(self) -> Distance:
        """The distance that the loss trains."""
        return "euclidean" if self.loss == "triplet" else "manhattan"

    def network(self) -> nn.Module:
        """A freshly initialised network."""
        if self.architecture == "ld":
            return LDEncoder(history=self.context[0])
        if self.architecture == "han":
            return HANEncoder()
        name = self.architecture
        return ContextualEncoder(content_aware=name != "s-s", time_aware=name == "paper")


class MeetingObjective:
    """One meeting's loss: every utterance is encoded once, however many tuples it is in."""

    def __init__(
        self, linked: LinkedMeeting, featurizer: Featurizer, settings: PaperSettings, device: str
    ) -> None:
        self.batch = MeetingBatch(linked.meeting, linked.positions, featurizer, settings.context, device)
        sampler, triplet = TupleSampler(linked), settings.loss == "triplet"
        self.count = sampler.count * (1 if triplet else 2)
        self._draw = sampler.triplets if triplet else sampler.pairs
        self._losses = triplet_losses if triplet else siamese_losses

    def summed_loss(self, embeddings: Tensor, rng: np.random.Generator) -> Tensor:
        """The loss of a fresh sample of `count` tuples."""
        return self._losses(embeddings, torch.as_tensor(self._draw(rng), device=embeddings.device)).sum()


def validation_loss(network: nn.Module, objectives: Sequence[MeetingObjective]) -> float:
    """The mean loss over tuples that are the same at every call."""
    rng, total = np.random.default_rng(0), 0.0
    for objective in objectives:
        embeddings = network(objective.batch.features, objective.batch)
        total += sum(objective.summed_loss(embeddings, rng).item() for _ in range(_VALIDATION_DRAWS))
    return total / _VALIDATION_DRAWS / sum(objective.count for objective in objectives)


def step_losses(
    network: nn.Module, objectives: Sequence[MeetingObjective], rng: np.random.Generator
) -> Iterator[Tensor]:
    """One epoch, a meeting a step. Every tuple weighs the same, whatever its meeting's size."""
    mean_count = float(np.mean([objective.count for objective in objectives]))
    for index in rng.permutation(len(objectives)):
        objective = objectives[index]
        embeddings = network(objective.batch.with_dropout(rng), objective.batch)
        yield objective.summed_loss(embeddings, rng) / mean_count


@dataclass
class PaperEncoder:
    """A trained encoder of Shang et al. (2020), or their LD or HAN baseline."""

    settings: PaperSettings
    featurizer: Featurizer
    network: nn.Module
    history: list[Epoch]
    trained_on: tuple[str, ...]

    @classmethod
    def train(
        cls,
        training: Sequence[LinkedMeeting],
        validation: Sequence[LinkedMeeting],
        words: WordVectors,
        *,
        settings: PaperSettings | None = None,
        schedule: Schedule | None = None,
        checkpoint: str | Path | None = None,
    ) -> "PaperEncoder":
        """Train, keeping the epoch with the lowest validation loss. A run in `checkpoint` is resumed."""
        settings, schedule = settings or PaperSettings(), schedule or Schedule()
        featurizer = Featurizer.build([linked.meeting for linked in training], words)

        def objectives(meetings: Sequence[LinkedMeeting], name: str) -> list[MeetingObjective]:
            usable = trainable(meetings, name)
            return [MeetingObjective(linked, featurizer, settings, schedule.device) for linked in usable]

        fitted, held_out = objectives(training, "training"), objectives(validation, "validation")
        with seeded(schedule.seed):
            network = settings.network().to(schedule.device)
        history = train_network(
            network,
            lambda rng: step_losses(network, fitted, rng),
            lambda: validation_loss(network, held_out),
            schedule=schedule,
            learning_rate=LEARNING_RATE,
            checkpoint=Path(checkpoint) if checkpoint else None,
            identity=content_key(
                repr(settings), words.digest, fingerprint(training), fingerprint(validation)
            ),
        )
        return cls(settings, featurizer, network.cpu(), history, tuple(m.meeting.id for m in training))

    def batch(self, meeting: Meeting, utterance_ids: Iterable[str]) -> MeetingBatch:
        """The network's input for these utterances."""
        positions = utterance_positions(meeting, utterance_ids)
        return MeetingBatch(meeting, positions, self.featurizer, self.settings.context)

    def embed(self, meeting: Meeting, utterance_ids: Sequence[str]) -> NDArray[np.float32]:
        """[utterance, 32], in the order given."""
        if not utterance_ids:
            return np.empty((0, EMBEDDING_DIMENSIONS), dtype=np.float32)
        batch = self.batch(meeting, utterance_ids)
        with torch.no_grad():
            return np.asarray(self.network(batch.features, batch).numpy())

    def save(self, folder: str | Path) -> None:
        """Write the network with the reduced word vectors, so that loading needs no other model."""
        settings = asdict(self.settings) | {
            "words": self.featurizer.words.words,
            "roles": self.featurizer.roles,
            "dialogue_acts": self.featurizer.dialogue_acts,
            "history": self.history,
            "trained_on": self.trained_on,
        }
        tensors = {"word_vectors": torch.tensor(self.featurizer.words.table), **self.network.state_dict()}
        save_model(folder, KIND, _VERSION, settings, tensors)

    @classmethod
    def load(cls, folder: str | Path) -> "PaperEncoder":
        """Read what `save` wrote."""
        saved, tensors = load_model(folder, KIND, _VERSION)
        try:
            pre, post = saved["context"]
            settings = PaperSettings(
                architecture=saved["architecture"], loss=saved["loss"], context=(pre, post)
            )
            words = WordVectors(saved["words"], tensors.pop("word_vectors").numpy())
            featurizer = Featurizer(words, tuple(saved["roles"]), tuple(saved["dialogue_acts"]))
            with seeded(0):
                network = settings.network()
            network.load_state_dict(tensors)
            history = [Epoch(*losses) for losses in saved["history"]]
            return cls(settings, featurizer, network, history, tuple(saved["trained_on"]))
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{folder}: damaged model ({type(error).__name__}: {error})") from error

"""The encoder that ships: groups utterances from words, speakers and times alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from relextract.community.gold import utterance_positions
from relextract.community.plain.features import Chosen, Features
from relextract.community.plain.linkage import Thresholds, link_communities
from relextract.community.plain.network import EnergyNetwork
from relextract.community.plain.timeline import Timeline
from relextract.community.training import seeded
from relextract.corpora.meeting import Meeting
from relextract.resources.errors import InputError, check_choice
from relextract.resources.stored import load_model, save_model

KIND = "community-encoder"
_VERSION = 1
_SHIPPED = Path(__file__).with_name("shipped")
GROUPING_TASKS = ("summary", "decisions")


@dataclass(frozen=True)
class CommunityEncoder:
    """A network and thresholds for each task. `trained_on` names the meetings whose links it learned from.

    `summary` groups utterances as the sentences of a whole summary would; `decisions` is finer, and
    gives one group for each decision. `items`, which `summarize` trains and ships with its tagger, groups the
    evidence of each item of the minutes, and needs the tagger's `tags` [utterance of the meeting, tag].
    """

    networks: Mapping[str, EnergyNetwork] = field(repr=False)
    thresholds: Mapping[str, Thresholds]
    trained_on: tuple[str, ...] = field(repr=False)

    def group(
        self,
        meeting: Meeting,
        utterance_ids: Iterable[str],
        *,
        task: str = "summary",
        tags: NDArray[np.float32] | None = None,
    ) -> list[tuple[str, ...]]:
        """Communities of these utterances, as many as the encoder finds.

        Each is in spoken order, and so is the list. Every utterance is in at least one.
        """
        positions = np.unique(utterance_positions(meeting, utterance_ids))
        ids = [meeting.utterances[position].id for position in positions]
        communities = link_communities(
            self.energies(meeting, ids, task=task, tags=tags), self.thresholds[task]
        )
        return [tuple(ids[index] for index in community) for community in communities]

    def energies(
        self,
        meeting: Meeting,
        utterance_ids: Iterable[str],
        *,
        task: str = "summary",
        tags: NDArray[np.float32] | None = None,
    ) -> NDArray[np.float32]:
        """[utterance, utterance], in the order given: the log-odds against sharing a community."""
        check_choice("task", task, self.networks)
        positions, given = np.unique(utterance_positions(meeting, utterance_ids), return_inverse=True)
        if len(positions) < 2:
            return np.full((len(given), len(given)), -np.inf, dtype=np.float32)
        features = Features(
            Timeline.of(meeting), Chosen.read(meeting, positions, None if tags is None else tags[positions])
        )
        return self.networks[task].energies(features)[np.ix_(given, given)]

    def save(self, folder: str | Path) -> None:
        """Write the encoder into `folder`."""
        tensors = {
            f"{task}/{name}": tensor
            for task, network in self.networks.items()
            for name, tensor in network.state_dict().items()
        }
        thresholds = {task: values._asdict() for task, values in self.thresholds.items()}
        tags = {task: network.tags for task, network in self.networks.items() if network.tags}
        settings = {
            "thresholds": thresholds,
            "trained_on": self.trained_on,
            **({"tags": tags} if tags else {}),
        }
        save_model(folder, KIND, _VERSION, settings, tensors)

    @classmethod
    def load(cls, folder: str | Path | None = None) -> "CommunityEncoder":
        """Read a saved encoder; by default, the one that ships."""
        folder = _SHIPPED if folder is None else folder
        saved, tensors = load_model(folder, KIND, _VERSION)
        try:
            tags = saved.get("tags") or dict.fromkeys(GROUPING_TASKS, 0)
            with seeded(0):
                networks = {task: EnergyNetwork(count) for task, count in tags.items()}
            for task, network in networks.items():
                network.load_state_dict({name: tensors[f"{task}/{name}"] for name in network.state_dict()})
            thresholds = {task: Thresholds(**saved["thresholds"][task]) for task in tags}
            return cls(networks, thresholds, tuple(saved["trained_on"]))
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{folder}: damaged model ({type(error).__name__}: {error})") from error

"""The training loop that every network here shares: Adam, best epoch by validation loss, resumable."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from relextract.community.gold import LinkedMeeting
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress
from relextract.resources.stored import load_model, save_model

CHECKPOINT = "community-checkpoint"
_CHECKPOINT_VERSION = 1


class Epoch(NamedTuple):
    """The mean losses of one pass over the training meetings."""

    training_loss: float
    validation_loss: float


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How long and where to train. `patience` stops after that many epochs without a better one."""

    epochs: int = 30
    patience: int | None = None
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.epochs < 1 or self.seed < 0 or (self.patience is not None and self.patience < 1):
            raise InputError("epochs and patience must be at least 1, and the seed at least 0")
        check_device(self.device)


def check_device(name: str) -> None:
    """Raise an `InputError` unless `name` is the CPU or a CUDA device that this machine has."""
    kind, colon, number = name.partition(":")
    if name != "cpu" and (kind != "cuda" or (colon and not number.isdecimal())):
        raise InputError(f"unknown device {name!r}; choose from cpu, cuda, cuda:N")
    if kind == "cuda" and int(number or 0) >= (present := torch.cuda.device_count()):
        raise InputError(f"device {name} is not available: PyTorch sees {present} CUDA devices; use cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed PyTorch's CPU generator for the block only, to initialise a network."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


def fingerprint(meetings: Iterable[LinkedMeeting]) -> str:
    """A digest of the meetings' words and labels."""
    return content_key(*(linked.digest for linked in meetings))


def train_network(
    network: nn.Module,
    step_losses: Callable[[np.random.Generator], Iterable[Tensor]],
    validation_loss: Callable[[], float],
    *,
    schedule: Schedule,
    learning_rate: float,
    checkpoint: Path | None = None,
    identity: str = "",
) -> list[Epoch]:
    """Train, leave the best epoch's weights in `network`, and return every epoch's losses.

    `step_losses` yields one epoch's losses lazily, and draws all its randomness from the generator
    it is given, so a resumed run equals an unbroken one. The folder `checkpoint` is written after
    every epoch, and resumed if it holds a run of the same `identity` (data and settings).
    The learning rate falls as 1 / (1 + epoch / 2), because steps of one meeting each are noisy.
    """
    optimizer = torch.optim.Adam(network.parameters(), lr=learning_rate, fused=True)
    run = content_key(identity, json.dumps([schedule.seed, learning_rate]))
    history, best = _resume(checkpoint, run, network, optimizer, schedule) if checkpoint else ([], {})
    for epoch in progress(range(len(history), schedule.epochs), "training epochs"):
        if _out_of_patience(history, schedule):
            break
        optimizer.param_groups[0]["lr"] = learning_rate / (1 + epoch / 2)
        losses = []
        for loss in step_losses(np.random.default_rng([schedule.seed, epoch])):
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            losses.append(loss.item())
        with torch.no_grad():
            history.append(Epoch(float(np.mean(losses)), validation_loss()))
        if best_epoch(history) == epoch:
            best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        if checkpoint:
            tensors = {f"best/{name}": tensor for name, tensor in best.items()}
            tensors |= {f"last/{name}": tensor for name, tensor in network.state_dict().items()}
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"adam{index}/{name}": tensor for name, tensor in state.items()}
            settings = {"run": run, "history": history}
            save_model(checkpoint, CHECKPOINT, _CHECKPOINT_VERSION, settings, tensors)
    network.load_state_dict(best)
    return history


def best_epoch(history: list[Epoch]) -> int:
    """The index of the first epoch with the lowest validation loss."""
    return min(range(len(history)), key=lambda epoch: history[epoch].validation_loss)


def _out_of_patience(history: list[Epoch], schedule: Schedule) -> bool:
    return bool(history and schedule.patience and len(history) - 1 - best_epoch(history) >= schedule.patience)


def _resume(
    folder: Path, run: str, network: nn.Module, optimizer: torch.optim.Optimizer, schedule: Schedule
) -> tuple[list[Epoch], dict[str, Tensor]]:
    if not (folder / f"{CHECKPOINT}.json").is_file():
        return [], {}
    settings, tensors = load_model(folder, CHECKPOINT, _CHECKPOINT_VERSION)
    if settings.get("run") != run:
        raise InputError(f"{folder}: holds a run with other data, settings or seed; choose another folder")
    history = [Epoch(*losses) for losses in settings["history"]]
    if len(history) > schedule.epochs:
        notice(f"{folder} already holds {len(history)} epochs; using the best of them")
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        part, name = key.split("/")
        parts.setdefault(part, {})[name] = tensor.clone()
    network.load_state_dict(parts.pop("last"))
    best = parts.pop("best")
    moments = {int(part.removeprefix("adam")): state for part, state in parts.items()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": moments})
    return history, best

"""The gradient step that the detector's networks share."""

from torch import Tensor, nn
from torch.optim.lr_scheduler import LRScheduler


def descend(model: nn.Module, loss: Tensor, schedule: LRScheduler) -> None:
    """One clipped step of the schedule's optimizer."""
    schedule.optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    schedule.optimizer.step()
    schedule.step()

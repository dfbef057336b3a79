"""Progress bars, on standard error and only on a terminal."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """Iterate over `items`, showing a bar if that takes more than a second."""
    from tqdm import tqdm

    return tqdm(items, desc=description, total=total, disable=None, leave=False, delay=1)

"""Checks the members of a JSON object as they are read."""

import datetime
from collections.abc import Iterable
from types import NoneType
from typing import Any

from relextract.resources.errors import InputError, check_choice


class JsonRecord:
    """A JSON object whose faults are reported with their place, such as `utterances[3].start`."""

    def __init__(self, data: object, place: str) -> None:
        if not isinstance(data, dict):
            raise InputError(f"{place or 'the meeting'} must be a JSON object")
        self.data: dict[str, Any] = data
        self.place = f"{place}." if place else ""

    def wrong(self, key: str, expected: str) -> InputError:
        found = f"not {str(self.data[key])[:40]!r}" if self.data.get(key) is not None else "but is missing"
        return InputError(f"{self.place}{key} must be {expected}, {found}")

    def label(self, key: str) -> str | None:
        value = self.data.get(key)
        if value is not None and type(value) not in (str, int):
            raise self.wrong(key, "a string")
        return None if value is None else str(value)

    def text(self) -> str:
        if not isinstance(text := self.data.get("text"), str):
            raise self.wrong("text", "a string")
        return text

    def date(self, key: str) -> str | None:
        value = self.label(key)
        try:
            return datetime.datetime.fromisoformat(value).date().isoformat() if value else None
        except ValueError:
            raise self.wrong(key, "a date such as 2026-03-17") from None

    def names(self, key: str) -> tuple[str, ...]:
        if not all(isinstance(name, str) for name in self.items(key)):
            raise self.wrong(key, "a list of names")
        return tuple(self.items(key))

    def seconds(self, key: str) -> float | None:
        value = self.data.get(key)
        if value is not None and not (type(value) in (int, float) and 0 <= value < 1e15):
            raise self.wrong(key, "a number of seconds, zero or more, or null")
        return None if value is None else float(value)

    def choice(self, key: str, choices: Iterable[str]) -> str | None:
        if (value := self.label(key)) is not None:
            check_choice(f"{self.place}{key}", value, choices)
        return value

    def flag(self, key: str) -> bool:
        if type(self.data.get(key)) not in (bool, NoneType):
            raise self.wrong(key, "true or false")
        return bool(self.data.get(key))

    def share(self, key: str) -> float:
        """A number from 0 to 1, and 1 if it is left out."""
        value = self.data.get(key)
        if value is not None and not (type(value) in (int, float) and 0 <= value <= 1):
            raise self.wrong(key, "a number from 0 to 1")
        return 1.0 if value is None else float(value)

    def items(self, key: str) -> list[Any]:
        value = self.data.get(key)
        if value is not None and not isinstance(value, list):
            raise self.wrong(key, "a list")
        return value or []

    def records(self, key: str) -> list["JsonRecord"]:
        return [JsonRecord(item, f"{self.place}{key}[{index}]") for index, item in enumerate(self.items(key))]

    def links(self, key: str, positions: dict[str, int]) -> tuple[str, ...]:
        links = {self._known(key, str(link), positions) for link in self.items(key)}
        return tuple(sorted(links, key=positions.__getitem__))

    def link(self, key: str, positions: dict[str, int]) -> str | None:
        link = self.label(key)
        return None if link is None else self._known(key, link, positions)

    def _known(self, key: str, link: str, positions: dict[str, int]) -> str:
        if link not in positions:
            raise InputError(f"{self.place}{key} names an unknown utterance, {link[:40]!r}")
        return link

"""`relextract rouge` as a function: line-aligned text files or JSON Lines, scored item by item."""

import codecs
import json
import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relextract.metrics.rouge import METRICS, Rouge, Score
from relextract.metrics.scores import RESAMPLES, Scores
from relextract.resources.errors import InputError, notice
from relextract.resources.progress import progress
from relextract.resources.tables import columns
from relextract.text.stems import ascii_words

_CANDIDATE_KEYS = ("candidate", "prediction", "summary", "text")
_REFERENCE_KEYS = ("references", "reference", "summary", "text")
_NAMING_KEYS = ("id", "meeting", "decision")


@dataclass(frozen=True)
class RougeReport:
    """The scores of a file of candidates: `items` line by line, and `scores` over all of them."""

    scores: Scores
    items: tuple[dict[str, Score], ...] = field(repr=False)
    signature: str
    seed: int
    resamples: int

    def to_json(self, *, per_item: bool = False) -> dict[str, Any]:
        """Scores run from 0 to 1."""
        report = {
            "schema": 1,
            "signature": self.signature,
            "items": len(self.items),
            "scores": self.scores.to_json(seed=self.seed, resamples=self.resamples),
        }
        if per_item:
            report["per_item"] = [{m: score._asdict() for m, score in item.items()} for item in self.items]
        return report

    def to_text(self) -> str:
        """A table in percent, with the signature under it."""
        rows = [["", "P", "R", "F", "95% interval of F", "mean item F"]]
        for metric in METRICS:
            intervals = self.scores.intervals(metric, seed=self.seed, resamples=self.resamples)
            interval = " to ".join(f"{100 * end:.2f}" for end in intervals["f"]) if intervals else "-"
            *means, item_f = (
                f"{100 * v:.2f}" for v in (*self.scores.mean(metric), self.scores.mean_item_f(metric))
            )
            rows.append([metric.upper(), *means, interval, item_f])
        return "\n".join([*columns(rows), "", self.signature])


@dataclass(frozen=True)
class _Line:
    texts: tuple[str, ...]
    names: dict[str, str] = field(default_factory=dict)


def score_files(
    candidates: str | Path,
    *references: str | Path,
    rouge: Rouge | None = None,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> RougeReport:
    """Score line n of `candidates` against line n of every reference file. "-" is standard input.

    Intervals resample meetings if every candidate is a JSON object that names one, else lines.
    """
    if not references:
        raise InputError("ROUGE needs at least one file of references")
    rouge = rouge or Rouge()
    written = _read(candidates, _CANDIDATE_KEYS)
    for number, line in enumerate(written, 1):
        if len(line.texts) != 1:
            raise InputError(f"{candidates}, line {number}: a candidate is one text, not a list of them")
    wanted = _aligned_references(written, candidates, references)
    items = tuple(
        rouge.score(line.texts[0], texts)
        for line, texts in progress(zip(written, wanted, strict=True), "scoring", len(written))
    )
    if blank := sum(not any(rouge.tokenize(text) for text in texts) for texts in wanted):
        notice(f"{blank} of {len(items)} items score 0 because no word of their references is counted")

    by_meeting = all("meeting" in line.names for line in written)
    groups: defaultdict[str, list[dict[str, Score]]] = defaultdict(list)
    for number, (line, item) in enumerate(zip(written, items, strict=True)):
        groups[line.names["meeting"] if by_meeting else str(number)].append(item)
    scores = Scores.collect(list(groups), groups.values(), [(len(g), len(g)) for g in groups.values()])
    counts = {len(texts) for texts in wanted}
    signature = rouge.signature(
        references=counts.pop() if len(counts) == 1 else "varying",
        items=len(items),
        bootstrap=f"{resamples}x{'meetings' if by_meeting else 'items'}",
        seed=seed,
    )
    return RougeReport(scores, items, signature, seed, resamples)


def _aligned_references(
    written: Sequence[_Line], candidates: str | Path, paths: Sequence[str | Path]
) -> list[list[str]]:
    wanted: list[list[str]] = [[] for _ in written]
    for path in paths:
        lines = _read(path, _REFERENCE_KEYS)
        if len(lines) != len(written):
            raise InputError(
                f"the files differ in length: {candidates} has {len(written)} lines and {path} has "
                f"{len(lines)}; they must have one line for each item"
            )
        for number, (candidate, line, texts) in enumerate(zip(written, lines, wanted, strict=True), 1):
            for key in sorted(candidate.names.keys() & line.names.keys()):
                if candidate.names[key] != line.names[key]:
                    raise InputError(
                        f"{path}, line {number}: its {key} is {line.names[key]!r} but the candidate's is "
                        f"{candidate.names[key]!r}; the files must be in the same order"
                    )
            texts.extend(line.texts)
    # A blank stands for "no further reference" when items have unequal numbers of them.
    return [[text for text in texts if text.strip()] or [""] for texts in wanted]


def _read(path: str | Path, keys: Sequence[str]) -> list[_Line]:
    # str.splitlines would also break at form feeds and U+2028, and shift every later line.
    rows = re.split(r"\r\n|\r|\n", _decode(path))
    if not rows[-1]:
        rows.pop()
    is_json = Path(path).suffix.lower() in (".jsonl", ".ndjson", ".json") or (
        bool(rows) and re.match(r'\s*\{\s*"', rows[0]) is not None
    )
    while is_json and rows and not rows[-1].strip():
        rows.pop()
    if not rows:
        raise InputError(f"{path}: the file is empty")
    lines = [
        _parse(row, keys, f"{path}, line {number}") if is_json else _Line((row,))
        for number, row in enumerate(rows, 1)
    ]
    texts = [text for line in lines for text in line.texts]
    if foreign := sum(any(map(str.isalpha, text)) and not ascii_words(text) for text in texts):
        notice(f"{path}: ROUGE reads only a-z and 0-9, so {foreign} of its texts count as empty")
    return lines


def _decode(path: str | Path) -> str:
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read: {error.strerror or error}") from error
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{path}: not a text file")
    return text


def _parse(row: str, keys: Sequence[str], place: str) -> _Line:
    try:
        value = json.loads(row)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place}: not JSON Lines, which has one whole JSON value on each line") from error
    names = {}
    if isinstance(value, dict):
        names = {key: str(value[key]) for key in _NAMING_KEYS if value.get(key) is not None}
        key = next((key for key in keys if key in value), None)
        if key is None:
            raise InputError(f"{place}: no text: the object has none of the keys {', '.join(keys)}")
        value = value[key]
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{place}: the text must be a string or a list of strings")
    return _Line(tuple(texts), names)

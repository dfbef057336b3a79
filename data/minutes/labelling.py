"""Turns a labeller's drafts, which cite a sheet's lines, into labels that cite times and word offsets.

python data/minutes/labelling.py WORK NAME...

WORK holds `meetings/NAME.json` (the lines of the sheet) and `drafts/NAME.json`. See `labelling.md`.
"""

import json
import re
import sys
import zlib
from pathlib import Path
from typing import Any

from nltk.stem import PorterStemmer

_STEM = PorterStemmer().stem
_FIELDS = set(
    "kind outcome weight procedure text owner due facts evidence settled subject spans superseded".split()
)


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def holds(text: str, fact: list[str]) -> bool:
    def stems(text: str) -> str:
        return f" {' '.join(map(_STEM, words(re.sub(r'(?<=[0-9])[.,](?=[0-9])', '', text))))} "

    return any(stems(alternative) in stems(text) for alternative in fact)


class Sheet:
    def __init__(self, lines: list[dict[str, Any]]) -> None:
        self.lines = lines
        self.words: list[str] = []
        self.line_of: list[int] = []
        for number, line in enumerate(lines, 1):
            self.words += words(line["text"])
            self.line_of += [number] * (len(self.words) - len(self.line_of))

    def numbers(self, cited: str) -> range:
        first, _, last = str(cited).partition("-")
        numbers = range(int(first), int(last or first) + 1)
        if not numbers or numbers[0] < 1 or numbers[-1] > len(self.lines) or len(numbers) > 30:
            raise ValueError(f"{cited!r} is no range of 1 to 30 lines of this sheet")
        return numbers

    def seconds(self, cited: str) -> list[float]:
        lines = [self.lines[number - 1] for number in self.numbers(cited)]
        return [round(lines[0]["start"], 3), round(max(line["end"] for line in lines), 3)]

    def run(self, line: int, quoted: str, evidence: set[int]) -> list[int]:
        """The offset of the run's first word, its length, and a checksum that finds it again."""
        wanted = words(quoted)
        starts = [n for n, at in enumerate(self.line_of) if abs(at - line) <= 1]
        for start in sorted(starts, key=lambda n: self.line_of[n] != line):
            if wanted and self.words[start : start + len(wanted)] == wanted:
                if not evidence.issuperset(self.line_of[start : start + len(wanted)]):
                    raise ValueError(f"the lines of {quoted!r} are not all in the evidence")
                return [start, len(wanted), zlib.crc32(" ".join(wanted).encode())]
        raise ValueError(f"{quoted!r} is not spoken word for word from line {line}")


def anchored(item: dict[str, Any], sheet: Sheet) -> dict[str, Any]:
    outcomes = ("adopted", "rejected", "deferred") if item["kind"] == "decision" else (None,)
    runs = ([item["subject"]] if item.get("subject") else []) + item["spans"]
    spoken = " ".join(quoted for _, quoted in runs)
    facts = item["facts"]
    faults = {
        f"unknown fields {set(item) - _FIELDS}": set(item) - _FIELDS,
        "kind is decision or action": item["kind"] not in ("decision", "action"),
        "weight is main or minor": item["weight"] not in ("main", "minor"),
        f"outcome is one of {outcomes}": item.get("outcome") not in outcomes,
        "procedure is minor": item.get("procedure") and item["weight"] == "main",
        "text has over 30 words": len(item["text"].split()) > 30,
        "give one to three lists of facts": not 0 < len(facts) < 4 or any(type(f) is not list for f in facts),
        "give one to three runs, at least one in spans": not item["spans"] or len(runs) > 3,
        "the runs have over 35 words": len(spoken.split()) > 35,
        "text lacks a fact": not all(holds(item["text"], fact) for fact in facts),
        "the runs lack a fact": item["weight"] == "main" and not all(holds(spoken, fact) for fact in facts),
    }
    if found := [message for message, fault in faults.items() if fault]:
        raise ValueError("; ".join(found))
    evidence = {number for cited in item["evidence"] for number in sheet.numbers(cited)}
    label = {key: value for key, value in item.items() if value is not None}
    if item["kind"] == "action":
        label |= {"owner": item.get("owner"), "due": item.get("due")}
    if item.get("settled"):
        if not evidence.issuperset(sheet.numbers(item["settled"])):
            raise ValueError("the settling line is not in the evidence")
        label["settled"] = sheet.seconds(item["settled"])
    if item.get("subject"):
        label["subject"] = sheet.run(item["subject"][0], item["subject"][1], evidence)
    label["spans"] = [sheet.run(line, quoted, evidence) for line, quoted in item["spans"]]
    return label | {
        key: list(map(sheet.seconds, item[key])) for key in ("evidence", "superseded") if item.get(key)
    }


def convert(work: Path, name: str) -> list[str]:
    """Write one meeting's labels beside this file, or return what is wrong with its draft."""
    meeting = json.loads((work / "meetings" / f"{name}.json").read_bytes())
    try:
        draft = json.loads((work / "drafts" / f"{name}.json").read_bytes())
    except (OSError, ValueError) as error:
        return [f"{name}: {error}"]
    sheet, labels, faults = Sheet(meeting["utterances"]), [], []
    for number, item in enumerate(draft, 1):
        try:
            labels.append(json.dumps(anchored(item, sheet), ensure_ascii=False))
        except (KeyError, TypeError, ValueError) as error:
            faults.append(f"{name}, item {number} ({str(item.get('text'))[:40]}): {error!r}")
    if not faults:
        path = Path(__file__).parent / meeting["folder"] / f"{name}.items.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("[" + ",\n ".join(labels) + "]\n", encoding="utf-8")
        print(f"wrote {path}: {len(labels)} items")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(f for name in sys.argv[2:] for f in convert(Path(sys.argv[1]), name)) or None)

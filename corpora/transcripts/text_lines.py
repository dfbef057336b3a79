"""Cuts a text transcript into lines, and takes off their Markdown and their leading times."""

import re
from collections import Counter
from dataclasses import dataclass

from relextract.corpora.transcripts.speakers import is_name, split_label
from relextract.corpora.transcripts.times import STAMP

_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:,? |T)"
_SECONDS = r"\d{1,6}\.\d{1,3}s?"
_TO = r" {0,3}(?:-{1,2}>|[-–—]|to) {0,3}"
_AFTER = r"(?:\s{0,9}[-–—|:](?=\s))?\s*"
BRACKETED_TIME = rf"[\[(] ?(?:{_DATE})?({STAMP})(?:{_TO}({STAMP}))? ?[\])]"
_TIMES = (
    re.compile(BRACKETED_TIME + _AFTER),
    re.compile(rf"\[ ?({_SECONDS}){_TO}({_SECONDS}) ?\]{_AFTER}"),
)
_BARE_TIME = re.compile(rf"(?:{_DATE}|@)?({STAMP})(?:{_TO}({STAMP}))?(?=$|[\s|]|: ){_AFTER}")

_RUN_IN_LABEL = re.compile(r"(?<=[.?!…])(?<!Mr\.|Ms\.|Dr\.) {1,2}(?=([^\W\d][^:.?!\n]{0,40}): )")
_MARKDOWN = re.compile(r"\*\*|^#{1,6} ", re.MULTILINE)
_PREFIX = re.compile(r"(?:>{1,3} ?){0,3}(?:(#{1,6})\s+|([-*+•◦▪●○–—·]|\d{1,3}[.)])\s+(?:\[[ xX]\] )?)?")
_RULE = re.compile(r"[-=_*~#>\s]+|```\w{0,20}")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:https?:|#|mailto:)[^()\s]{0,500}\)")
_STRONG = re.compile(r"\*\*|(?<!\w)__(?=\w)|(?<=[^\s_])__(?!\w)| ?\{#[\w:.-]{1,80}\}")
_EMPHASIS = re.compile(r"(?<![\w\\*])([*_`])(?=[^\s*_])([^*_`]{1,300})(?<=\S)\1(?!\w)")
_ESCAPE = re.compile(r"\\([-+*_.!#\[\]()<>|~&=])")


@dataclass(slots=True)
class Line:
    """A line that is not blank. `start` and `end` are its times as written; `raw` still holds them."""

    number: int
    raw: str
    text: str
    after_blank: bool
    heading: bool
    bullet: bool
    start: str | None = None
    end: str | None = None


def text_lines(text: str, name: str) -> list[Line]:
    """The lines with something on them."""
    markdown = name.lower().endswith((".md", ".markdown")) or _MARKDOWN.search(text) is not None
    lines: list[Line] = []
    after_blank = True
    for number, raw in enumerate(_restore_breaks(text).replace("\u202f", " ").split("\n"), 1):
        raw = raw.strip().lstrip("\u200e\u200f")
        if not raw or _RULE.fullmatch(raw):
            if lines and not after_blank and raw.startswith("==="):
                lines[-1].heading = True
            after_blank = True
            continue
        prefix = _PREFIX.match(raw)
        heading, bullet = prefix.groups() if prefix else (None, None)
        # A wrapped line may begin with the number that ends a sentence: "on March / 17. Next..."
        if bullet and bullet[0].isdigit() and not _may_be_numbered(bullet, lines, after_blank):
            bullet = None
        elif prefix:
            raw = raw[prefix.end() :]
        raw = _plain(raw, markdown).strip()
        if raw:
            lines.append(Line(number, raw, raw, after_blank, heading is not None, bullet is not None))
            after_blank = False
    _take_times(lines)
    return lines


def _restore_breaks(text: str) -> str:
    """Pasting can run all turns into one line. Break it before each name that keeps following a sentence."""
    counts = Counter(match[1] for match in _RUN_IN_LABEL.finditer(text))
    names = {label for label, count in counts.items() if count > 1 and is_name(label)}
    if sum(counts[name] for name in names) <= 2 * text.strip().count("\n") + 2:
        return text
    return _RUN_IN_LABEL.sub(lambda match: "\n" if match[1] in names else match[0], text)


def _may_be_numbered(number: str, lines: list[Line], after_blank: bool) -> bool:
    return after_blank or number[:-1] == "1" or lines[-1].bullet or lines[-1].heading


def _plain(text: str, markdown: bool) -> str:
    if markdown:
        text = _EMPHASIS.sub(r"\2", _STRONG.sub("", _LINK.sub(r"\1", text)))
        return _ESCAPE.sub(r"\1", text).removesuffix("\\")
    if match := re.match(r"([*_]{1,2})([^*_]{1,100})\1(?:(?<=:[*_])|(?<=:__)|(?=:))", text):
        return match[2] + text[match.end() :]
    return text


def _take_times(lines: list[Line]) -> None:
    """A time in brackets is always a stamp. A bare one may be speech ("10:30 suits me"), unless a habit."""
    bare = []
    for line in lines:
        if match := _TIMES[0].match(line.text) or _TIMES[1].match(line.text):
            line.start, line.end, line.text = match[1], match[2], line.text[match.end() :]
        elif match := _BARE_TIME.match(line.text):
            bare.append((line, match, line.text[match.end() :]))
    alone = sum(not rest for _, _, rest in bare)
    labelled = sum(split_label(rest)[0] is not None for _, _, rest in bare)
    leading = len(bare) - alone
    habit = leading * 4 >= len(lines) and (leading > 1 or labelled > 0)
    for line, match, rest in bare:
        precise = match[1].count(":") > 1 or match[2] is not None
        if rest:
            is_stamp = habit or ((precise or labelled > 1) and split_label(rest)[0] is not None)
        else:
            is_stamp = precise or alone > 1 or not match[1].strip("0:") or line is lines[0]
        if is_stamp:
            line.start, line.end, line.text = match[1], match[2], rest

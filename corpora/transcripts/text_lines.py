"""Cuts a text transcript into lines, and takes off their Markdown and their leading times."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from relextract.corpora.transcripts.line_numbers import without_line_numbers
from relextract.corpora.transcripts.speakers import is_name, split_label
from relextract.corpora.transcripts.times import RANGE, SECONDS, STAMP, TO, is_dated

_AFTER = r"(?:\s{0,9}[-–—|:](?=\s))?\s*"
BRACKETED_TIME = rf"[\[({{] ?{RANGE} ?[\])}}]"
_TIMES = (
    re.compile(BRACKETED_TIME + _AFTER),
    re.compile(rf"<{RANGE}>{_AFTER}"),
    re.compile(rf"\[ ?(?=\d+[.s])({SECONDS})(?:(?:{TO}|, ?)({SECONDS})|(?<=s)) ?\]{_AFTER}"),
)
# Copying from a page can glue the time to what follows.
_BARE_TIME = re.compile(rf"@?{RANGE}(?=$|[\s|\[<]|: |[^\W\d]){_AFTER}")

_RUN_IN_LABEL = re.compile(
    r"(?<=[.?!…])(?<!Mr\.|Ms\.|Dr\.)(?<!Mrs\.) {1,4}"
    r"(?=((?:(?:Mrs?|Ms|Dr)\. )?[^\W\d][^:.?!\n]{0,40}): )"
)
_MARKDOWN = re.compile(r"\*\*|^#{1,6} |^!\[|\d\]\(http", re.MULTILINE)
_PREFIX = re.compile(r"(?:>{1,3} ?){0,3}(?:(#{1,6})\s+|([-*+•◦▪●○–—·]|\d{1,3}[.)])\s+(?:\[[ xX]\] )?)?")
_RULE = re.compile(r"[-=_*~#>\s]+|```\w{0,20}")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((?:https?:|#|mailto:)[^()\s]{0,500}\)")
_IMAGE = re.compile(
    r"!\[[^\[\]]{0,300}\](?:\([^()]*\)|\[[^\[\]]{0,100}\])(?:\{[^{}]{0,300}\})?|<img\s[^<>]*>"
    r"|^\[[^\[\]]{1,100}\]: <?data:\S*$"
)
# Only the bold type parts a time from the name that it touches.
_BOLD_EDGE = re.compile(rf"(\*\*{STAMP}\*\*)(?=\w)|(?<=\w)(\*\*)(?=(?:\*\*)?{STAMP}\**\\?$)")
_CHAPTER = re.compile(r"Chapter \d{1,3}: .{0,100}")
_CHANGE = re.compile(r"(?:^|\s)(?:>>+|&gt;&gt;)\s*")
_STRONG = re.compile(r"\*\*|(?<!\w)__(?=\w)|(?<=[^\s_])__(?!\w)| ?\{#[\w:.-]{1,80}\}")
_EMPHASIS = re.compile(r"(?<![\w\\*])([*_`])(?=[^\s*_])([^*_`]{1,300})(?<=\S)\1(?!\w)")
_ESCAPE = re.compile(r"\\([-+*_.!#\[\]()<>|~&=])")


@dataclass(slots=True)
class Line:
    """A line that is not blank. `start` and `end` are its times as written; `raw` still holds them.

    `changes` says that someone else speaks now, as ">>" does, though the line may not say who.
    """

    number: int
    raw: str
    text: str
    after_blank: bool
    heading: bool
    bullet: bool
    start: str | None = None
    end: str | None = None
    changes: bool = False


def text_lines(text: str, name: str) -> list[Line]:
    """The lines with something on them."""
    markdown = name.lower().endswith((".md", ".markdown")) or _MARKDOWN.search(text) is not None
    lines: list[Line] = []
    after_blank, changes = True, False
    # Under quotations, ">>" is a quotation within one.
    quoted = re.search(r"^> ", text, re.MULTILINE) is not None
    for number, raw in without_line_numbers(_restore_breaks(text).replace("\u202f", " ").split("\n"), name):
        raw = _IMAGE.sub("", raw).strip().lstrip("\u200e\u200f")
        changes = changes or (raw.startswith(">>") and not quoted)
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
            is_heading = heading is not None or _CHAPTER.fullmatch(raw) is not None
            lines.append(Line(number, raw, raw, after_blank, is_heading, bullet is not None, changes=changes))
            after_blank = changes = False
    _take_times(lines)
    return _cut_at_changes(lines)


def _cut_at_changes(lines: list[Line]) -> list[Line]:
    """Start a line at each ">>", where the file uses it as captions do."""
    parts = [_CHANGE.split(line.text) for line in lines]
    ends = [part for cuts in parts for part in cuts[:-1]]
    if not (any(line.changes for line in lines) or any(end[-1:] in ("", ".", "?", "!") for end in ends)):
        return lines
    result = []
    for line, (first, *others) in zip(lines, parts, strict=True):
        if first or line.start or not others:
            result.append(replace(line, raw=line.raw.removesuffix(line.text) + first, text=first))
        result += [Line(line.number, text, text, False, False, False, changes=True) for text in others]
    return result


def _restore_breaks(text: str) -> str:
    """Pasting can run all turns into one line. Break it before each name that keeps following a sentence."""
    counts = Counter(match[1] for match in _RUN_IN_LABEL.finditer(text))
    names = {label for label, count in counts.items() if count > 1 and is_name(label)}
    breaks = text.strip().count("\n")
    # In one line that opens with a label, every name is believed, though it may speak only once.
    if not breaks and is_name(opener := split_label(text.strip())[0] or "") and (names or opener in counts):
        names = set(filter(is_name, counts))
    elif sum(counts[name] for name in names) <= 2 * breaks + 2:
        return text
    return _RUN_IN_LABEL.sub(lambda match: "\n" if match[1] in names else match[0], text)


def _may_be_numbered(number: str, lines: list[Line], after_blank: bool) -> bool:
    return after_blank or number[:-1] == "1" or lines[-1].bullet or lines[-1].heading


def _plain(text: str, markdown: bool) -> str:
    if markdown:
        text = _BOLD_EDGE.sub(r"\1\2  ", _LINK.sub(r"\1", text))
        text = _EMPHASIS.sub(r"\2", _STRONG.sub("", text))
        return _ESCAPE.sub(r"\1", text).removesuffix("\\")
    if match := re.match(r"([*_]{1,2})([^*_]{1,100})\1(?:(?<=:[*_])|(?<=:__)|(?=:))", text):
        return match[2] + text[match.end() :]
    return text


def _take_times(lines: list[Line]) -> None:
    """A time in brackets is always a stamp. A bare one may be speech ("10:30 suits me"), unless a habit."""
    bare = []
    for line in lines:
        if match := next(filter(None, (pattern.match(line.text) for pattern in _TIMES)), None):
            line.start, line.end, line.text = match[1], match[2], line.text[match.end() :]
        elif match := _BARE_TIME.match(line.text):
            bare.append((line, match, line.text[match.end() :]))
    alone = sum(not rest for _, _, rest in bare)
    labelled = sum(split_label(rest)[0] is not None for _, _, rest in bare)
    dated = sum(is_dated(match[1]) for _, match, _ in bare)
    leading = len(bare) - alone
    habit = leading * 4 >= len(lines) and (leading > 1 or labelled > 0)
    for line, match, rest in bare:
        precise = match[1].count(":") > 1 or match[2] is not None
        if rest:
            is_stamp = habit or ((precise or labelled > 1) and split_label(rest)[0] is not None)
        elif is_dated(match[1]):
            # One date and time alone on its line is the meeting's.
            is_stamp = dated > 1
        else:
            is_stamp = precise or alone > 1 or not match[1].strip("0:") or line is lines[0]
        if is_stamp:
            line.start, line.end, line.text = match[1], match[2], rest

"""Reads IRC logs, in which a scribe may type what other people say."""

import re
from collections import Counter

from relextract.corpora.transcripts.speakers import is_plausible, split_label
from relextract.corpora.transcripts.text_lines import Line
from relextract.corpora.transcripts.turns import Opening, Openings

_NICK = re.compile(r"<[ @+%]?([^<>]{1,100})>:?(?:\s+|$)")
_EVENT = re.compile(
    r"\S{1,40} (?:[\[(]\S{1,200} )?(?:has (?:joined|left|quit)(?: #\S+)?(?: [\[(].*)?"
    r"|(?:joined|left) #\S+|is now known as \S+|has changed the topic.*)"
)
_SERVER_MARK = re.compile(r"(?:-!-|\*{1,3}|-->|<--|={3})\s+")
_BOTS = frozenset(("rrsagent", "zakim", "trackbot", "agendabot", "github-bot", "gb", "chanserv", "meetbot"))
_COMMAND = re.compile(
    r"(?:present|regrets|scribe|chair|agenda|v?q|queue)[-+?=](?:\s.*)?|[-+]q|ack \S+|s/.+/.*|i/.+/.+"
    r"|(?:zakim|rrsagent|trackbot)[,:] .*|#(?:start|end)meeting.*"
    r"|(?:scribe|scribenick|present|regrets|chair|meeting|agenda|date|topic|subtopic): .*",
    re.IGNORECASE,
)
_SCRIBE = re.compile(r"scribe(?:nick)?(?:(\+)|(-)|:)\s*(.*)", re.IGNORECASE)
_CONTINUATION = re.compile(r"(?:\.{2,3}|…)\s*")


def read_chat_log(lines: list[Line]) -> tuple[list[Line], Openings, list[Line]] | None:
    """The lines of speech, where their turns open, and the lines left out. None if this is no such log."""
    nicks = [_NICK.match(line.text) for line in lines]
    typed = [
        (nick[1].strip(), line.text[nick.end() :]) if nick else (None, line.text)
        for line, nick in zip(lines, nicks, strict=True)
    ]
    labels = [_label(text)[0] for _, text in typed]
    count = sum(nick is not None for nick in nicks)
    # Published minutes leave out the scribe's own nick.
    unsigned = sum(
        nick is None and bool(label or _CONTINUATION.match(text))
        for (nick, text), label in zip(typed, labels, strict=True)
    )
    continued = any(_CONTINUATION.match(text) for _, text in typed)
    if not (2 * count > len(lines) or (count and continued and 2 * (count + unsigned) > len(lines))):
        return None
    declared = any(_SCRIBE.fullmatch(text) for _, text in typed)
    scribes = set() if declared else _habitual_scribes(typed, labels)
    kept: list[Line] = []
    skipped: list[Line] = []
    openings: Openings = {}
    quoted: dict[str | None, str] = {}
    for line, (nick, text) in zip(lines, typed, strict=True):
        if change := _SCRIBE.fullmatch(text):
            named = set(re.findall(r"[^,\s]+", change[3].lower())) or {(nick or "").lower()}
            scribes = scribes | named if change[1] else scribes - named if change[2] else named
        if _is_no_speech(nick, text, line):
            line.text = text
            skipped.append(line)
            continue
        speaker = nick
        if nick is None or _is_scribe(nick, scribes):
            label, rest = _label(text)
            if label:
                speaker, text, quoted[nick] = label, rest, label
            elif dots := _CONTINUATION.match(text):
                speaker, text = quoted.get(nick, nick), text[dots.end() :]
        if speaker is not None:
            openings[len(kept)] = Opening(speaker, text)
        kept.append(line)
    return kept, openings, skipped


def _label(text: str) -> tuple[str | None, str]:
    label, rest = split_label(text)
    return (label, rest) if label and len(label.split()) <= 3 and is_plausible(label) else (None, text)


def _is_scribe(nick: str, scribes: set[str]) -> bool:
    return nick.lower() in scribes or nick.lower().rstrip("_0123456789") in scribes


def _habitual_scribes(typed: list[tuple[str | None, str]], labels: list[str | None]) -> set[str]:
    """Those who mostly type "name: ...". Others do so only to address someone, who then answers."""
    lines = Counter(nick for nick, text in typed if not (_COMMAND.fullmatch(text) or _is_event(text)))
    quotes: Counter[str | None] = Counter()
    evident = set()
    for (nick, text), label in zip(typed, labels, strict=True):
        continues = _CONTINUATION.match(text) is not None
        quotes[nick] += continues or label is not None
        if continues or (label is not None and label not in lines):
            evident.add(nick)
    return {nick.lower() for nick in evident if nick and quotes[nick] > max(1, 0.6 * lines[nick])}


def _is_event(text: str) -> bool:
    return len(text) < 500 and _EVENT.fullmatch(text) is not None


def _is_no_speech(nick: str | None, text: str, line: Line) -> bool:
    if nick is None and (
        _SERVER_MARK.match(text) or line.bullet or text.startswith(("Log opened", "Log closed"))
    ):
        return True
    return (nick or "").lower() in _BOTS or _is_event(text) or _COMMAND.fullmatch(text[:1000]) is not None

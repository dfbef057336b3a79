"""Tells a speaker's label ("Ana Ruiz: ...") from other words before a colon ("The short version: ...")."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_LABEL = 100

_HEADER_FIELDS = """
    title, date, time, date and time, date & time, date/time, when, where, location, venue, place, subject, re,
    topic, meeting, meeting title, meeting name, meeting date, meeting id, project, duration, length, language,
    present, absent, apologies, regrets, attendees, attendee, attending, attendance, in attendance, invited,
    participants, speakers, guests, members, organizer, organiser, minutes, minutes by, note taker, notetaker,
    recorded, recording, recorded by, transcribed by, transcript, transcription, file, audio file, source,
    agenda, purpose, keywords, summary keywords, tags, start, start time, end, end time, created, from, to, cc
"""
_REMARKS = """
    note, notes, nb, n.b., ps, p.s., fyi, decision, decisions, decided, agreed, resolved, resolution, motion,
    action, actions, action item, action items, action point, todo, to do, to-do, next, next step, next steps,
    next meeting, follow-up, follow up, summary, conclusion, outcome, result, results, update, updates, status,
    question, questions, answer, issue, issues, problem, solution, proposal, suggestion, idea, option, options,
    reason, example, for example, e.g., important, warning, reminder, deadline, due, owner, vote, item, step,
    point, plan, goal, goals, risk, risks, pros, cons, budget, cost, total, background, context, discussion,
    details, overview, key points, takeaway, bottom line, first, second, third, finally, also, however, so,
    well, okay, ok, yes, no, one, two, three, again, anyway, look, listen, remember, quote, link, error, edit,
    aob, q&a, tl;dr, http, https, monday, tuesday, wednesday, thursday, friday, saturday, sunday, today,
    tomorrow, phase, part, section, agenda item, carried, approved, rejected, correction, priority, timeline,
    yeah, yep, right, sure, great, good, thanks, thank you, bye, hello, hi, hmm, um, uh, exactly, maybe, sorry
"""
HEADER_FIELDS = frozenset(entry.strip() for entry in _HEADER_FIELDS.split(","))
_NOT_SPEAKERS = HEADER_FIELDS | {entry.strip() for entry in _REMARKS.split(",")}
_SENTENCE_WORDS = frozenset(
    """the a an this that these those my our your his her their its it's i i'm i'll we we're we'll you he she it
    they is are was were be has have had will would should can do does to for with and but so or if what here
    here's there's that's let's said says one two three following thing things question point reason not
    about at in on as like quick final last first next other another new key main good bad""".split()
)
_PARTICLES = frozenset(
    "van von der den de del della di da dos du la le el al bin ibn ter of and & + - /".split()
)
_LABELLED = re.compile(rf"([^:：]{{1,{MAX_LABEL}}})(?::(?:\s+|$|(?=[^\W\d_]))|：\s*)")
_AFFILIATION = re.compile(r"[(\[|@]| [-–—] ")
_SOUNDS = re.compile(
    r"music|applau|laugh|audible|silence|crosstalk|noise|cough|sigh|blank_audio|cheer|pause|chatter|foreign"
    r"|intelligible|indistinct|clears|chuckl|gavel",
    re.IGNORECASE,
)


def is_sound(text: str) -> bool:
    """Whether words in brackets describe a sound, as in "[Laughter]", and so name nobody."""
    return _SOUNDS.search(text) is not None


def split_label(line: str) -> tuple[str | None, str]:
    """The words before a colon, if they could be a label at all, and the rest of the line."""
    match = _LABELLED.match(line)
    if match is None or not (label := match[1].strip()):
        return None, line
    return label, line[match.end() :]


def _name_words(label: str) -> list[str]:
    return (_AFFILIATION.split(label, maxsplit=1)[0].strip() or label.strip("()[]@| ")).split()


def is_remark(label: str) -> bool:
    """Whether this is a heading such as "Note", "Date" or "Action item 2"."""
    return " ".join(_name_words(label)).lower().rstrip("0123456789 #") in _NOT_SPEAKERS


def is_name(label: str) -> bool:
    """Whether the label is written as names are: a few capitalised words, in any script."""
    words = _name_words(label)
    if (
        not 0 < len(words) <= 6
        or len(label) > MAX_LABEL
        or is_remark(label)
        or words[-1][-1] in '?!,;"”。？！'
    ):
        return False
    if words[-1].endswith(".") and len(words[-1]) > 3:
        return False
    if len(words) > 1 and (words[0].isupper() or words[0] == "I") and _reads_as_sentence(words) > 1:
        return False
    cased = [word for word in words if word not in _PARTICLES and not word.endswith(("iPhone", "iPad"))]
    return any(map(str.isalpha, label)) and all(not word.islower() or _is_handle(word) for word in cased)


def _is_handle(word: str) -> bool:
    return word[0].isalpha() and any(c.isdigit() or c in "_@" for c in word)


def _reads_as_sentence(words: list[str]) -> int:
    return sum(word.lower().replace("’", "'") in _SENTENCE_WORDS for word in words)


def is_plausible(label: str) -> bool:
    """Whether the label could be a display name, however untidy, rather than the start of a sentence."""
    words = _name_words(label)
    if not 0 < len(words) <= 8 or len(label) > MAX_LABEL or is_remark(label):
        return False
    if is_name(label):
        return True
    return words[-1][-1] not in '.?!,;"”' and (len(words) == 1 or not _reads_as_sentence(words))


def choose_speakers(labels: Sequence[str | None]) -> set[str]:
    """The labels that name speakers, given each line's label or None.

    Where nearly every line has a label, untidy ones are believed. Elsewhere a label must look like
    a name or recur, and a few stray ones in a long text are not speakers at all.
    """
    counts = Counter(label for label in labels if label is not None)
    plausible = {label for label in counts if is_plausible(label)}
    if counts.total() >= 0.8 * len(labels) and 2 * sum(counts[label] for label in plausible) >= len(labels):
        return plausible | {label for label in counts if counts[label] > 2 and not is_remark(label)}
    chosen = {label for label in plausible if is_name(label) or counts[label] > 1}
    lines = sum(counts[label] for label in chosen)
    if 2 * sum(counts[label] for label in chosen if label.islower()) > lines:
        chosen |= {label for label in plausible if len(label.split()) <= 2}
    opens = any(label in chosen for label in labels[:1])
    recurs = any(counts[label] > 1 for label in chosen)
    return chosen if opens or (lines > 1 and lines * (100 if recurs else 6) >= len(labels)) else set()

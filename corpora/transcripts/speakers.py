"""Tells a speaker's label ("Ana Ruiz: ...") from other words before a colon ("The short version: ...")."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_LABEL = 100


def _entries(text: str) -> frozenset[str]:
    return frozenset(entry.strip() for entry in text.split(","))


HEADER_FIELDS = _entries("""
    absent, agenda, apologies, attendance, attendee, attendees, attending, audio file, cc, created, date,
    date & time, date and time, date/time, duration, end, end time, file, from, guests, in attendance,
    invited, keywords, language, length, location, meeting, meeting date, meeting id, meeting name,
    meeting title, members, minutes, minutes by, note taker, notetaker, organiser, organizer,
    participants, place, present, project, purpose, re, recorded, recorded by, recording, regrets, source,
    speakers, start, start time, subject, summary keywords, tags, time, title, to, topic, transcribed by,
    transcript, transcription, venue, when, where
""")
_REMARKS = _entries("""
    action, action item, action items, action point, actions, again, agenda item, agreed, also, answer,
    anyway, aob, approved, background, bottom line, budget, bye, carried, conclusion, cons, context,
    correction, cost, deadline, decided, decision, decisions, details, discussion, due, e.g., edit, error,
    exactly, example, finally, first, follow up, follow-up, for example, friday, fyi, goal, goals, good,
    great, hello, hi, hmm, however, http, https, idea, important, issue, issues, item, key points, link,
    listen, look, maybe, monday, motion, n.b., nb, next, next meeting, next step, next steps, no, note,
    notes, ok, okay, one, option, options, outcome, overview, owner, p.s., part, phase, plan, point,
    priority, problem, proposal, pros, ps, q&a, question, questions, quote, reason, rejected, remember,
    reminder, resolution, resolved, result, results, right, risk, risks, saturday, second, section, so,
    solution, sorry, status, step, suggestion, summary, sunday, sure, takeaway, thank you, thanks, third,
    three, thursday, timeline, tl;dr, to do, to-do, today, todo, tomorrow, total, tuesday, two, uh, um,
    update, updates, vote, warning, wednesday, well, yeah, yep, yes
""")
_SENTENCE_WORDS = _entries("""
    a, about, an, and, another, are, as, at, bad, be, but, can, do, does, final, first, following, for,
    good, had, has, have, he, her, here, here's, his, i, i'll, i'm, if, in, is, it, it's, its, key, last,
    let's, like, main, my, new, next, not, on, one, or, other, our, point, question, quick, reason, said,
    says, she, should, so, that, that's, the, their, there's, these, they, thing, things, this, those,
    three, to, two, was, we, we'll, we're, were, what, will, with, would, you, your
""")
_PARTICLES = _entries("""
    &, +, -, /, al, and, bin, da, de, del, della, den, der, di, dos, du, el, ibn, la, le, of, ter, van,
    von
""")
_REMARK_ENDINGS = _entries(
    "action, agenda, date, decision, item, note, plan, question, step, summary, update"
)
_NOT_SPEAKERS = HEADER_FIELDS | _REMARKS
_LABELLED = re.compile(rf"([^:：]{{1,{MAX_LABEL}}})(?::(?:\s+|$|(?=[^\W\d_]))|：\s*)")
_AFFILIATION = re.compile(r"[(\[|@]| [-–—] ")
_SOUNDS = re.compile(
    r"\b(?:music|applause|laugh(?:s|ter|ing)?|inaudible|silence|crosstalk|noise|cough(?:s|ing)?|sighs?|blank_audio"
    r"|cheer(?:s|ing)|pause|chatter|foreign|unintelligible|indistinct|clears|chuckles|gavel)\b",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:speaker|participant|person|spk)[ _]?(?:\d{1,3}|[a-z?])", re.IGNORECASE)


def is_sound(text: str) -> bool:
    """Whether words in brackets describe a sound, as in "[Laughter]", and so name nobody."""
    words = text.split()
    if sum(word.istitle() and not (_SOUNDS.match(word) or word.endswith("ing")) for word in words) > 1:
        return False
    return _SOUNDS.search(text) is not None or (text.islower() and text.endswith("ing"))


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
    heading = " ".join(_name_words(label)).lower().rstrip("0123456789 #")
    heading = re.sub(r"(?<=\w) [a-e]$", "", heading)
    return heading in _NOT_SPEAKERS or heading.rpartition(" ")[2].removesuffix("s") in _REMARK_ENDINGS


def is_name(label: str) -> bool:
    """Whether the label is written as names are: a few capitalised words, in any script."""
    if _NUMBERED.fullmatch(label):
        return True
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


def is_bot(label: str) -> bool:
    """Whether this could name a note-taking program, though it ends as a heading does: "Ana's AI notes"."""
    words = _name_words(label)
    return 1 < len(words) <= 8 and label.lower() not in _NOT_SPEAKERS and words[-1].lower() == "notes"


def is_phrase(label: str) -> bool:
    """Whether the label has a capital only at its start, as "Biggest worry" does."""
    words = _name_words(label)
    return len(words) > 1 and words[0].istitle() and words[-1].islower() and not is_name(label)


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

"""Recognises what surrounds the speech in a text transcript: titles, generated notes and tools' notices."""

import re

from relextract.corpora.transcripts.speakers import HEADER_FIELDS, split_label

_LONGEST = 300
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:[a-z]{{3,9}},? )?(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}"
    rf"|\d\d?(?:st|nd|rd|th|\.)? {_MONTH},? \d{{4}}"
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{2,4})(?:[-–,•|:.\d ]|[ap]m|at|utc|gmt)*",
    re.IGNORECASE,
)
_ENDS = r"(?:transcription|meeting|recording) ended after \d[\d:]*\W*(?:this .*)?"
_END = re.compile(_ENDS, re.IGNORECASE)
_TOOL_NOTICE = re.compile(
    rf"{_ENDS}|this (?:editable )?transcript was (?:computer )?generated .*"
    r"|transcribed by (?:https?://)?\w+\.\w\S*|ai-generated content may be incorrect\.?"
    r"|\((?:transcribed|this file is longer) [^()]*(?:upgrade|unlimited)[^()]*\)|view recording\b.*https?://\S+"
    r"|[\[(]?end of (?:the )?(?:transcript(?:ion)?|audio)[\])]?|\[end of recording\]|page \d+ of \d+",
    re.IGNORECASE,
)
_EVENT = re.compile(
    r"[^:.?!]{0,100}(?:\.[^:.?!]{1,40})? (?:started|stopped) transcription"
    r"|.{1,100} (?:joined|left) the meeting"
)
_TRANSCRIPT_HEADING = re.compile(
    r"\W{0,4}(?:(?:full|meeting|raw|call) )?transcript(?:ion)?\W{0,3}|[^:]{1,200} [-–—] transcript",
    re.IGNORECASE,
)
_NOTES_HEADING = re.compile(
    r"\W{0,4}(?:(?:ai|meeting|quick|suggested|executive) )?(?:notes(?: by \w+)?|summary(?: keywords)?|recap"
    r"|details|overview|action items|next steps|key (?:points|takeaways)|agenda)\W{0,3}",
    re.IGNORECASE,
)
_ATTENDEES = (
    r"(?:(?:meeting|list of|also|others|members|staff|guests) )?"
    r"(?:attendees|attendance|attending|in attendance|participants|present|speakers|people)"
)
_HEADING = r"\W{{0,4}}(?:{})(?: \(\d+\))?[:\s]{{0,3}}"
_ATTENDEES_HEADING = re.compile(_HEADING.format(_ATTENDEES), re.IGNORECASE)
_PEOPLE_HEADING = re.compile(
    _HEADING.format(rf"{_ATTENDEES}|(?:members )?absent|apologies|regrets|excused|invited|guests"),
    re.IGNORECASE,
)
# A link back into the recording shows that the tool wrote it, and where it ends.
_ANNOTATION = re.compile(
    r"\b[A-Z]{4,20}(?: [A-Z]{2,20}){0,2}(?::.{0,500}?)?"
    r" [-–] (?:WATCH|VIEW|LISTEN|PLAY)[A-Z ]{0,12}: https?://\S+"
)
_REACTION = re.compile(
    r"(?:Reacted to [\"“].*[\"”] with \S{1,12}|Removed an? \S{1,12} (?:reaction )?from [\"“].*[\"”])$"
    r"|Replying to [\"“].{0,100}?(?:\.\.\.|…|(?=.$))[\"”]:?"
)
_TITLE = re.compile(r".*(?:-Meeting (?:Recording|Transcript)|[-–—] Transcript)|(?:\d+[hms] ?){1,3}")


def is_date(text: str) -> bool:
    """Whether the text is a date, perhaps with a time."""
    return len(text) <= _LONGEST and _DATE.fullmatch(text) is not None


def is_tool_notice(text: str) -> bool:
    """Whether a meeting tool wrote this line, as with "Transcription ended after 00:02:14"."""
    if len(text) > _LONGEST:
        return False
    event = text.endswith(("transcription", "meeting")) and _EVENT.fullmatch(text) and _names_someone(text)
    return bool(event or _TOOL_NOTICE.fullmatch(text))


def _names_someone(event: str) -> bool:
    # "Ana Ruiz left the meeting" is an event, and "I think Ana left the meeting" is speech.
    words = event.split()[: -2 if event.endswith("transcription") else -3]
    if ": " in event or not words or words[0].lower() in ("i", "we", "he", "she", "they"):
        return False
    return event.endswith("transcription") or not any(word.isalpha() and word.islower() for word in words)


def is_end_notice(text: str) -> bool:
    """Whether this line closes a transcript."""
    return len(text) <= _LONGEST and _END.fullmatch(text) is not None


def is_transcript_heading(text: str) -> bool:
    """Whether this line announces that the speech starts below."""
    return len(text) <= _LONGEST and not text.islower() and _TRANSCRIPT_HEADING.fullmatch(text) is not None


def is_notes_heading(text: str) -> bool:
    """Whether this line announces a summary, an agenda or the like."""
    return len(text) <= _LONGEST and not text.islower() and _NOTES_HEADING.fullmatch(text) is not None


def is_people_heading(text: str) -> bool:
    """Whether this line announces a list of people, present or not."""
    return len(text) <= _LONGEST and _PEOPLE_HEADING.fullmatch(text) is not None


def is_attendees_heading(text: str) -> bool:
    """Whether this line announces the people who were there."""
    return len(text) <= _LONGEST and _ATTENDEES_HEADING.fullmatch(text) is not None


def without_annotations(text: str) -> str:
    """The speech without a tool's linked notes, or a chat's quotation of the message that it answers."""
    if quotation := _REACTION.match(text[:_LONGEST]):
        text = text[quotation.end() :].strip()
    return _ANNOTATION.sub("", text).strip() if ": http" in text else text


def is_title_block(text: str) -> bool:
    """Whether this is a date, a duration, a tool's title or a field such as "Present: ..."."""
    label, _ = split_label(text)
    if label is not None and (label.lower() in HEADER_FIELDS or is_people_heading(label)):
        return True
    return (
        is_date(text)
        or is_transcript_heading(text)
        or (len(text) <= _LONGEST and bool(_TITLE.fullmatch(text)))
    )

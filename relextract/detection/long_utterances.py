"""Cuts long utterances into sentences. Readers do that, but a `Meeting` or its JSON may hold whole turns."""

from collections.abc import Sequence
from dataclasses import replace

from relextract.corpora.meeting import Meeting, Utterance
from relextract.corpora.transcripts.pieces import Piece
from relextract.corpora.transcripts.sentences import MAX_WORDS, to_utterances


def in_sentences(meeting: Meeting) -> tuple[Meeting, dict[str, Utterance]]:
    """The meeting as the taggers read it, and by id the utterance that each of its own is part of."""
    parts = [(part, whole) for whole in meeting.utterances for part in _sentences(whole)]
    if len(parts) == len(meeting.utterances):
        return meeting, {whole.id: whole for whole in meeting.utterances}
    cut = Meeting(meeting.id, tuple(replace(part, id=str(n)) for n, (part, _) in enumerate(parts)))
    return cut, {str(n): whole for n, (_, whole) in enumerate(parts)}


def _sentences(whole: Utterance) -> Sequence[Utterance]:
    if len(whole.text.split()) <= 2 * MAX_WORDS:
        return [whole]
    return to_utterances([Piece(whole.speaker, whole.start, whole.end, whole.text)], whole.id)

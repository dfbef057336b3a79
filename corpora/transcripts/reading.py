"""From a file to a meeting: detects the layout and calls its reader."""

import json
from pathlib import Path

from relextract.corpora.labelled import meeting_from_json
from relextract.corpora.meeting import Meeting
from relextract.corpora.transcripts.captions import read_captions
from relextract.corpora.transcripts.decoding import decode
from relextract.corpora.transcripts.sentences import to_utterances

LAYOUTS = ("vtt",)


def read_transcript(path: str | Path, *, layout: str | None = None, encoding: str | None = None) -> Meeting:
    """Read one transcript."""
    return parse_transcript(Path(path).read_bytes(), str(path), layout=layout, encoding=encoding)


def parse_transcript(
    data: bytes, name: str, *, layout: str | None = None, encoding: str | None = None
) -> Meeting:
    """Read a transcript's bytes."""
    text = decode(data, name, encoding)
    if text.startswith("{"):
        return meeting_from_json(json.loads(text), name)
    return Meeting(Path(name).stem, to_utterances(read_captions(text, name), name))

import io
import json
import warnings
import zipfile
from itertools import groupby

import pytest

from relextract.corpora.transcripts import parse_transcript


class Reading:
    """A transcript as it was read, with the notices that reading it gave."""

    def __init__(self, content, name="meeting", **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            data = content.encode() if isinstance(content, str) else content
            self.meeting = parse_transcript(data, name, **options)
        self.notices = "\n".join(str(warning.message) for warning in caught)
        self.utterances = self.meeting.utterances
        self.texts = [u.text for u in self.utterances]
        turns = [list(turn) for _, turn in groupby(self.utterances, lambda u: u.speaker)]
        self.turns = [(turn[0].speaker, " ".join(u.text for u in turn)) for turn in turns]
        self.starts = [turn[0].start for turn in turns]


@pytest.fixture(scope="session")
def read():
    """Reads text, bytes or JSON data as a transcript."""
    return Reading


@pytest.fixture(scope="session")
def docx():
    """Builds a Word file around the XML of its body."""

    def build(body, prolog=""):
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        xml = f'{prolog}<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", xml)
        return stream.getvalue()

    return build

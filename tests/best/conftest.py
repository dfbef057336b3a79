import pytest

from relextract.corpora.meeting import Meeting, Utterance
from relextract.records.documents import DecisionDocument


@pytest.fixture(scope="session")
def document_of():
    """A plain document of these lines, in a meeting that opens with the lines `before`."""

    def build(*lines, before=()):
        utterances = tuple(
            Utterance(f"u{n}", None, None, None, text) for n, text in enumerate([*before, *lines])
        )
        return DecisionDocument(Meeting("meeting", utterances), utterances[len(before) :])

    return build


@pytest.fixture(scope="session")
def talk_about_a_kettle():
    return [
        "We are here to design a kettle.",
        "Our kettle has to be cheap.",
        "The handle of the kettle gets hot.",
        "A small kettle boils faster.",
        "People keep their kettle for years.",
        "What goes on the kettle?",
        "The old kettle leaked.",
    ]

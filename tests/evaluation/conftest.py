import pytest

from relextract.corpora.meeting import Meeting, SummarySentence, Utterance


@pytest.fixture
def toy_meeting():
    """Builds a meeting from its utterances' texts and {abstract: indices of its utterances}."""

    def build(texts, decisions, id="m", section="decisions", **labels):
        utterances = tuple(Utterance(f"u{n}", "A", n, n + 1, text) for n, text in enumerate(texts))
        summary = tuple(
            SummarySentence(f"{id}.d{number}", section, text, tuple(f"u{n}" for n in links))
            for number, (text, links) in enumerate(decisions.items())
        )
        return Meeting(id, utterances, summary, labelled=True, **labels)

    return build

import pytest

from relextract.corpora import Meeting, Utterance
from relextract.detection.training.exchanges import read_exchanges
from relextract.records.documents import DecisionDocument, true_documents
from relextract.relations import RelationModel
from relextract.syntax import parse_texts
from relextract.wording.clauses import clauses
from relextract.wording.grounding import FRAME_WORDS, ungrounded_words
from relextract.wording.phrasing import SHIPPED, Phraser


def meeting_of(*texts):
    return Meeting("m", tuple(Utterance(f"u{n}", None, None, None, text) for n, text in enumerate(texts)))


@pytest.fixture(scope="module")
def word():
    model, phraser = RelationModel.load(SHIPPED), Phraser.load()

    def word(*texts):
        meeting = meeting_of(*texts)
        (posterior,) = model.posteriors([DecisionDocument(meeting, meeting.utterances)])
        return phraser.word(posterior, meeting.utterances[-1])

    return word


@pytest.mark.parametrize(
    ("spoken", "sentence"),
    [
        ("Okay, so um I think we should just hire two more gardeners.", "Hire two more gardeners."),
        ("Right, we're closing the Leeds office on 3 May.", "Close the Leeds office on 3 May."),
        ("We won't renew the Acme contract, because it costs too much.", "Do not renew the Acme contract."),
        ("I don't think we should sell the van.", "Do not sell the van."),
        ("Why don't we sell the van?", "Sell the van."),
        ("Staff recommend closing the east gate at dusk.", "Close the east gate at dusk."),
        ("I was thinking three shorter lessons a week.", "Three shorter lessons a week."),
        ("Let's not raise the fee to $12.50.", "Do not raise the fee to $12.50."),
        ("We have decided not to appeal the ruling.", "Do not appeal the ruling."),
        ("I move to approve the budget of 40,000 euros.", "Approve the budget of 40,000 euros."),
        ("I move that the fee be raised to ten pounds.", "The fee will be raised to ten pounds."),
        ("So we move to Leeds in June.", "Move to Leeds in June."),
        ("If nobody objects, we'll paint the hall green.", "Paint the hall green."),
        ("If it rains, we'll cancel the picnic.", "If it rains, cancel the picnic."),
        (
            "We'll buy the kiln, but only if the grant arrives.",
            "Buy the kiln, but only if the grant arrives.",
        ),
        ("Shall we say a three-month trial?", "A three-month trial."),
        ("We'll repaint the, old shed.", "Repaint the old shed."),
        ("Nobody parks in the yard, can't we turn the yard into a garden?", "Turn the yard into a garden."),
        ("We'll close the gate at, let's say, nine.", "Close the gate at, let's say, nine."),
        ("My advice is to sell the van.", "Sell the van."),
        ("The proposal before you is to close the east gate.", "Close the east gate."),
        ("What I'd propose is renting a bigger van.", "Rent a bigger van."),
        ("I'd like us to buy two ladders.", "Buy two ladders."),
        ("How about renting a bigger van?", "Rent a bigger van."),
    ],
)
def test_sentences(word, spoken, sentence):
    assert word(spoken).text == sentence


@pytest.mark.parametrize(
    "spoken",
    [
        "I doubt we should sell the van.",
        "It's not that we should sell the van.",
        "Nobody said we should sell the van.",
        "I'm not sure we can sell the van.",
        "We don't have to sell the van.",
        "We should never sell the van.",
        "We decided against selling the van.",
        "We should stop trying to sell the van.",
    ],
)
def test_no_draft_reverses_what_was_said(spoken):
    sentences = [clause.sentence() for clause in clauses(parse_texts([spoken])[0])]
    assert sentences
    assert not {"Sell the van.", "We should sell the van.", "We can sell the van."} & set(sentences)


def test_content_comes_from_the_proposal(word):
    wording = word("We could move the choir to Thursdays.", "Great, let's do that.")
    assert (wording.text, wording.source.id) == ("Move the choir to Thursdays.", "u0")


@pytest.mark.parametrize(("cue", "negated"), [("I don't think we should", True), ("Why don't we", False)])
def test_relations_carry_the_polarity_of_the_sentence(word, cue, negated):
    spoken = f"{cue} sell the old van."
    (relation,) = word(spoken).relations
    assert (relation.indicator, spoken[slice(*relation.argument_span)]) == ("sell", "the old van")
    assert relation.negated is negated


def test_without_a_clause_the_cleaned_anchor_is_given(word):
    assert word("Um, yeah, so be be it").text == "Yeah, so be it."


def test_grounding_allows_inflections_and_frame_words_only():
    meeting = meeting_of("We're gonna be using the L_E_D_s that Zoë bought.")
    assert len(FRAME_WORDS) <= 20
    assert ungrounded_words("Do not use or buy an LED for Zoë.", meeting) == ["or"]
    assert ungrounded_words("Use 12 lamps.", meeting) == ["12", "lamps"]


def test_an_ungrounded_draft_is_never_chosen(word, monkeypatch):
    monkeypatch.setattr("relextract.wording.clauses.Clause.sentence", lambda self: "Pave the remote.")
    assert word("So we'll pave Main Street.").text == "So we'll pave Main Street."


def test_unseen_exchanges_are_worded_from_their_own_words(request):
    exchanges = read_exchanges(request.config.rootpath / "data/exchanges/test")
    documents = true_documents(exchange.to_meeting() for exchange in exchanges)
    phraser = Phraser.load()
    for document, posterior in zip(documents, RelationModel.load(SHIPPED).posteriors(documents), strict=True):
        wording = phraser.word(posterior, document.utterances[-1])
        assert ungrounded_words(wording.text, document.meeting) == []
        assert all(relation.utterance == wording.source.id for relation in wording.relations)

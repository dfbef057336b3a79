import random

import pytest

from relextract.evaluation import Rouge, content_stems
from relextract.records.documents import true_documents
from relextract.wording.grounding import ungrounded_words
from relextract.wording.reading import read
from relextract.wording.selection import Expectation, extract
from relextract.wording.subject import main_subject


def written(document, *wanted, without=()):
    """The summary when only the words `wanted` are likely."""
    (reading,) = read([document])
    stems = content_stems(" ".join(wanted))
    return extract(reading, [0.9 if term.stem in stems else 0.01 for term in reading.terms], without).text


@pytest.mark.parametrize(
    ("spoken", "wanted", "expected"),
    [
        ("So, um, I think we'll probably paint the fence.", "fence", "We will paint the fence."),
        ("We close the pool because the boiler broke.", "pool", "We close the pool."),
        ("We won't renew the lease.", "lease", "We will not renew the lease."),
        ("We won’t renew the lease.", "lease", "We will not renew the lease."),
        ("We sell the van to Priya for $4,500.", "van", "We sell the van to Priya for $4,500."),
        ("We order chairs, desks and lamps.", "chairs", "We order chairs, desks and lamps."),
        ("Why don't we hire a plumber?", "plumber", "Hire a plumber."),
        ("Can't we hire a plumber?", "plumber", "Can't we hire a plumber?"),
        ("We go with plan A.", "plan", "We go with plan A."),
        ("We have six.", "", "We have six."),
    ],
)
def test_a_word_is_written_within_its_clause(document_of, spoken, wanted, expected):
    assert written(document_of(spoken), wanted) == expected


@pytest.mark.parametrize(
    ("spoken", "kept"),
    [
        ("I don't think we need a second crane.", "not think"),
        ("I doubt we need a second crane.", "doubt"),
        ("If we get a second crane, the wall goes up sooner.", "If"),
        ("We decided against the crane.", "against"),
        ("We get rid of the crane.", "rid"),
        ("We use a hoist instead of the crane.", "instead"),
    ],
)
def test_a_phrase_is_not_cut_out_of_what_denies_or_supposes_it(document_of, spoken, kept):
    assert kept in written(document_of(spoken), "crane", without=["safeguards"])


@pytest.mark.parametrize("reversal", ["We will not pay for a mural.", "Drop it.", "That's not possible."])
def test_a_later_reversal_is_kept_whatever_its_gain(document_of, reversal):
    document = document_of("We could have a mural.", reversal)
    assert written(document, "mural", without=["safeguards"]) == "We could have a mural."
    assert reversal[1:] in written(document, "mural")


def test_an_amount_in_a_written_utterance_is_kept(document_of):
    document = document_of("We buy the boiler. It costs 900 pounds.")
    assert "900" not in written(document, "boiler", without=["safeguards"])
    assert "900 pounds" in written(document, "boiler")


def test_the_subject_is_named_only_where_it_goes_unsaid(document_of, talk_about_a_kettle):
    implied = document_of("We use steel.", before=talk_about_a_kettle)
    assert written(implied, "steel") == "For the kettle, we use steel."
    assert written(implied, "steel", without=["subject"]) == "We use steel."
    assert (
        written(document_of("The kettle is steel.", before=talk_about_a_kettle), "steel")
        == "The kettle is steel."
    )


def test_the_subject_is_not_implied_once_the_talk_has_left_it(document_of, talk_about_a_kettle):
    aside = ["And so it was that we did all of that, as we do."] * 90
    document = document_of("We meet on Friday.", before=[*talk_about_a_kettle * 40, *aside])
    assert main_subject(document.meeting) == "kettle"
    assert written(document, "Friday") == "We meet on Friday."


def test_a_subject_that_never_stands_alone_keeps_its_second_word(document_of, talk_about_a_kettle):
    lines = [line.replace("kettle", "solar oven") for line in talk_about_a_kettle]
    assert main_subject(document_of(*lines).meeting) == "solar oven"


def test_a_meeting_about_several_things_has_no_subject(document_of, talk_about_a_kettle, example):
    both = [text for line in talk_about_a_kettle for text in (line, line.replace("kettle", "toaster"))]
    assert main_subject(document_of(*both).meeting) is None
    assert not any(main_subject(meeting) for meeting in example.meetings)


def test_the_expected_score_is_rouge_when_the_abstract_is_certain(document_of):
    (reading,) = read([document_of("Lorries, vans, cars, bikes, boats, trains, trams, buses and cars.")])
    # Nine terms make the expected length 3.6, so compare between abstracts of three and four words.
    certain = [float(term.stem in ("van", "car", "boat")) for term in reading.terms]
    score = Expectation(reading, certain, None, bigrams=False).score(range(9))
    shorter, longer = (
        Rouge().score(reading.parses[0].text, abstract)["rouge-1"].f
        for abstract in ("vans cars boats", "vans cars boats ferries")
    )
    assert score == pytest.approx(1 / (0.4 / shorter + 0.6 / longer), abs=1e-4)


def test_any_probabilities_give_a_grounded_sentence(example):
    generator = random.Random(0)
    for reading in read(true_documents(example.meetings)):
        text = extract(reading, [generator.random() ** 3 for _ in reading.terms]).text
        assert text[-1] in ".?"
        assert not text[0].islower()
        assert not ungrounded_words(text, reading.document.meeting)

"""Wording from tags that the test writes: the words in brackets are those that the tagger would choose."""

import numpy as np
import pytest

from relextract import Meeting, Utterance
from relextract.corpora.speech import clean_speech
from relextract.records.tags import Reading, Tag, Tags, WordTag
from relextract.text.casing import readable_texts
from relextract.text.values import conflicts
from relextract.wording.sentences import SpanRanker
from relextract.wording.topics import topics


def worded(*lines, about="", doubted=()):
    """Each line is a tag and a text. The anchor is the first that states. `doubted` may be no evidence."""
    words = [text.replace("[", "").replace("]", "").split() for _, text in lines]
    utterances = np.full((len(lines), len(Tag)), -6, np.float32)
    rows = []
    for logits, (tag, text) in zip(utterances, lines, strict=True):
        logits[[tag, Tag.EVIDENCE]], inside = 6, False
        for word in text.split():
            inside |= "[" in word
            marks = {
                WordTag.IN_SPAN: inside,
                WordTag.FACT: inside,
                WordTag.FIRST: "[" in word,
                WordTag.LAST: "]" in word,
            }
            rows.append([6 if marks.get(each) else -6 for each in WordTag])
            inside &= "]" not in word
    utterances[list(doubted), Tag.EVIDENCE] = 0.5
    tags, anchor = (
        Tags(words, utterances, np.array(rows, np.float32)),
        [tag for tag, _ in lines].index(Tag.STATES),
    )
    numbers, spread = range(len(lines)), np.ones((len(rows), 3), np.float32)
    speakers, grouped, between = list(map(str, numbers)), [True] * len(lines), np.zeros_like(utterances)
    reading = Reading(tags, tags, numbers, tags.offsets, speakers, anchor, spread, grouped, between)
    return SpanRanker.load().word(reading, about).text


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("So I think we should [hire two gardeners], right?", "Hire two gardeners."),
        ("Then we will not [support the old kiosks].", "We will not support the old kiosks."),
        ("I don't think we should [merge it].", "I don't think we should merge it."),
        ("Why don't we [paint the hall]?", "Paint the hall."),
        ("No, we'll [paint the hall].", "Paint the hall."),
        ("Unless it rains, we'll [lay the turf].", "Unless it rains, we'll lay the turf."),
        ("We'll [sign the lease] subject to a survey, okay?", "Sign the lease subject to a survey."),
        (
            "Let's [raise the limit to two] hundred litres and move on.",
            "Raise the limit to two hundred litres.",
        ),
        ("Let's [train the managers], and then the staff.", "Train the managers, and then the staff."),
        ("We'll [order 40] so that it lasts.", "Order 40."),
        ("We'll [take lot No.] 7, then.", "Take lot No. 7."),
        ("We'll [send it to] the board tomorrow, Sam.", "Send it to the board."),
    ],
)
def test_a_cut_never_changes_the_meaning(spoken, written):
    assert worded((Tag.STATES, spoken)) == written


def test_topics_are_whole_noun_phrases_that_are_not_denied():
    words = "We looked at the new parking permits yesterday, and there is no budget.".split()
    facts = np.isin(words, ["parking", "budget."]).astype(np.float32)
    (run,) = topics(Tags([words], np.zeros((1, len(Tag))), np.zeros((len(words), len(WordTag)))), facts)
    assert words[run.start : run.stop] == ["new", "parking", "permits"]


def test_a_bare_motion_takes_its_subject_and_a_doubtful_one_is_shown_as_a_guess():
    lines = (Tag.NAMES_SUBJECT, "Next is [the Mill Lane contract]."), (Tag.STATES, "I move [approval].")
    assert worded(*lines) == "The Mill Lane contract: approval."
    assert worded(*lines, doubted=[0]) == "Approval (the Mill Lane contract?)."


def test_a_sentence_that_holds_its_facts_gets_no_guess():
    lines = (Tag.NAMES_SUBJECT, "On to [transport]."), (Tag.STATES, "We'll [buy two Ford vans for $40,000].")
    assert worded(*lines, doubted=[0]) == "Buy two Ford vans for $40,000."


@pytest.mark.parametrize(
    ("proposal", "change", "written"),
    [
        ("[Print four hundred flyers].", "We only need 250.", "Print 250 flyers."),
        ("[Open on Monday].", "Tuesday is better.", "Open on Tuesday."),
        ("[Buy 3 desks and 6 lamps].", "Make that 4.", "Buy 3 desks and 6 lamps … Make that 4."),
    ],
)
def test_a_later_value_replaces_the_earlier_one_or_is_quoted(proposal, change, written):
    assert worded((Tag.STATES, proposal), (Tag.CHANGES, change)) == written


@pytest.mark.parametrize(
    ("first", "second", "kinds"),
    [
        ("grant $5,000 to the choir", "grant 5000 to the choir", set()),
        ("hire two cooks", "hire 2 cooks", set()),
        ("hire two cooks", "hire three cooks", {"number"}),
        ("ship on March 17", "ship on the 17th", set()),
        ("close the York depot in May", "close the Hull depot in June", {"name", "date"}),
    ],
)
def test_conflicts_ignore_how_a_value_is_written(first, second, kinds):
    assert conflicts(first.split(), second.split()) == kinds


def test_capitals_become_sentence_case_of_the_same_length():
    texts = ["I MOVE TO PUT CA-3 OFF TO MAY 4 AS WE MAY NEED ODA'S VOTE.", "AYE."]
    meeting = Meeting("m", tuple(Utterance(text, "Oda", None, None, text) for text in texts))
    assert readable_texts(meeting) == ["I move to put CA-3 off to May 4 as we may need Oda's vote.", "Aye."]


def test_units_are_no_fillers():
    assert (
        clean_speech("Use a 5 um mesh, um, and 100 Ah, or 20 um, more.").text
        == "Use a 5 um mesh, and 100 Ah, or 20 more."
    )


def test_a_hint_chooses_among_spoken_subjects_and_adds_no_word():
    lines = [(Tag.NAMES_SUBJECT, f"Next is [the {name} contract].") for name in ("Harker", "Delmar")]
    lines.append((Tag.STATES, "I move [approval]."))
    for name in ("Harker", "Delmar"):
        text = worded(*lines, about=f"Pay {name} a million.")
        assert name in text and "million" not in text

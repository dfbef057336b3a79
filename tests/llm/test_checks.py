import pytest

from relextract.llm.checks import fault, is_spoken, vote_failed
from relextract.llm.numbers import with_digits

PARTICULAR, NEGATION = "a name, number or date", "a negation"
AWARD = "I move to award the mill lane contract to harker for sixty-eight thousand dollars, from March 17th."


@pytest.mark.parametrize(
    ("spoken", "digits"),
    [
        ("two hundred and fifty-one thousand three hundred", "251300"),
        ("$1,200,000.00 or 1.2 million or one point two million", "1200000 or 1200000 or 1200000"),
        ("68k by the twenty-first at 10:00", "68000 by the 21 at 10"),
        ("twenty twenty four", "20 24"),
        ("two dozen and version 1.2.3", "24 and version 1.2.3"),
        ("three, four", "3 , 4"),
    ],
)
def test_numbers_are_read_by_value(spoken, digits):
    assert " ".join(with_digits(spoken)) == digits


@pytest.mark.parametrize(
    ("said", "text", "cause"),
    [
        (AWARD, "Award the Mill Lane contract to Harker for $68,000, from 17 March.", None),
        (AWARD, "Mill Lane: Award Ana's contract to Harker.", None),
        (AWARD, "Award the Mill Lane contract to Parker.", PARTICULAR),
        (AWARD, "Parker gets the Mill Lane contract.", PARTICULAR),
        (AWARD, "Parker to take the Mill Lane contract.", PARTICULAR),
        (AWARD, "Award the contract to Harker for $68.", PARTICULAR),
        (AWARD, "Award the contract to Harker for eighty thousand dollars.", PARTICULAR),
        (AWARD, "Award the contract to Harker from May 17.", PARTICULAR),
        (AWARD, "Award the contract to Harker by friday.", PARTICULAR),
        (AWARD, "Award the contract to Harker next week.", PARTICULAR),
        (AWARD, "Do not award the contract to Harker.", NEGATION),
        (AWARD, "Sell the library and close the pool.", "other words"),
        (AWARD, "", "no short sentence"),
        (AWARD, "Award the contract " * 14, "no short sentence"),
        ("Open on March 3 and close on June 17.", "Open on March 17.", PARTICULAR),
        ("Open on March 3. Make that the 17th.", "Open on March 17.", None),
        ("Merge the web rtc pull request in twenty twenty four.", "Merge the WebRTC PR in 2024.", None),
        ("Close the issue, and open a new issue later.", "Close the issue and open a new one.", None),
        ("We'll hire two interns.", "Hire one intern.", PARTICULAR),
        ("We won't buy the van.", "Buy the van.", NEGATION),
        ("We won't buy the van.", "Do not buy the van.", None),
        ("We decided against the van.", "Buy the van.", NEGATION),
        ("Let's launch without the dark mode.", "Launch with the dark mode.", NEGATION),
        ("Let's cancel the March 25th session.", "Approve the March 25th session.", NEGATION),
        ("Should we buy the van? No, let's not.", "Buy the van.", NEGATION),
        ("Should we buy the van? No, let's not.", "Do not buy the van.", None),
        ("No backlight on the remote.", "Put a backlight on the remote.", NEGATION),
        ("We won't buy the van, we'll lease a truck.", "Buy the van, not a truck.", NEGATION),
        ("We won't buy the van, we'll lease a truck.", "Lease a truck.", None),
        ("Let's drop the backlight.", "Do not include a backlight.", None),
        ("I don't want the van. Well, fine, we buy the van.", "Buy the van.", None),
        ("Why don't we buy the van? No objections.", "Buy the van.", None),
        ("We buy the van. I don't mind.", "Do not buy the van.", NEGATION),
        ("The guide hasn't been updated. I'll do it.", "Update the guide.", None),
        ("Accept bid No. 3, not to exceed $500.", "Accept bid No. 3 for up to $500.", None),
    ],
)
def test_faults(said, text, cause):
    assert fault(text, [said], ["Ana"]) == cause


def test_a_rejected_matter_is_stated_without_its_refusal():
    assert fault("Buy the van.", ["We won't buy the van."], [], stands=False) is None


def test_owners_and_deadlines_must_have_been_said():
    said = "Ana Diaz I'll send it by Friday the 3rd."
    phrases = {"Ana": True, "by Friday": True, "Kofi": False, "by Monday": False, "the treasurer": False}
    assert {phrase: is_spoken(phrase, said) for phrase in phrases} == phrases


def test_a_failed_vote():
    assert vote_failed(["I move to close the pool.", "The motion fails, 2 to 5."])
    assert not vote_failed(["The amendment fails.", "Motion carries."])
    assert not vote_failed(["It fails on old laptops, so we drop them."])

"""Small model-written files in the less usual layouts, each checked against its known turns."""

import json
from pathlib import Path

import pytest

LAYOUTS = Path(__file__).with_name("layouts")
EXPECTED = json.loads((LAYOUTS / "expected.json").read_bytes())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EXPECTED)
def test_file_gives_the_expected_turns(read, name, line_end):
    reading = read((LAYOUTS / name).read_text(encoding="utf-8").replace("\n", line_end), name)
    turns = EXPECTED[name]["turns"]
    assert reading.turns == [(speaker, text) for speaker, _, text in turns]
    assert reading.starts == [start for _, start, _ in turns]
    assert "not understood" not in reading.notices


ANA, BO = "Ana Ruiz", "Bo Li"
SAID = ["Shall we fix the roof first?", "Yes, it leaks.", "Then we start in May."]
TURNS = list(zip([ANA, BO, ANA], SAID, strict=True))
STARTS = [3, 12, 65]


def written(pattern):
    return "".join(
        pattern.format(
            name=name,
            text=text,
            s=start,
            short=f"{start // 60}:{start % 60:02}",
            long=f"00:{start // 60:02}:{start % 60:02}",
            ms=f"{start // 60:02}:{start % 60:02}",
            units=f"{start // 60}m{start % 60:02}s",
        )
        for (name, text), start in zip(TURNS, STARTS, strict=True)
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "{name} ({short} - {short})\n{text}\n\n",
        "{name} [{long} - {long}]: {text}\n",
        "[{name}] [{long} --> {long}] {text}\n",
        "[{name}] ({short})\n{text}\n",
        "{name}  {short} - {short}\n{text}\n\n",
        "{name} {long}-{long}\n{text}\n\n",
        "{name} | {ms} – {ms}\n{text}\n\n",
        "{name} - [{short}]\n{text}\n\n",
        "{name}, {short}\n{text}\n\n",
        "{name} @ {short}\n{text}\n\n",
        "{name} {{{long}}}: {text}\n",
        "{name}: {long} - {long}\n{text}\n\n",
        "{long};00 - {long};20\n{name}\n{text}\n\n",
        "[{long}:00] {name}: {text}\n",
        "[{long}:00 - {long}:12]\n{name}\n{text}\n\n",
        "{long}:00\t{name}\t{text}\n",
        "{name} {long}:00\n{text}\n\n",
        "{long},000 --> {long},900 [{name}]\n{text}\n\n",
        "<{long}> {name}: {text}\n",
        "[{units}] {name}: {text}\n",
        "[{s}s] {name}: {text}\n",
        "[{s}.00, {s}.90] {name}: {text}\n",
        "{ms}{name}\n{text}\n\n",
        "{long}{name}: {text}\n",
        "{name}{ms}\n{text}\n\n",
        "**{name}**{ms}\n{text}\n\n",
        "**{name}****{ms}**\\\n{text}\n\n",
        "**{long}**{name}: {text}\n\n",
        "**{ms}****{name}**\n\n{text}\n\n",
        "[{ms}](https://example.com/v?t=1){name}\n{text}\n\n",
        '![](media/image1.png){{width="0.3in" height="0.3in"}}**\\\n{name}** {short}\\\n{text}\n\n',
        "![][image1]**{name}**   {short}  \n{text}\n\n[image1]: <data:image/png;base64,AAAA>\n\n",
        '<img src="a.png" alt="avatar" /> **{name}** {short}\n{text}\n\n',
        "![{name}](https://example.com/a.png)\n\n{name}  {short}\n\n{text}\n\n",
        "@{short} - {name}\n  {text}\n\n",
        "Speaker: {name}\nTime: {long}\nText: {text}\n\n",
        "Start: {s}.0\nEnd: {s}.9\nSpeaker: {name}\nTranscript: {text}\n\n",
        "Speaker: {name} | Time: {short}\n{text}\n",
        "Time: {long}, Speaker: {name}, Text: {text}\n",
        "[{long}] SPEAKER: {name}\n{text}\n\n",
        "Speaker: {name} ({short})\n{text}\n\n",
        "[{long}] [Speaker: {name}] {text}\n",
        "1\n{long},000 --> {long},900\nSPEAKER: {name}\n{text}\n\n",
        '{long}.000 --> {long}.900\n{{\n "spokenText": "{text}",\n "speakerName": "{name}"\n}}\n\n',
        '1\n{long},000 --> {long},900\n{{"speaker": {{"name": "{name}"}}, "text": "{text}"}}\n\n',
        "{long}\t From {name} : {text}\n",
        "{long} From {name} to Cy(Direct Message):\n\t{text}\n",
        "[{long}] >> {name}: {text}\n",
        "{name}: [{long}] {text} [{long}]\n",
    ],
)
@pytest.mark.parametrize("title", ["", "Roof committee\n3 May 2026\n\n"])
def test_spellings_of_times_labels_and_fields(read, pattern, title):
    reading = read(title + written(pattern))
    assert (reading.turns, reading.starts) == (TURNS, STARTS)
    assert "not understood" not in reading.notices


@pytest.mark.parametrize(
    "pattern",
    [
        "2026-05-03T02:{ms}Z {name}: {text}\n",
        "2026-05-03T14:{ms}+02:00\t{name}\t{text}\n",
        "[2026-05-03T14:{ms}.250-05:00] {name}: {text}\n",
        "[2026-05-03 14:{ms} UTC] <{name}> {text}\n",
        "2026-05-03 14:{ms} +0100 | {name} | {text}\n",
        "{name} (2026-05-03T01:{ms}Z): {text}\n",
        "{name}  2026-05-03 14:{ms}\n{text}\n\n",
        "[5/3/26, 2:{ms} PM] {name}: {text}\n",
        "[May 3, 2026 at 2:{ms} PM] {name}: {text}\n",
        "[14:{ms} CET] {name}: {text}\n",
        "2026-05-03T14:{ms}Z\n{name}\n{text}\n\n",
    ],
)
def test_dated_and_zoned_times_count_from_the_first_words(read, pattern):
    reading = read(written(pattern))
    assert (reading.turns, reading.starts) == (TURNS, [0, 9, 62])


def panel(*lines):
    return "\n".join(lines) + "\n"


def cues(*texts):
    return "WEBVTT\n\n" + "".join(
        f"00:{n:02}.000 --> 00:{n + 1:02}.000\n{t}\n\n" for n, t in enumerate(texts)
    )


TEXTS = {
    "pages with running heads": (
        "Harbour Board, 3 May 2026      Page 1\n\n 1   THE CHAIR:  We will spend\n\n"
        " 2   2 million on the\n\n"
        " 3\n\n     Quayside Reporting\n     555-0100\n\fHarbour Board, 3 May 2026      Page 2\n\n"
        " 1   roof.  Any objection?\n\n 2   MS. LI:  None.\n\n 3   THE CHAIR:  Carried.\n\n"
        "     Quayside Reporting\n     555-0100\n",
        [
            ("THE CHAIR", "We will spend 2 million on the roof. Any objection?"),
            ("MS. LI", "None."),
            ("THE CHAIR", "Carried."),
        ],
    ),
    "a deposition": (
        "0012\n01       Q.   What did it\n02   cost?\n03       A.   About\n04   40 dollars.\n"
        "05       MR. LI:  Objection.\n0013\n01       Q.   And then?\n02       A.   We paid.\n",
        [
            ("Q", "What did it cost?"),
            ("A", "About 40 dollars."),
            ("MR. LI", "Objection."),
            ("Q", "And then?"),
            ("A", "We paid."),
        ],
    ),
    "numbers that go on over pages, padded with dots": (
        "24· · ·MR. LI:· I move we pay\n25· ·25 dollars.\n- 2 -\n26· · ·MS. RUIZ:· Second.\n"
        "27· · ·MR. LI:· Good.\n",
        [("MR. LI", "I move we pay 25 dollars."), ("MS. RUIZ", "Second."), ("MR. LI", "Good.")],
    ),
    "amounts that start lines": (
        "Ana: We need\n2 tins,\n3 brushes and\n4 ladders.\nBo: Fine.\nAna: Good.\nBo: Go.\n",
        [
            ("Ana", "We need 2 tins, 3 brushes and 4 ladders."),
            ("Bo", "Fine."),
            ("Ana", "Good."),
            ("Bo", "Go."),
        ],
    ),
    "spelt times and words that start with s or a digit": (
        panel(
            "0:011 secondso we pay",
            "0:2020 seconds40 dollars",
            "Chapter 2: Votes",
            "1:001 minuteand vote.",
            "1:02:031 hour, 2 minutes, 3 secondsCarried.",
        ),
        [(None, "so we pay 40 dollars and vote. Carried.")],
    ),
    "spelt times among spoken lengths": (
        panel(
            "0:05",
            "5 seconds",
            "You each have",
            "2:00",
            "2 minutes",
            "2 minutes",
            "2:04",
            "2 minutes, 4 seconds",
            "to speak.",
        ),
        [(None, "You each have 2 minutes to speak.")],
    ),
    "a congressional record": (
        "  The CHAIRMAN. Is there a motion? We wrote to\nNASA. They agreed.\n"
        "  Mr. McLEAN of Ohio. So moved.\n"
        "  Senator RUIZ. Second.\n  The CHAIRMAN. Carried.\n",
        [
            ("The CHAIRMAN", "Is there a motion? We wrote to NASA. They agreed."),
            ("Mr. McLEAN of Ohio", "So moved."),
            ("Senator RUIZ", "Second."),
            ("The CHAIRMAN", "Carried."),
        ],
    ),
    "capitals and a full stop, each speaking once": (
        "VICE CHAIR O'NEIL.  Is there a motion?\n\nIt must be in writing.\n\nDR. A. RUIZ.  So moved.\n\n"
        "LI.  Second.\n\nOK. I mean it.\n",
        [
            ("VICE CHAIR O'NEIL", "Is there a motion? It must be in writing."),
            ("DR. A. RUIZ", "So moved."),
            ("LI", "Second. OK. I mean it."),
        ],
    ),
    "speech in capitals has no labels": (
        "THANK YOU. NEXT ITEM.\nALL RIGHT. WE VOTE.\nTHANK YOU. IT PASSES.\n",
        [(None, "THANK YOU. NEXT ITEM. ALL RIGHT. WE VOTE. THANK YOU. IT PASSES.")],
    ),
    "a chair who calls on people": (
        "Ana: Who is first?\nMr. Li. Go ahead.\nBo: Thanks.\nAna: And now.\nMs. Day. Go ahead.\n"
        "Cy: Thanks.\n",
        [
            ("Ana", "Who is first? Mr. Li. Go ahead."),
            ("Bo", "Thanks."),
            ("Ana", "And now. Ms. Day. Go ahead."),
            ("Cy", "Thanks."),
        ],
    ),
    "chevrons inside lines": (
        "[00:00:01] >> MAYOR RUIZ: IS THERE\n[00:00:02] A MOTION? >> SO MOVED. >> CLERK: NOTED.\n"
        "[00:00:05] >> THANKS.\n",
        [("MAYOR RUIZ", "IS THERE A MOTION?"), (None, "SO MOVED."), ("CLERK", "NOTED."), (None, "THANKS.")],
    ),
    "chevrons with one name": (
        ">> Good evening.\n>>> Chair Li: Is there\na motion?\n>>\nSo moved.\n",
        [(None, "Good evening."), ("Chair Li", "Is there a motion?"), (None, "So moved.")],
    ),
    "a scribe who hands over": (
        "10:00:00 <RRSAgent> logging to https://example.com/log\n10:00:01 <cy> scribenick: di\n"
        "10:00:02 <di> Topic: Roof\n"
        "10:00:03 <di> ana: We fix it.\n10:00:04 <bo> q+\n10:00:05 <bo> ana: are you sure?\n"
        "10:00:06 <di> … In May.\n"
        "10:00:07 * bo waves\n10:00:08 <di> RESOLUTION: Fix the roof.\n10:00:09 <cy> scribe: cy\n"
        "10:00:10 <cy> di: Good.\n",
        [
            ("ana", "We fix it."),
            ("bo", "ana: are you sure?"),
            ("ana", "In May."),
            ("di", "RESOLUTION: Fix the roof. Good."),
        ],
    ),
    "a scribe who does not say so": (
        "[10:00] -!- bo [~bo@example.com] has joined #roof\n[10:01] <@di> Ana: We fix it.\n"
        "[10:01] <@di> ... In May.\n[10:02] <@di> Bo: Good.\n[10:03] <cy> +1\n",
        [("Ana", "We fix it. In May."), ("Bo", "Good."), ("cy", "+1")],
    ),
    "published minutes of a scribe": (
        "ana: We fix it.\n... In May.\n<cy> I object.\nbo: Good.\n",
        [("ana", "We fix it. In May."), ("cy", "I object."), ("bo", "Good.")],
    ),
    "people who address each other": (
        "<ana> bo: ready?\n<bo> ana: yes.\n<ana> bo: go on.\n",
        [("ana", "bo: ready?"), ("bo", "ana: yes."), ("ana", "bo: go on.")],
    ),
    "growing labelled cues with corrections": (
        cues(
            "Ana Ruiz: we",
            "Ana Ruiz: we fix the",
            "Ana Ruiz: We fixed the route",
            "Ana Ruiz: We fix the roof.",
            "Ana Ruiz: We fix the hall too.",
            "Bo Li: yes",
            "Bo Li: Yes, good.",
        ),
        [(ANA, "We fix the roof. We fix the hall too."), (BO, "Yes, good.")],
    ),
    "growing text with a stop after each draft": (
        "".join(
            f"[Ana] 10:00:0{n}\n{text}\n\n"
            for n, text in enumerate(
                ["We.", "We pay.", "We pay for.", "We pay forty dollars.", "Then.", "Then we go."]
            )
        ),
        [("Ana", "We pay forty dollars. Then we go.")],
    ),
    "two captions that grow at once": (
        "Ana: We fix\nAna: We fix the\nBo: Not\nAna: We fix the roof.\nBo: Not yet\nBo: Not yet, please.\n",
        [("Ana", "We fix the roof."), ("Bo", "Not yet, please.")],
    ),
    "growing rows": (
        "time,speaker,text\n1,Ana,We\n2,Ana,We fix\n3,Ana,We fix it.\n4,Bo,Good.\n",
        [("Ana", "We fix it."), ("Bo", "Good.")],
    ),
    "a roll call is not growing": (
        "Clerk: Councillor Li?\nClerk: Councillor Lind?\nClerk: Councillor Li Wen?\nBo: Aye.\nBo: Aye.\n"
        "Bo: Aye to both.\n",
        [("Clerk", "Councillor Li? Councillor Lind? Councillor Li Wen?"), ("Bo", "Aye. Aye. Aye to both.")],
    ),
    "a tool's linked notes": (
        "0:01 - Ana (Roofs Ltd)\n  We fix it. BOOKMARK - WATCH: https://example.com/v?t=1 In May.\n\n"
        "0:09 - Bo\n"
        "  HIGHLIGHT: Roof - cost - WATCH: https://example.com/v?t=9\n  See https://example.com/plan.\n"
        "\nEND OF TRANSCRIPT\n",
        [("Ana (Roofs Ltd)", "We fix it. In May."), ("Bo", "See https://example.com/plan.")],
    ),
    "people and notes at the end": (
        written("{name}: {text}\n\n")
        + "## Action items\n\n- Bo Li: order slates\n\n## Participants (2)\n\nAna Ruiz, Bo Li\n",
        TURNS,
    ),
    "fields at the end": (
        written("{name}  {short}\n{text}\n\n") + "Present: Ana Ruiz, Bo Li\nApologies: Cy\n",
        TURNS,
    ),
    "a plain list at the end": (
        written("{name}\n{text}\n\n") + "Attendees:\nAna Ruiz\nBo Li\nCy Day\n",
        TURNS,
    ),
    "a list above names alone": ("Attendees\nAna Ruiz\nBo Li\n\n" + written("{name}\n{text}\n\n"), TURNS),
    "an answer to a roll call": (
        "Ana\nIs Bo here?\n\nBo\nPresent\n\nAna\nGood\n\nBo\nThanks\n",
        [("Ana", "Is Bo here?"), ("Bo", "Present"), ("Ana", "Good"), ("Bo", "Thanks")],
    ),
    "times inside speech": (
        "Ana (00:50): We fix (01:00) it at half ten (10:30) [00:01:05].\n"
        "Bo (01:10): Good {00:01:12} then.\nAna (01:20): Yes.\n",
        [("Ana", "We fix it at half ten (10:30)."), ("Bo", "Good then."), ("Ana", "Yes.")],
    ),
    "times after speech": (
        "I: Ready? #00:00:03-2#\n\nB: Yes. #00:00:05-9#\n",
        [("I", "Ready?"), ("B", "Yes.")],
    ),
    "times inside prose": (
        "We fix [00:01:00] the roof. Then[00:02:00] the hall.\n",
        [(None, "We fix the roof. Then the hall.")],
    ),
    "turn marks in cues": (
        cues("[_BEG_] Ready? [SPEAKER_TURN] Yes.[_TT_150]", "[SPEAKER_TURN]", "Go."),
        [(None, "Ready? Yes. Go.")],
    ),
    "untidy names in a chat": (
        "00:01:00\tthe notes bot (for ana):\tI am on.\n00:02:00\tbo's phone:\tNote: we pay\n40 dollars.\n"
        '00:03:00\tAna:\tReacted to "Note: we pay..." with 👍\n'
        '00:04:00\tCy!:\tReplying to "Note: we pay..."\n\nGood.\n',
        [
            ("the notes bot (for ana)", "I am on."),
            ("bo's phone", "Note: we pay 40 dollars."),
            ("Cy!", "Good."),
        ],
    ),
    "a bot in a chat with no tabs": (
        "00:01:00 read.ai meeting notes: I am on.\n00:02:00 Ana | Roofs: Ready?\n00:03:00 Bo: Yes.\n",
        [("read.ai meeting notes", "I am on."), ("Ana | Roofs", "Ready?"), ("Bo", "Yes.")],
    ),
    "cues with no voice": (
        cues("<v Ana>Ready?</v>", "Yes.", "<v Bo>We fix", "it.", "<v>and me</v>", "<v Ana>Good.</v>"),
        [("Ana", "Ready?"), (None, "Yes."), ("Bo", "We fix it."), (None, "and me"), ("Ana", "Good.")],
    ),
    "a cue's object that names nobody": (
        cues(
            '{"speakerName": "Ana", "spokenText": "Is 1 <b> 2?"}', '{"speakerName": null, "spokenText": "no"}'
        ),
        [("Ana", "Is 1 <b> 2?"), (None, "no")],
    ),
    "highlights with pauses, and a real repeat": (
        cues(
            "[A]: <u>No</u> way.",
            "[A]: No way.",
            "[A]: No <u>way.</u>",
            "[A]: <u>No</u> way.",
            "[A]: No <u>way.</u>",
            "[B]: <u>Aye.</u>",
            "[B]: <u>Aye.</u>",
        ),
        [("A", "No way. No way."), ("B", "Aye. Aye.")],
    ),
    "coloured highlights over two lines": (
        cues(
            '<font color="#0f0">We</font> fix\nit.',
            'We <font color="#0f0">fix</font>\nit.',
            'We fix\n<font color="#0f0">it.</font>',
        ),
        [(None, "We fix it.")],
    ),
    "a speaker's number as a field": (
        "Speaker: 1\nReady?\nSpeaker: 2\nYes.\nSpeaker: 1\nGo.\n",
        [("1", "Ready?"), ("2", "Yes."), ("1", "Go.")],
    ),
    "the Speaker of a parliament": (
        "SPEAKER: Order.\nMR LI: I move it.\nSPEAKER: Carried.\n",
        [("SPEAKER", "Order."), ("MR LI", "I move it."), ("SPEAKER", "Carried.")],
    ),
    "labels inside cells": ("start,text\n" + written('{s},"{name}: {text}"\n'), TURNS),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_text_and_captions(read, kind):
    reading = read(TEXTS[kind][0])
    assert reading.turns == TEXTS[kind][1]
    assert "not understood" not in reading.notices


def test_time_inside_speech_times_the_words_after_it(read):
    reading = read("[00:00:10] Ana: We fix it. [00:01:00] In May.\n[00:01:30] Bo: Good.\n")
    assert [u.start for u in reading.utterances] == [10, 60, 90]


def records(build):
    return [build(name, text, start) for (name, text), start in zip(TURNS, STARTS, strict=True)]


IDS = {ANA: 0, BO: 1}
JSON = {
    "qualified keys": records(
        lambda n, t, s: {"attendeeDisplayName": n, "speaker_confidence": 0.9, "final_text": t, "startedAt": s}
    ),
    "a name before an id": records(
        lambda n, t, s: {"speaker_id": 7, "resolved_speaker": n, "text": t, "start": s}
    ),
    "a name in parts": records(
        lambda n, t, s: {
            "user": {"id": 1, "firstName": n.split()[0], "lastName": n.split()[1]},
            "text": t,
            "start": s,
        }
    ),
    "a nested person": records(
        lambda n, t, s: {"from": {"user": {"displayName": n}}, "text": t, "timing": {"start": s}}
    ),
    "words under a participant": records(
        lambda n, t, s: {
            "participant": {"id": 1, "name": n},
            "words": [
                {"text": w, "start_timestamp": {"relative": s + k / 4}} for k, w in enumerate(t.split())
            ],
        }
    ),
    "speakers listed apart": {
        "speakers": [{"id": 0, "name": ANA}, {"id": 1, "name": BO}],
        "segments": records(lambda n, t, s: {"speaker_id": IDS[n], "text": t, "start": s}),
    },
    "speakers mapped apart": {
        "speaker_map": {"S0": ANA, "S1": BO},
        "segments": records(lambda n, t, s: {"speaker": f"S{IDS[n]}", "text": t, "start": s}),
    },
    "sentences under monologues": {
        "call": {
            "monologues": records(lambda n, t, s: {"speakerName": n, "sentences": [{"text": t, "start": s}]})
        }
    },
    "labels in segments": {"segments": records(lambda n, t, s: {"text": f"{n}: {t}", "start": s})},
    "a whole text": {"name": "Roof", "data": {"transcript": written("[{long}] {name}: {text}\n")}},
    "whole captions": {
        "transcript_text": "WEBVTT\n\n" + written("{long}.000 --> {long}.900\n<v {name}>{text}\n\n")
    },
    "a list of lines": {"transcript": written("{short} {name}: {text}\n").splitlines()},
    "another schema's utterances": {
        "schema": "roof/2",
        "id": "x",
        "utterances": records(lambda n, t, s: {"who": n, "text": t, "start_ms": s * 1000}),
    },
    "another schema's number": {
        "schema": 3,
        "dialogue": records(lambda n, t, s: {"speaker": n, "text": t, "start": s}),
    },
    "a data frame": {
        "schema": {"fields": [{"name": "text"}]},
        "data": records(lambda n, t, s: {"speaker": n, "text": t, "start": s}),
    },
    "utterances with an id": {
        "id": "x",
        "utterances": records(lambda n, t, s: {"speaker": {"name": n}, "text": t, "start": s}),
    },
    "beside a longer summary": {
        "text": "A summary.",
        "chapters": [{"start": 0, "text": "They talked about the roof at length. " * 9}],
        "items": records(lambda n, t, s: {"speaker": n, "content": t, "start": s}),
    },
    "one meeting in a list": [
        {"name": "Roof", "log": records(lambda n, t, s: {"speaker": n, "text": t, "start": s})}
    ],
    "turns by number": {
        "turns": dict(enumerate(records(lambda n, t, s: {"speaker": n, "text": t, "start": s})))
    },
    "best hypotheses and ticks": {
        "recognizedPhrases": records(
            lambda n, t, s: {
                "speaker": n,
                "offset": "PT1S",
                "offsetInTicks": s * 1e7,
                "nBest": [{"display": t}],
            }
        )
    },
}


@pytest.mark.parametrize("shape", JSON)
def test_json_of_any_shape(read, shape):
    reading = read(JSON[shape])
    assert (reading.turns, reading.starts, reading.notices) == (TURNS, STARTS, "")


def test_labels_in_one_string_may_each_occur_once(read):
    assert read({"transcript": written("{name}: {text} ") + "Dr. Day: Good."}).turns == [
        *TURNS,
        ("Dr. Day", "Good."),
    ]


def test_json_speaker_may_be_unknown_or_a_channel(read):
    unknown = records(lambda n, t, s: {"speaker": n if n == ANA else None, "text": t})
    assert [speaker for speaker, _ in read(unknown).turns] == [ANA, None, ANA]
    sources = records(lambda n, t, s: {"source": "microphone" if n == ANA else "system", "text": t})
    assert [speaker for speaker, _ in read(sources).turns] == ["microphone", "system", "microphone"]


def test_several_meetings_in_one_json_are_reported(read):
    meeting = {"meeting_transcripts": records(lambda n, t, s: {"speaker": n, "content": t})}
    assert "joined 2 lists of turns" in read([meeting, meeting]).notices


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("heard", "text"),
    [
        ("we pay nine hundred dollars for it then we go", "We pay $900 for it. Then we go."),
        ("we pay for it then we go", "We pay $900 for it. Then we go."),
        ("we paid 900 for it then we go", "We pay $900 for it. Then we go."),
        ("we pay 9 00 for it then we go", "We pay $900 for it. Then we go."),
        ("we pay 900 forit then we go", "We pay $900 for it. Then we go."),
    ],
)
def test_words_keep_their_punctuation_and_times_past_a_mismatch(read, heard, text, nested):
    words = heard.split()
    starts = [n / 10 for n in range(len(words) - 3)] + [7, 7.2, 7.4]
    data = {
        "text": text,
        "words": [{"word": w, "start": s, "end": s + 0.1} for w, s in zip(words, starts, strict=True)],
    }
    reading = read({"segments": [data | {"start": 0, "end": 8}]} if nested else data)
    assert [(u.start, u.text) for u in reading.utterances] == [(0, "We pay $900 for it."), (7, "Then we go.")]

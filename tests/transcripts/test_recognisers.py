import json

import pytest

from relextract.resources.errors import InputError

WORDS = [("We", 1.0, 1.2), ("fix", 1.2, 1.5), ("it.", 1.5, 2.0), ("Good.", 4.0, 4.5)]
SEGMENTS = [(" We fix it.", 1.0, 2.0), (" Good.", 4.0, 4.5)]


def records(rows, text="text", start="start", end="end", unit=lambda seconds: seconds):
    return [{text: said, start: unit(begins), end: unit(ends)} for said, begins, ends in rows]


def milliseconds(seconds):
    return round(seconds * 1000)


def amazon_items(words):
    items = []
    for word, start, end in words:
        times = {"start_time": str(start), "end_time": str(end)}
        items.append({"type": "pronunciation", "alternatives": [{"content": word.strip(".")}], **times})
        if word.endswith("."):
            items.append({"type": "punctuation", "alternatives": [{"content": "."}]})
    return items


def whisper_cpp(rows):
    return {
        "transcription": [
            {"offsets": {"from": milliseconds(s), "to": milliseconds(e)}, "text": t} for t, s, e in rows
        ]
    }


WITHOUT_SPEAKERS = {
    "whisper": {"text": " We fix it. Good.", "segments": records(SEGMENTS), "language": "en"},
    "whisper with words": {
        "segments": [{"text": " We fix it. Good.", "start": 0, "end": 9, "words": records(WORDS, "word")}]
    },
    "whisper words only": {
        "text": "We fix it. Good.",
        "words": records([(w.strip("."), s, e) for w, s, e in WORDS], "word"),
    },
    "whisper.cpp": whisper_cpp([*SEGMENTS, (" [BLANK_AUDIO]", 5, 9)]),
    "whisper.cpp by token": whisper_cpp(
        [
            ("", 0, 1),
            (" We", 1, 1.2),
            (" f", 1.2, 1.3),
            ("ix", 1.3, 1.5),
            (" it", 1.5, 1.9),
            (".", 1.9, 2),
            (" Good.", 4, 4.5),
        ]
    ),
    "transformers": {"text": "", "chunks": [{"text": t, "timestamp": [s, e]} for t, s, e in SEGMENTS]},
    "bare list": records(SEGMENTS),
    "lines": "\n".join(map(json.dumps, records(SEGMENTS))),
    "amazon": {
        "results": {"transcripts": [{"transcript": "We fix it. Good."}], "items": amazon_items(WORDS)}
    },
    "assemblyai": {
        "id": "x",
        "audio_url": "",
        "utterances": None,
        "words": records(WORDS, unit=milliseconds),
    },
    "assemblyai utterances": {"utterances": records(SEGMENTS, unit=milliseconds)},
    "deepgram": {"results": {"channels": [{"alternatives": [{"words": records(WORDS, "word")}]}]}},
    "deepgram utterances": {"results": {"utterances": records(SEGMENTS, "transcript")}},
}


@pytest.mark.parametrize("tool", WITHOUT_SPEAKERS)
def test_output_without_speakers(read, tool):
    assert [(u.speaker, u.start, u.end, u.text) for u in read(WITHOUT_SPEAKERS[tool]).utterances] == [
        (None, 1, 2, "We fix it."),
        (None, 4, 4.5, "Good."),
    ]


def test_text_alone(read):
    assert read({"text": "We fix it. Good."}).texts == ["We fix it.", "Good."]


def test_older_amazon_output_names_speakers_apart_from_words(read):
    turns = [{"start_time": "1.0", "speaker_label": "spk_0"}, {"start_time": "4.0", "speaker_label": "spk_1"}]
    results = {"items": amazon_items(WORDS), "speaker_labels": {"segments": turns}}
    assert read({"results": results}).turns == [("spk_0", "We fix it."), ("spk_1", "Good.")]


def test_channels_are_merged_by_time(read):
    channels = [WORDS[3:], WORDS[:3]]
    amazon = [{"channel_label": f"ch_{n}", "items": amazon_items(words)} for n, words in enumerate(channels)]
    assert read({"results": {"channel_labels": {"channels": amazon}}}).turns == [
        ("ch_1", "We fix it."),
        ("ch_0", "Good."),
    ]
    deepgram = [{"alternatives": [{"words": records(words, "word")}]} for words in channels]
    assert read({"results": {"channels": deepgram}}).turns == [
        ("channel 1", "We fix it."),
        ("channel 0", "Good."),
    ]


def test_sentence_goes_to_whoever_said_most_of_it(read):
    words = [word | {"speaker": who} for word, who in zip(records(WORDS, "word"), "ABAB", strict=True)]
    segment = {"text": "We fix it. Good.", "start": 1, "end": 4.5, "speaker": "A", "words": words}
    assert read({"segments": [segment]}).turns == [("A", "We fix it."), ("B", "Good.")]


def test_words_timed_in_parts_are_rejoined(read):
    words = records([(" Use", 0, 1), (" 32", 1, 2), ("-bit.", 2, 3), (" Yes.", 8, 9)], "word")
    reading = read({"segments": [{"text": " Use 32-bit. Yes.", "start": 0, "end": 9, "words": words}]})
    assert [(u.start, u.text) for u in reading.utterances] == [(0, "Use 32-bit."), (8, "Yes.")]


def test_slip_in_word_times_does_not_reorder_words(read):
    assert read(records([("We", 1, 2), ("fix", 0.9, 2), ("it.", 2, 3)])).texts == ["We fix it."]


def test_faulty_segments_are_counted(read):
    reading = read({"segments": [*records(SEGMENTS), None, {"start": 5}, {"text": "Bye.", "start": "soon"}]})
    assert reading.texts == ["We fix it.", "Good.", "Bye."]
    assert "skipped 2 of 5 segments" in reading.notices
    assert "1 of the times" in reading.notices


def test_half_a_surrogate_pair_is_replaced(read):
    assert read('{"text": "Fine \\ud83d then."}').texts == ["Fine \ufffd then."]


def test_failed_job_gives_its_cause(read):
    with pytest.raises(InputError, match="did not finish: no audio stream"):
        read({"id": "x", "status": "error", "error": "no audio stream", "text": None, "utterances": None})

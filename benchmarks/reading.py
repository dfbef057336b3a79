"""Is reading linear? Prints CPU time at ten times a usual meeting over CPU time at its usual size.

A usual meeting is an hour: about 9,000 words, or 50,000 characters. Linear reading gives a ratio
near 10, and quadratic reading one near 100. Run: python benchmarks/reading.py
"""

import gc
import io
import json
import random
import sys
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator

from relextract.corpora.transcripts import parse_transcript

USUAL_WORDS = 9000
WORST_RATIO = 25
VOCABULARY = ["we", "should", "fix", "the", "roof", "before", "winter", "because", "it", "leaks", "again"]
CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\n"


def turns(words: int) -> Iterator[tuple[str, int, str]]:
    """Speaker, start in seconds, and a sentence of ten words."""
    rng = random.Random(0)
    for number in range(words // 10):
        sentence = " ".join(rng.choices(VOCABULARY, k=10)).capitalize() + "."
        yield rng.choice(["Ana Ruiz", "Bo Li", "Cy Okafor"]), 4 * number, sentence


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def lines(pattern: str, header: str = "") -> Callable[[int], str]:
    return lambda words: (
        header
        + "".join(
            pattern.format(name=name, start=clock(start), end=clock(start + 3), text=text)
            for name, start, text in turns(words)
        )
    )


def word_file(words: int) -> bytes:
    body = lines("<p><r><t>{name}   {start}</t><br/><t>{text}</t></r></p>")(words)
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<document xmlns="{space}"><body>{body}</body></document>')
    return stream.getvalue()


def timed_words(words: int) -> str:
    segments = []
    for name, start, text in turns(words):
        timed = [
            {"word": word, "start": start + n / 3, "end": start + (n + 1) / 3}
            for n, word in enumerate(text.split())
        ]
        segments.append({"speaker": name, "start": start, "end": start + 3.4, "text": text, "words": timed})
    return json.dumps({"segments": segments})


def mismatched_words(words: int) -> str:
    tokens = " ".join(text for _, _, text in turns(words)).split()
    heard = ["um" if n % 50 == 0 else token.strip(".").lower() for n, token in enumerate(tokens)]
    timed = [{"word": word, "start": n / 3, "end": (n + 1) / 3} for n, word in enumerate(heard) if n % 70]
    return json.dumps({"text": " ".join(tokens), "words": timed})


def numbered(words: int) -> str:
    return "".join(
        f"{n % 25 + 1:2}  {name.upper()}.  {text}\n" for n, (name, _, text) in enumerate(turns(words))
    )


def growing(words: int) -> str:
    return "".join(
        f"[{clock(start + n // 4)}] {name}: {' '.join(text.split()[:n])}\n"
        for name, start, text in turns(words)
        for n in (3, 6, 10)
    )


def repeated(unit: str, before: str = "") -> Callable[[int], str]:
    return lambda words: f"{before}go {unit * (words * 11 // 2 // len(unit))} on"


CASES: dict[str, Callable[[int], str | bytes]] = {
    "WebVTT": lines("{start}.000 --> {end}.000\n<v {name}>{text}</v>\n\n", "WEBVTT\n\n"),
    "SRT": lines("1\n{start},000 --> {end},000\n{name}: {text}\n\n"),
    "Word": word_file,
    "Otter text": lines("{name}  {start}\n{text}\n\n"),
    "Markdown": lines("- **{name}** ({start}): {text}\n"),
    "CSV": lines("{name},{start},{end},{text}\n", "speaker,start,end,text\n"),
    "JSON with timed words": timed_words,
    "JSON with mismatched words": mismatched_words,
    "numbered lines": numbered,
    "growing captions": growing,
    "IRC log": lines("{start} <scribe> {name}: {text}\n", "00:00:00 <scribe> scribe+\n"),
    "fields": lines("Speaker: {name}\nTime: {start}\nText: {text}\n\n"),
    "list of attendees": lines("- {name}\n", "Ana: Hello.\nBo: Hello.\n\nAttendees\n"),
    "one line of times": lines("{text} [{start}] "),
    "one line of chevrons": lines(">> {text} "),
    "one line of unclosed images": repeated("![a](<img "),
    "one line of sentences": lines("{text} "),
    "one line, unpunctuated": repeated("and then "),
    "one cue": lines("{text} ", CUE),
    "one cell": lines("{text} ", "speaker,text\nAna,"),
    "one word": repeated("a"),
    "one line of spaces": repeated(" "),
    "one line of brackets and stars": repeated("[(**_<"),
    "one cue of unclosed tags": repeated("<v <c.&{\\", CUE),
}


def cpu_seconds(content: str | bytes) -> float:
    """The best of three readings."""
    data = content.encode() if isinstance(content, str) else content
    times = []
    for _ in range(3):
        gc.collect()
        began = time.process_time()
        parse_transcript(data, "benchmark")
        times.append(time.process_time() - began)
    return min(times)


def main() -> int:
    warnings.simplefilter("ignore")
    print(f"{'input':32}{'usual, s':>10}{'tenfold, s':>12}{'ratio':>8}")
    worst = 0.0
    for name, build in CASES.items():
        usual, tenfold = cpu_seconds(build(USUAL_WORDS)), cpu_seconds(build(10 * USUAL_WORDS))
        # A coarse clock may show no time at all for the smallest cases.
        ratio = tenfold / max(usual, time.get_clock_info("process_time").resolution, 1e-3)
        worst = max(worst, ratio)
        print(f"{name:32}{usual:10.3f}{tenfold:12.3f}{ratio:8.1f}")
    return int(worst > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main())

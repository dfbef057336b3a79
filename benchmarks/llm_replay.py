"""Scores a language model's recorded answers, replayed through a local server and the real client.

python benchmarks/llm_replay.py score MEETINGS.zip               the score of data/llm/replay.json
python benchmarks/llm_replay.py prompts MEETINGS.zip FOLDER      writes FOLDER/MEETING/NN.prompt.txt
python benchmarks/llm_replay.py check FOLDER                     checks the form of each NN.answer.json
python benchmarks/llm_replay.py record MEETINGS.zip FOLDER       packs those answers, then scores them
"""

import json
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from relextract.corpora.minutes import Minutes, read_minutes
from relextract.llm import LanguageModel
from relextract.llm.answers import to_reading
from relextract.llm.passages import Line, Passage
from relextract.llm.prompts import MOST_ITEMS, MOST_LINES, minutes_prompt
from relextract.llm.tokens import ANSWER, most_tokens
from relextract.resources.cache import content_key
from relextract.resources.errors import RelextractError

DATA = Path(__file__).resolve().parents[1] / "data"
RECORDING = DATA / "llm" / "replay.json"
_EACH_GROUP, _WORDS = 6, range(2500, 9001)


def chosen(meetings: Sequence[Minutes]) -> list[Minutes]:
    """For each group, the bodies take turns to give a meeting of moderate length, in the order of hashes."""
    picked = []
    for group in sorted({minutes.group for minutes in meetings}):
        bodies: dict[str | None, list[Minutes]] = {}
        for minutes in sorted(meetings, key=lambda minutes: content_key(minutes.meeting.id)):
            words = sum(len(utterance.text.split()) for utterance in minutes.meeting.utterances)
            if minutes.group == group and words in _WORDS:
                bodies.setdefault(minutes.meeting.series, []).append(minutes)
        picked += [m for turn in zip_longest(*bodies.values()) for m in turn if m][:_EACH_GROUP]
    return picked


def as_text(system: str, user: str) -> str:
    return f"=== SYSTEM ===\n{system}\n\n=== USER ===\n{user}\n"


def labelled(corpus: Path, ids: Sequence[str] = ()) -> list[Minutes]:
    """The meetings with these ids, or else those of `test` that the rule chooses."""
    with warnings.catch_warnings(action="ignore"):
        if not ids:
            return chosen(read_minutes(corpus, labels=DATA / "minutes", split="test"))
        bodies = sorted({id.partition("--")[0] for id in ids})
        read = [m for body in bodies for m in read_minutes(corpus, labels=DATA / "minutes", split=body)]
    by_id = {minutes.meeting.id: minutes for minutes in read}
    return [by_id[id] for id in ids]


@contextmanager
def replaying(answers: dict[str, Any]) -> Iterator[str]:
    """The address of a server that answers each recorded prompt, and refuses any other."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = answers.get(content_key(as_text(*(m["content"] for m in request["messages"]))))
            reply = (
                {
                    "error": {
                        "message": "this prompt was not recorded: the prompts or the readers have changed"
                    }
                }
                if answer is None
                else {"choices": [{"message": {"content": json.dumps(answer)}, "finish_reason": "stop"}]}
            )
            self.send_response(400 if answer is None else 200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *arguments: Any) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


def replay(corpus: Path, recording: Path) -> list[dict[str, Any]]:
    """The rows of `evaluate --end-to-end` for the recorded meetings."""
    from relextract.evaluation.minutes import HEADER, list_items, score_minutes
    from relextract.pipeline import Summarizer
    from relextract.resources.cache import without_cache

    recorded = json.loads(recording.read_text("utf-8"))
    meetings = labelled(corpus, recorded["meetings"])
    with replaying(recorded["answers"]) as url, without_cache():
        summarizer = Summarizer(llm=LanguageModel("replay", url, read_all=True))
        listed = list_items(meetings, lambda meeting: summarizer(meeting).items, "Replaying")
    return [dict(zip(HEADER, row, strict=True)) for row in score_minutes("replay", meetings, listed)]


def read_answer(prompt: Path) -> Any:
    """The answer beside a prompt. A `ValueError` says why a server could not have given it in one go."""
    rows = prompt.read_text("utf-8").partition("<transcript>")[2].splitlines()
    count = sum(row[:1].isdigit() for row in rows)
    answer = json.loads(Path(str(prompt).removesuffix("prompt.txt") + "answer.json").read_text("utf-8"))
    to_reading(Passage([Line(n, "", "", False) for n in range(count)]), answer)
    for entry in filter(None, [*answer["items"], answer.get("topic")]):
        if not 0 < len(entry["lines"]) <= MOST_LINES or not all(
            n in range(1, count + 1) for n in entry["lines"]
        ):
            raise ValueError(f"lines must be 1 to {MOST_LINES} numbers from 1 to {count}")
    if len(answer["items"]) >= MOST_ITEMS or most_tokens(json.dumps(answer)) > ANSWER * 1.3:
        raise ValueError(f"too long, or over {MOST_ITEMS - 1} items: leave out procedure, then minor items")
    return answer


existing = click.Path(exists=True, path_type=Path)
recording_option = click.option("--recording", type=click.Path(path_type=Path), default=RECORDING)


@click.group(help=__doc__)
def cli() -> None:
    pass


@cli.command()
@click.argument("corpus", type=existing)
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("ids", nargs=-1)
def prompts(corpus: Path, folder: Path, ids: tuple[str, ...]) -> None:
    from relextract.llm.minutes import passages_of

    for minutes in labelled(corpus, ids):
        (folder / minutes.meeting.id).mkdir(parents=True, exist_ok=True)
        passages = passages_of(minutes.meeting)
        for number, passage in enumerate(passages, 1):
            text = as_text(*minutes_prompt(passage)[:2])
            (folder / minutes.meeting.id / f"{number:02}.prompt.txt").write_text(text, "utf-8")
        click.echo(f"{minutes.group} {minutes.meeting.id}: {len(passages)} prompts")


@cli.command()
@click.argument("folder", type=existing)
def check(folder: Path) -> dict[str, Any]:
    answers, problems = {}, []
    for prompt in sorted(folder.rglob("*.prompt.txt")):
        try:
            answers[content_key(prompt.read_text("utf-8"))] = read_answer(prompt)
        except (OSError, ValueError) as error:
            problems.append(f"{prompt}: {error}")
    if problems or not answers:
        raise click.ClickException("\n".join(problems) or f"{folder}: no prompts here")
    click.echo(f"{len(answers)} answers are in form")
    return answers


@cli.command()
@click.argument("corpus", type=existing)
@click.argument("folder", type=existing)
@recording_option
@click.pass_context
def record(context: click.Context, corpus: Path, folder: Path, recording: Path) -> None:
    answers = context.invoke(check, folder=folder)
    meetings = sorted({prompt.parent.name for prompt in folder.rglob("*.prompt.txt")})
    rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(answer)}" for key, answer in answers.items())
    recording.write_text(
        f'{{"schema": 1, "meetings": {json.dumps(meetings)}, "answers": {{\n{rows}\n}}}}\n', "utf-8"
    )
    context.invoke(score, corpus=corpus, recording=recording)


@cli.command()
@click.argument("corpus", type=existing)
@recording_option
def score(corpus: Path, recording: Path) -> None:
    from relextract.evaluation.end_to_end import EndToEndResults

    try:
        rows = replay(corpus, recording)
    except (OSError, RelextractError) as error:
        raise click.ClickException(str(error)) from None
    settings = {"corpus": corpus.stem, "split": "recorded meetings"}
    results = EndToEndResults(settings, list(rows[0]), [list(row.values()) for row in rows], [], {})
    click.echo(results.render("text"), nl=False)


if __name__ == "__main__":
    cli()

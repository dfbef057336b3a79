"""From labelled meetings to all the models of `summarize` but the relation model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from safetensors.numpy import load, save

from relextract.corpora import load_corpus
from relextract.corpora.minutes import Minutes, read_minutes
from relextract.detection import items
from relextract.detection.passages import cleaned_texts
from relextract.detection.tagger import Tagger
from relextract.features.linear import Logistic
from relextract.records.tags import Tags
from relextract.resources.atomic import write_atomically
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError
from relextract.resources.progress import progress
from relextract.training.examples import Targets
from relextract.training.fit_focus import fit_focus
from relextract.training.fit_items import NO_REPEATS, Tagged, fit_decoding, fit_grouping, fit_repeats
from relextract.training.fit_outcomes import fit_outcomes
from relextract.training.fit_tagger import fit_tagger
from relextract.training.traps import in_succession, read_traps
from relextract.training.tuning import branch
from relextract.wording import sentences

LEFT_OUT = frozenset(
    """lightning-spec podman polygon
    knox-school-board tampa-council tampa-redevelopment winnipeg-council""".split()
)
"""The regressions are fitted on these bodies, and settings chosen, before the taggers see them."""
UNSEEN = "unseen"
"""The folder of `work` that gets the models of that stage."""
_GROUPING_MEETINGS, _FOCUS_ROUNDS = 60, 2


def build(
    meetings: str | Path,
    corpora: Sequence[str | Path] = (),
    *,
    data: Path,
    work: Path,
    epochs: int = 5,
    seed: int = 0,
    output: Path | None = None,
) -> items.ItemFinder:
    """Train and save. `corpora` hold the transcripts of those labels that `meetings` lacks."""
    others = [meeting for source in corpora for meeting in load_corpus(source).meetings]
    labelled = read_minutes(meetings, labels=data / "minutes", split="train", others=others)
    unread = held_back(data) | {m.meeting.id for m in labelled if m.meeting.series in LEFT_OUT}
    training = [minutes for minutes in labelled if minutes.meeting.id not in unread]
    left_out = [minutes for minutes in labelled if minutes.meeting.id in unread]
    if not training or not left_out:
        raise InputError(
            f"{meetings}: needs meetings both of {', '.join(sorted(LEFT_OUT))} and of other bodies"
        )
    traps, excerpts = read_traps(data / "traps"), read_traps(data / "excerpts")
    real, held, alone, mingled = (
        [Targets(minutes) for minutes in progress(part, "Marking targets")]
        for part in (training, left_out, [*traps, *excerpts], [*in_succession(traps, seed), *excerpts])
    )
    # Exchanges alone would teach that only a passage's last vote counts, so they are also read in rows.
    invented = [*alone, *mingled]
    tagger = fit_tagger([*real, *invented], work / "tagger", epochs=epochs, seed=seed)
    rounds, later = _FOCUS_ROUNDS * epochs, work / f"after-{epochs}-epochs"
    focused = fit_focus([*real, *mingled], tagger, later / "focus", rounds=rounds, seed=seed)
    unseen = tag_all(tagger, left_out, work)
    encoder = fit_grouping(tag_all(tagger, [*grouping_sample(training), *traps], work), unseen, seed)
    outcomes = fit_outcomes([*training, *traps, *excerpts])
    finder = items.ItemFinder(tagger, encoder, focused, outcomes, NO_REPEATS, Logistic({}, 0), frozenset())
    finder, ranker = with_decoding(finder, unseen)
    finder.save(work / UNSEEN)
    ranker.save(work / UNSEEN)

    # There are few bodies, so the last of the training is on those left out too, which count twice.
    held += [targets for targets in held if targets.minutes.meeting.series in LEFT_OUT]
    tagging, focusing = branch(work / "tagger", later / "all"), branch(later / "focus", later / "focus-all")
    finder = replace(
        finder,
        tagger=fit_tagger([*real, *held, *invented], tagging, epochs=epochs + 1, seed=seed),
        focused=fit_focus(
            [*real, *held, *mingled], tagger, focusing, rounds=rounds + _FOCUS_ROUNDS, seed=seed
        ),
        outcomes=fit_outcomes([*labelled, *traps, *excerpts]),
        trained_on=frozenset(minutes.meeting.id for minutes in labelled),
    )
    finder.save(output or items.SHIPPED)
    ranker.save(output or sentences.SHIPPED)
    return finder


def held_back(data: Path) -> set[str]:
    """The ids of further meetings that are treated as those of `LEFT_OUT` are."""
    path = data / "minutes" / "held-back.txt"
    return set(path.read_text(encoding="utf-8").split()) if path.exists() else set()


def with_decoding(
    finder: items.ItemFinder, unseen: Sequence[Tagged]
) -> tuple[items.ItemFinder, sentences.SpanRanker]:
    """The finder with its repeats and confidence fitted on these meetings, and their ranker."""

    def read(repeats: Logistic) -> Iterator[tuple[Tagged, list[items.Item]]]:
        for each in progress(unseen, "Reading items"):
            found = replace(finder, repeats=repeats).find(each.minutes.meeting, each.tags)
            yield each, [item for item, _ in found]

    repeats = fit_repeats(read(NO_REPEATS))
    calibration, ranker = fit_decoding((each.minutes, found) for each, found in read(repeats))
    return replace(finder, repeats=repeats, calibration=calibration), ranker


def grouping_sample(training: Sequence[Minutes]) -> list[Minutes]:
    """The meetings that are densest in items, half from each group. Tagging them all would take too long."""

    def density(minutes: Minutes) -> float:
        return sum(item.main for item in minutes.items) / sum(len(u.text) for u in minutes.meeting.utterances)

    ranked = sorted(training, key=density, reverse=True)
    halves = (
        [m for m in ranked if m.group == group][: _GROUPING_MEETINGS // 2] for group in ("formal", "working")
    )
    return [minutes for half in halves for minutes in half]


def tag_all(tagger: Tagger, meetings: Sequence[Minutes], work: Path) -> list[Tagged]:
    """Tags are kept in `work`, by the weights and the words."""
    weights = content_key(*(weight.detach().numpy().tobytes() for weight in tagger.tuned().values()))
    tagged = []
    for minutes in progress(meetings, "Tagging"):
        texts = [cleaned.text for cleaned in cleaned_texts(minutes.meeting)]
        path = work / "tags" / f"{content_key(weights, minutes.meeting.id, *texts)[:32]}.safetensors"
        if not path.exists():
            tags = tagger.tag(minutes.meeting)
            write_atomically(path, save({"utterances": tags.utterances, "of_words": tags.of_words}))
        tagged.append(Tagged(minutes, Tags([text.split() for text in texts], **load(path.read_bytes()))))
    return tagged

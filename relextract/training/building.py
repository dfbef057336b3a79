"""From labelled meetings to all the models of `summarize` but the relation model."""

from collections.abc import Sequence
from pathlib import Path

from safetensors.numpy import load, save

from relextract.corpora import load_corpus
from relextract.corpora.minutes import Minutes, read_minutes
from relextract.detection import items
from relextract.detection.passages import cleaned_texts
from relextract.detection.tagger import Tagger
from relextract.records.tags import Tags
from relextract.resources.atomic import write_atomically
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError
from relextract.resources.progress import progress
from relextract.training.fit_items import Tagged, fit_decoding, fit_grouping
from relextract.training.fit_outcomes import fit_outcomes
from relextract.training.fit_tagger import fit_tagger
from relextract.training.traps import read_traps
from relextract.wording import sentences

LEFT_OUT = frozenset(
    """lightning-spec podman polygon
    knox-school-board tampa-council tampa-redevelopment winnipeg-council""".split()
)
"""Bodies that the tagger never sees. Confidence and wording are fitted on them, and settings chosen."""
_GROUPING_MEETINGS = 60


def build(
    meetings: str | Path,
    corpora: Sequence[str | Path] = (),
    *,
    data: Path,
    work: Path,
    epochs: int = 5,
    seed: int = 0,
    half: bool = False,
    output: Path | None = None,
) -> items.ItemFinder:
    """Train and save. `corpora` hold the transcripts of those labels that `meetings` lacks."""
    others = [meeting for source in corpora for meeting in load_corpus(source).meetings]
    labelled = read_minutes(meetings, labels=data / "minutes", split="train", others=others)
    training = [minutes for minutes in labelled if minutes.meeting.series not in LEFT_OUT]
    left_out = [minutes for minutes in labelled if minutes.meeting.series in LEFT_OUT]
    if not training or not left_out:
        raise InputError(
            f"{meetings}: needs meetings both of {', '.join(sorted(LEFT_OUT))} and of other bodies"
        )
    traps = read_traps(data / "traps")
    # Exchanges are short, so each is read several times an epoch, in other variations.
    excerpts = read_traps(data / "excerpts")
    invented = [*traps * 3, *excerpts * 2]
    fit_tagger([*training, *invented], work, epochs=epochs, seed=seed, half=half).save(work)
    tagger = Tagger.load(work)

    sample = grouping_sample(training)
    unseen = tag_all(tagger, left_out, work, half=half)
    encoder = fit_grouping(tag_all(tagger, [*sample, *traps], work, half=half), unseen, seed)
    calibration, ranker = fit_decoding(unseen, encoder)
    outcomes = fit_outcomes([*labelled, *traps, *excerpts])
    finder = items.ItemFinder(
        tagger, encoder, outcomes, calibration, frozenset(m.meeting.id for m in labelled)
    )
    finder.save(output or items.SHIPPED)
    ranker.save(output or sentences.SHIPPED)
    return finder


def grouping_sample(training: Sequence[Minutes]) -> list[Minutes]:
    """The meetings that are densest in items, half from each group. Tagging them all would take too long."""

    def density(minutes: Minutes) -> float:
        return sum(item.main for item in minutes.items) / sum(len(u.text) for u in minutes.meeting.utterances)

    ranked = sorted(training, key=density, reverse=True)
    halves = (
        [m for m in ranked if m.group == group][: _GROUPING_MEETINGS // 2] for group in ("formal", "working")
    )
    return [minutes for half in halves for minutes in half]


def tag_all(tagger: Tagger, meetings: Sequence[Minutes], work: Path, *, half: bool = False) -> list[Tagged]:
    """Tags are kept in `work`, by the weights and the words."""
    weights = content_key(*(weight.detach().numpy().tobytes() for weight in tagger.tuned().values()))
    tagged = []
    for minutes in progress(meetings, "Tagging"):
        texts = [cleaned.text for cleaned in cleaned_texts(minutes.meeting)]
        path = work / "tags" / f"{content_key(weights, minutes.meeting.id, *texts)[:32]}.safetensors"
        if not path.exists():
            tags = tagger.tag(minutes.meeting, half=half)
            write_atomically(path, save({"utterances": tags.utterances, "of_words": tags.of_words}))
        tagged.append(Tagged(minutes, Tags([text.split() for text in texts], **load(path.read_bytes()))))
    return tagged

"""`relextract community train`: from a corpus to a saved encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from relextract.community import encoder as plain
from relextract.community.paper import encoder as paper
from relextract.community.paper.words import WordVectors
from relextract.community.plain.fitting import fit_encoder
from relextract.community.splits import as_corpus, split_corpus
from relextract.community.training import Epoch, Schedule, best_epoch
from relextract.corpora.meeting import Corpus
from relextract.resources.errors import InputError, check_choice
from relextract.resources.outputs import check_output
from relextract.resources.tables import columns

ENCODERS = (*paper.ARCHITECTURES, "plain")


@dataclass(frozen=True)
class TrainedEncoder:
    """An encoder, and the losses of each network that was trained for it. Print it for a report."""

    encoder: plain.CommunityEncoder | paper.PaperEncoder
    histories: dict[str, list[Epoch]]

    def __str__(self) -> str:
        lines = [f"Trained on {len(self.encoder.trained_on)} meetings"]
        for name, history in self.histories.items():
            rows = [
                [str(n + 1), f"{training:.4f}", f"{validation:.4f}", "kept" * (n == best_epoch(history))]
                for n, (training, validation) in enumerate(history)
            ]
            lines += ["", name, *columns([["epoch", "training loss", "validation loss", ""], *rows], left=0)]
        if isinstance(self.encoder, plain.CommunityEncoder):
            lines.append("")
            for task, (merge, overlap) in self.encoder.thresholds.items():
                lines.append(f"{task}: groups merge at {merge:.2f} and overlap at {overlap:.2f}")
        return "\n".join(lines)


def train_encoder(
    corpus: Corpus | str | Path | None = None,
    *,
    encoder: str = "paper",
    loss: str = "triplet",
    context: tuple[int, int] | None = None,
    word2vec: str | Path | None = None,
    hold_out: str | None = None,
    also: Sequence[Corpus] = (),
    epochs: int | None = None,
    patience: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    output: str | Path | None = None,
) -> TrainedEncoder:
    """Train one of the paper's encoders, or with `encoder="plain"` one like the shipped encoder.

    Test meetings and the split or series `hold_out` are never trained on. `also` adds further
    corpora. With `output`, every epoch is saved there, and the same call resumes where it stopped.
    """
    check_choice("encoder", encoder, ENCODERS)
    is_plain = encoder == "plain"
    schedule = Schedule(
        epochs=(8 if is_plain else 30) if epochs is None else epochs,
        patience=patience,
        seed=seed,
        device=device,
    )
    if is_plain and (loss != "triplet" or context or word2vec):
        raise InputError("the plain encoder is triplet-trained, and takes no context size or word2vec file")
    if not is_plain:
        context = context or ((3, 0) if encoder == "ld" else (11, 11))
        settings = paper.PaperSettings(architecture=encoder, loss=loss, context=context)
    checkpoint = None if output is None else _prepare(Path(output), paper.KIND if is_plain else plain.KIND)

    corpora = [as_corpus(corpus), *also]
    splits = [split_corpus(corpora[0], test=hold_out), *map(split_corpus, also)]
    training = [linked for split in splits for linked in split.training]
    validation = [linked for split in splits for linked in split.validation]
    if not training or not validation:
        raise InputError(
            f"{corpora[0].name}: training needs at least two linked meetings besides any held out"
        )
    if is_plain:
        trained = TrainedEncoder(*fit_encoder(splits, schedule, checkpoint))
    else:
        meetings = [meeting for source in corpora for meeting in source.meetings]
        words = WordVectors.build([linked.meeting for linked in training], meetings, word2vec)
        model = paper.PaperEncoder.train(
            training, validation, words, settings=settings, schedule=schedule, checkpoint=checkpoint
        )
        trained = TrainedEncoder(model, {f"{encoder} encoder, {loss} loss, context {context}": model.history})
    if output is not None:
        trained.encoder.save(output)
    return trained


def _prepare(output: Path, other_kind: str) -> Path:
    check_output(output, files=())
    if (output / f"{other_kind}.json").exists():
        raise InputError(f"{output}: already holds another kind of encoder; choose another folder")
    return output / "checkpoints"

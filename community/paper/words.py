"""Pretrained word vectors, from spaCy or a word2vec file, reduced by PCA."""

import gzip
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from relextract.corpora.meeting import Meeting
from relextract.resources.cache import content_key
from relextract.resources.errors import InputError

WORD_DIMENSIONS = 21
Vectors = NDArray[np.float32]
_TOKEN = re.compile(r"\w+|['’]\w+|[^\w\s]")


def tokenize(text: str) -> list[str]:
    """Words and punctuation marks. An utterance without any is one empty token."""
    return _TOKEN.findall(text) or [""]


def principal_axes(rows: Vectors, dimensions: int) -> tuple[Vectors, Vectors]:
    """The mean and the leading axes [feature, dimension] of PCA; axes that the data lacks are zero."""
    mean = rows.mean(axis=0)
    centred = (rows - mean).astype(np.float64)
    leading = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, : min(dimensions, len(rows))]
    # An eigenvector's sign is arbitrary, and differs between linear algebra libraries.
    leading = leading * np.sign(leading[np.abs(leading).argmax(axis=0), np.arange(leading.shape[1])])
    return mean, np.pad(leading, ((0, 0), (0, dimensions - leading.shape[1]))).astype(np.float32)


class WordVectors:
    """21 numbers for any word. One without a pretrained vector gets a random one, fixed by its spelling."""

    def __init__(self, words: Sequence[str], table: Vectors) -> None:
        self.words, self.table = list(words), table
        self._vectors = dict(zip(words, table, strict=True))

    @property
    def digest(self) -> str:
        """Identifies the vectors, ignoring the last digits, which depend on the machine."""
        return content_key(" ".join(self.words), f"{np.abs(self.table).mean():.4f}")

    @classmethod
    def build(
        cls, training: Iterable[Meeting], others: Iterable[Meeting] = (), word2vec: str | Path | None = None
    ) -> "WordVectors":
        """Vectors for the words of all these meetings, on axes fitted to the training meetings' words."""
        seen = _vocabulary(training)
        words = seen | _vocabulary(others)
        spellings = words | {word.lower() for word in words}
        found = read_word2vec(word2vec, spellings) if word2vec else _spacy_vectors(spellings)
        known = sorted(word for word in words if word in found or word.lower() in found)
        fitted = np.array([word in seen for word in known])
        if fitted.sum() < 2:
            raise InputError(f"{word2vec or 'spaCy'}: has no vectors for the words of the training meetings")
        full = np.stack([found[word if word in found else word.lower()] for word in known])
        mean, axes = principal_axes(full[fitted], WORD_DIMENSIONS)
        reduced = (full - mean) @ axes
        # Unit length on average, like the one-hot discourse features beside them.
        length = max(float(np.linalg.norm(reduced[fitted], axis=1).mean()), 1e-9)
        return cls(known, np.asarray(reduced / length, np.float32))

    def lookup(self, words: Sequence[str]) -> Vectors:
        """[word, 21]."""
        for word in {word for word in words if word not in self._vectors}:
            rng = np.random.default_rng(zlib.crc32(word.encode("utf-8", "replace")))
            self._vectors[word] = rng.normal(0, WORD_DIMENSIONS**-0.5, WORD_DIMENSIONS).astype(np.float32)
        return np.array([self._vectors[word] for word in words], dtype=np.float32)


def read_word2vec(path: str | Path, wanted: Collection[str]) -> dict[str, Vectors]:
    """The vectors of the wanted words in a word2vec file: binary if named `.bin`, else text; `.gz` too."""
    path = Path(path)
    binary = path.name.lower().removesuffix(".gz").endswith(".bin")
    found: dict[str, Vectors] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            header = stream.readline(100).split()
            if len(header) != 2 or not all(field.isdigit() for field in header):
                raise ValueError("the first line must give the numbers of words and dimensions")
            count, dimensions = map(int, header)
            entries = _binary_entries(stream, dimensions) if binary else _text_entries(stream)
            for _ in range(count):
                spelling, values = next(entries)
                if (word := spelling.decode("utf-8", "replace")) in wanted:
                    vector = np.frombuffer(values, "<f4") if binary else np.array(values.split(), np.float32)
                    if len(vector) != dimensions or not np.isfinite(vector).all():
                        raise ValueError(f"the vector of {word!r} is not {dimensions} finite numbers")
                    found.setdefault(word, vector)
    except StopIteration:
        raise InputError(f"{path}: not a word2vec file: it ends before its last word") from None
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path}: not a readable word2vec file: {error}") from error
    return found


def _text_entries(stream: BufferedIOBase) -> Iterator[tuple[bytes, bytes]]:
    for line in stream:
        spelling, _, values = line.partition(b" ")
        yield spelling, values


def _binary_entries(stream: BufferedIOBase, dimensions: int) -> Iterator[tuple[bytes, bytes]]:
    rest = b""
    while block := stream.read(1 << 20):
        data, start = rest + block, 0
        while (space := data.find(b" ", start)) >= 0 and (end := space + 1 + 4 * dimensions) <= len(data):
            yield data[start:space].lstrip(b"\n"), data[space + 1 : end]
            start = end
        rest = data[start:]


def _vocabulary(meetings: Iterable[Meeting]) -> set[str]:
    return {word for meeting in meetings for u in meeting.utterances for word in tokenize(u.text)}


def _spacy_vectors(words: Iterable[str]) -> dict[str, Vectors]:
    from relextract.resources.spacy_model import load_spacy

    vocabulary = load_spacy().vocab
    return {w: np.asarray(vocabulary.get_vector(w), np.float32) for w in words if vocabulary.has_vector(w)}

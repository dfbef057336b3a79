"""MiniLM sentence embeddings, cached by text."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relextract.resources.cache import DerivedStore, content_key
from relextract.resources.pretrained import MINILM, model_folder
from relextract.resources.progress import progress

DIMENSIONS = 384
_MAX_TOKENS = 256
_BATCH_TOKENS = 1024
_TEXTS_PER_SAVE = 2048


def embed_sentences(texts: Sequence[str]) -> NDArray[np.float32]:
    """Unit-length embeddings, [texts, DIMENSIONS]. MiniLM reads a text's first 256 word pieces."""
    store = DerivedStore("embeddings")
    keys = {text: content_key(MINILM, text)[:32] for text in texts}
    stored = store.get(keys.values())
    missing = sorted((text for text, key in keys.items() if key not in stored), key=len)
    for start in progress(range(0, len(missing), _TEXTS_PER_SAVE), "Embedding"):
        chunk = missing[start : start + _TEXTS_PER_SAVE]
        fresh = {keys[text]: row.tobytes() for text, row in zip(chunk, _encode(chunk), strict=True)}
        store.put(fresh)
        stored.update(fresh)
    rows = np.frombuffer(b"".join(stored[keys[text]] for text in texts), dtype=np.float16)
    return rows.reshape(len(texts), DIMENSIONS).astype(np.float32)


def batches_by_length(lengths: Sequence[int], tokens: int = _BATCH_TOKENS) -> Iterator[list[int]]:
    """Indices in batches of similar length, each of at most `tokens` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def load_minilm(**settings: Any) -> Any:
    """A new copy of the pretrained network. `settings` replace those of its configuration."""
    from transformers import BertModel
    from transformers.utils import logging

    logging.disable_progress_bar()
    model = BertModel.from_pretrained(model_folder(MINILM), **settings)
    model.pooler = None
    return model


@cache
def _minilm() -> tuple[Any, Any]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(model_folder(MINILM) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer, load_minilm()


def _encode(texts: list[str]) -> NDArray[np.float16]:
    """Half precision, so that fresh and cached embeddings are the same numbers."""
    import torch

    tokenizer, model = _minilm()
    pieces = [torch.tensor(encoding.ids) for encoding in tokenizer.encode_batch(texts)]
    embeddings = np.empty((len(texts), DIMENSIONS), dtype=np.float16)
    with torch.inference_mode():
        for batch in batches_by_length([len(ids) for ids in pieces]):
            ids = torch.nn.utils.rnn.pad_sequence(
                [pieces[i] for i in batch], batch_first=True
            )  # [batch, pieces]
            mask = ids != 0
            states = model(
                input_ids=ids, attention_mask=mask
            ).last_hidden_state  # [batch, pieces, DIMENSIONS]
            embeddings[batch] = torch.nn.functional.normalize((states * mask[..., None]).sum(1)).numpy()
    return embeddings

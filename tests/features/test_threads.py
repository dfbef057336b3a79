import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from relextract.features.lexical import wordnet_features
from relextract.resources.errors import ResourceError
from relextract.resources.wordnet import load_wordnet


def test_threads_share_wordnet():
    try:
        words = sorted(load_wordnet().all_lemma_names("n"))[::200]
    except ResourceError as error:
        pytest.skip(str(error))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            together = list(pool.map(wordnet_features, words, ["NOUN"] * len(words)))
    finally:
        sys.setswitchinterval(interval)
    assert together == [wordnet_features.__wrapped__(word, "NOUN") for word in words]

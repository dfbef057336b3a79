"""The time of a default fit with the semantic preset, against the paper's.

    python benchmarks/presets.py [CORPUS]

Times are CPU seconds on one thread, with 10 types and 10 restarts. Both presets need the same parses, so
those are made off the clock. Nothing else is cached: the semantic fit loads MiniLM and embeds its words.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import pyro  # noqa: F401  (both fits import it, and the first should not pay for both)
import torch

from relextract.corpora import load_corpus
from relextract.features import analyse
from relextract.records.documents import true_documents
from relextract.relations import RelationModel
from relextract.resources.cache import CACHE_VARIABLE, DERIVED, cache_root


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", nargs="?", help='a zip, a folder or "ami"; by default the example corpus')
    documents = true_documents(load_corpus(parser.parse_args().corpus).meetings)
    torch.set_num_threads(1)
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        # An empty cache, but for links to the downloads.
        for kept in cache_root().iterdir():
            if kept.name != DERIVED:
                Path(folder, kept.name).symlink_to(kept.resolve())
        os.environ[CACHE_VARIABLE] = folder
        analyse(documents)
        for preset in ("semantic", "paper"):
            began = time.process_time()
            RelationModel(10, preset=preset).fit(documents)
            seconds[preset] = time.process_time() - began
            print(f"{preset}: {seconds[preset]:.1f} s for {len(documents)} documents", flush=True)
    print(f"semantic takes {seconds['semantic'] / seconds['paper']:.2f} of the paper's time (target: 1)")


if __name__ == "__main__":
    main()

"""Builds the API reference from the docstrings of the public modules, into build/api."""

from importlib import import_module
from pathlib import Path

import pdoc

ROOT = Path(__file__).resolve().parents[1]


def public_modules() -> list[str]:
    """The modules that `surface.txt` lists names from."""
    lines = (ROOT / "tests/releases/surface.txt").read_text(encoding="utf-8").splitlines()
    paths = (line.partition("(")[0].partition(" ")[0] for line in lines if line.startswith("relextract."))
    return sorted({module for path in paths if (module := path.rpartition(".")[0]).islower()})


if __name__ == "__main__":
    for module in map(import_module, public_modules()):
        # pdoc reads a module's dictionary, where lazy exports are not.
        vars(module).update({name: getattr(module, name) for name in module.__all__})
    pdoc.pdoc(*public_modules(), output_directory=ROOT / "build/api")
    print(f"Wrote {ROOT / 'build/api/index.html'}")

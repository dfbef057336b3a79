from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).resolve().parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_is_committed_with_figures_and_runs_in_quick_mode(path, tmp_path, monkeypatch):
    def figures(notebook):
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        return sum(any(kind.startswith("image/") for kind in output.get("data", {})) for output in outputs)

    notebook = nbformat.read(path, as_version=4)
    assert figures(notebook)
    monkeypatch.setenv("RELEXTRACT_QUICK", "1")
    NotebookClient(
        notebook, timeout=900, kernel_name="python3", resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert figures(notebook)

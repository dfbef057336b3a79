"""Finds the transcripts in a folder."""

import os
from pathlib import Path

from relextract.resources.errors import InputError, notice

SUFFIXES = (
    ".vtt",
    ".webvtt",
    ".srt",
    ".sbv",
    ".docx",
    ".txt",
    ".md",
    ".markdown",
    ".json",
    ".jsonl",
    ".csv",
    ".tsv",
)
_HIDDEN = (".", "~$", "__MACOSX")
_FOLDER_NOTES = ("readme", "license", "licence")


def transcript_files(folder: str | Path) -> list[Path]:
    """The files under `folder` whose names end as transcripts do, sorted by path.

    Hidden files and Word's lock files are ignored. Everything else that is passed over, links to
    folders included, is counted in one notice.
    """
    root = Path(folder)
    if not root.is_dir():
        raise InputError(f"{folder}: not a folder")
    found: list[Path] = []
    passed: list[Path] = []
    for parent, folders, files in os.walk(root, onerror=lambda error: passed.append(Path(error.filename))):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        passed.extend(path for name in folders if (path := Path(parent, name)).is_symlink())
        for path in (Path(parent, name) for name in files if not name.startswith(_HIDDEN)):
            wanted = path.suffix.lower() in SUFFIXES and path.stem.lower() not in _FOLDER_NOTES
            (found if wanted and path.is_file() else passed).append(path)
    if passed:
        names = [path.relative_to(root).as_posix() for path in sorted(passed)]
        listed = ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
        what = "1 item that is" if len(names) == 1 else f"{len(names)} items that are"
        notice(f"{folder}: passed over {what} not named like a transcript or cannot be opened: {listed}")
    return sorted(found, key=lambda path: path.parts)

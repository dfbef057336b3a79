"""Reads members of zip files into memory, within limits. Nothing is ever unpacked to disk."""

import zipfile
import zlib
from pathlib import Path
from typing import IO

from relextract.corpora.transcripts.limits import MAX_UNPACKED_BYTES, MEGABYTE
from relextract.resources.errors import InputError

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError)


def open_archive(source: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """Open a zip file, or raise an error that names it."""
    try:
        return zipfile.ZipFile(source)
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"{name}: cannot read: {error.strerror}") from None
    except _DAMAGE as error:
        raise InputError(f"{name}: the file is damaged or cut off ({error})") from None


def read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    """One member's bytes."""
    info = archive.getinfo(member)
    if info.file_size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name}: {member} is too large unpacked: the limit is {MAX_UNPACKED_BYTES // MEGABYTE} MB"
        )
    # zipfile bounds its output only for these methods, so another could hide a huge member.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name}: {member} is packed by an unusual method; save the file again")
    try:
        with archive.open(info) as stream:
            return stream.read(info.file_size + 1)
    except _DAMAGE as error:
        raise InputError(f"{name}: the file is damaged or cut off ({error})") from None

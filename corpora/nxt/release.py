"""The XML files of an NXT release, in a zip or a folder, and the links between them."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from relextract.resources.cache import content_key
from relextract.resources.errors import InputError

NITE = "{http://nite.sourceforge.net/}"
ID = f"{NITE}id"
MAX_FILE_BYTES = 64 * 2**20
"""Fifty times the largest file of either corpus."""

_LINKED_ID = re.compile(r"id\(([^)]+)\)")


class Release:
    """Finds files by name alone, as NXT's own links do. Nothing is unpacked to disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._zip: zipfile.ZipFile | None = None
        if path.is_dir():
            members = [file.relative_to(path).as_posix() for file in path.rglob("*.xml")]
        else:
            try:
                self._zip = zipfile.ZipFile(path)
            except (zipfile.BadZipFile, OSError) as error:
                raise InputError(f"{path}: not a readable zip, perhaps cut off ({error})") from error
            members = [name for name in self._zip.namelist() if name.endswith(".xml")]
        # The shallowest copy wins: ICSI keeps further annotators' files in subfolders.
        self._members = {
            PurePosixPath(member).name: member
            for member in sorted(members, key=lambda member: (-member.count("/"), member))
            if not PurePosixPath(member).name.startswith(".")
        }

    def close(self) -> None:
        if self._zip:
            self._zip.close()

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def names(self, suffix: str, prefix: str = "") -> list[str]:
        """The file names that start and end so, sorted."""
        return sorted(name for name in self._members if name.endswith(suffix) and name.startswith(prefix))

    def fingerprint(self) -> str:
        """Changes whenever a file does, without reading the files."""
        if self._zip:
            return content_key(*(f"{i.filename} {i.CRC} {i.file_size}" for i in self._zip.infolist()))
        states = {member: (self.path / member).stat() for member in self._members.values()}
        return content_key(
            str(self.path.resolve()), *(f"{name} {s.st_size} {s.st_mtime_ns}" for name, s in states.items())
        )

    def xml(self, name: str) -> Element:
        """The root of a file that must be there."""
        if name not in self:
            raise InputError(f"{self.path}: {name} is missing from the release")
        member = self._members[name]
        try:
            with self._zip.open(member) if self._zip else (self.path / member).open("rb") as stream:
                data = stream.read(MAX_FILE_BYTES + 1)
            if len(data) > MAX_FILE_BYTES:
                raise InputError(f"{self.path}: {member} is larger than {MAX_FILE_BYTES >> 20} MiB")
            # NXT declares no entities. Refusing them here lets the fast C parser read a million words.
            if b"<!ENTITY" in data.replace(b"\0", b""):
                raise InputError(f"{self.path}: {member} declares XML entities, which are not expanded")
            return ElementTree.fromstring(data)
        except (
            ElementTree.ParseError,
            zipfile.BadZipFile,
            zlib.error,
            OSError,
            RuntimeError,
            LookupError,
        ) as error:
            raise InputError(f"{self.path}: {member} is damaged ({error})") from error

    def optional_xml(self, name: str) -> Element:
        """The root of an annotation layer, or an empty one where the release lacks it."""
        return self.xml(name) if name in self else Element("root")


def pointer(element: Element, role: str) -> str | None:
    """The id that the element points to in this role."""
    for link in element.findall(f"{NITE}pointer"):
        if link.get("role") == role and (match := _LINKED_ID.search(link.get("href", ""))):
            return match[1]
    return None


def child_ranges(element: Element, positions: Mapping[str, int]) -> Iterator[range]:
    """The element's children, as runs of positions. A link is one id, or `id(first)..id(last)`."""
    for child in element.findall(f"{NITE}child"):
        ends = _LINKED_ID.findall(child.get("href", ""))
        if not ends or ends[0] not in positions or ends[-1] not in positions:
            raise InputError(f"{element.get(ID)} links to {child.get('href')}, which does not exist")
        yield range(positions[ends[0]], positions[ends[-1]] + 1)

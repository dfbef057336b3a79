"""Fetches the AMI release into the cache, once."""

import hashlib
import zipfile
from contextlib import closing
from pathlib import Path

from relextract.corpora.nxt.release import Release
from relextract.resources.cache import cache_root
from relextract.resources.download import download, keep_in_cache
from relextract.resources.errors import InputError, ResourceError, notice

AMI_URL = "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip"
LINKED_MEETINGS = 137
CONTENT_DIGEST = "8852bc00b85df35ce852eaac9c4dc2780e17b8e5942cdda09daf515b685cf780"
"""`content_digest` of the copy that the manual's figures were measured on."""


def fetch_ami() -> Path:
    """The path of the release's zip in the cache."""
    return keep_in_cache(cache_root() / "corpora" / AMI_URL.rsplit("/", 1)[-1], _check_whole, _fetch)


def content_digest(path: Path) -> str:
    """The SHA-256 of the linked meetings' annotations, however the zip is packed."""
    digest = hashlib.sha256()
    with closing(Release(path)) as release:
        meetings = [link.split(".")[0] for link in release.names(".summlink.xml")]
        if len(meetings) != LINKED_MEETINGS:
            raise InputError(f"it has {len(meetings)} meetings with summary links, not {LINKED_MEETINGS}")
        # Reading a member verifies its CRC.
        for name in ["meetings.xml", *(n for meeting in meetings for n in release.names("", f"{meeting}."))]:
            root = release.xml(name)
            digest.update(ascii([name, "".join(root.itertext()).split()]).encode())
            digest.update(" ".join(value for e in root.iter() for value in e.attrib.values()).encode())
    return digest.hexdigest()


def _fetch(path: Path) -> None:
    notice("downloading the AMI annotations (22 MB; AMI Consortium, CC BY 4.0)")
    try:
        download(AMI_URL, path, _check_content)
    except ResourceError as error:
        raise ResourceError(f"{error}; fetch it yourself and give its path in place of 'ami'") from error


def _check_whole(path: Path) -> None:
    """Quick enough for every run. A member's CRC is verified when it is read."""
    if not zipfile.is_zipfile(path):
        raise InputError("not a readable zip")


def _check_content(path: Path) -> None:
    """Copies of the release are packed differently, so its files are checked, not the zip's checksum."""
    # The digest is a mirror's, so it cannot overrule the publisher's own file.
    if content_digest(path) != CONTENT_DIGEST:
        notice("these AMI annotations differ from the copy that the manual's figures were measured on")

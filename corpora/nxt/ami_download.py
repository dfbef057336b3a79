"""Fetches the AMI release into the cache, once."""

from contextlib import closing
from pathlib import Path

from filelock import FileLock

from relextract.corpora.nxt.release import Release
from relextract.resources.cache import cache_folder
from relextract.resources.download import download
from relextract.resources.errors import InputError, ResourceError, notice

AMI_URL = "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip"
LINKED_MEETINGS = 137


def fetch_ami() -> Path:
    """The path of the release's zip in the cache."""
    path = cache_folder("corpora") / AMI_URL.rsplit("/", 1)[-1]
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            notice("downloading the AMI annotations (22 MB; AMI Consortium, CC BY 4.0)")
            try:
                download(AMI_URL, path, _check_content)
            except ResourceError as error:
                raise ResourceError(
                    f"{error}; fetch it yourself and give its path in place of 'ami'"
                ) from error
    return path


def _check_content(path: Path) -> None:
    """Copies of the release are packed differently, so its files are checked, not the zip's checksum."""
    with closing(Release(path)) as release:
        links = release.names(".summlink.xml")
        if len(links) != LINKED_MEETINGS:
            raise InputError(f"it has {len(links)} meetings with summary links, not {LINKED_MEETINGS}")
        # Reading a member verifies its CRC.
        for name in [
            "meetings.xml",
            *(n for link in links for n in release.names("", link.split(".")[0] + ".")),
        ]:
            release.xml(name)

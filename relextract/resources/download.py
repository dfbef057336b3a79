"""Downloads that reach their final path only when whole and checked."""

import http.client
import urllib.request
from collections.abc import Callable
from pathlib import Path

from relextract.resources.atomic import atomic_file
from relextract.resources.errors import RelextractError, ResourceError
from relextract.resources.version import __version__

_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 2**16


def download(url: str, path: Path, check: Callable[[Path], object] | None = None) -> None:
    """Fetch `url` to `path`. `check` raises a `RelextractError` if the content is not what was expected."""
    from tqdm import tqdm

    request = urllib.request.Request(url, headers={"User-Agent": f"relextract/{__version__}"})
    with atomic_file(path) as partial:
        try:
            with (
                urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS) as response,
                partial.open("wb") as file,
            ):
                size = int(response.headers.get("Content-Length") or 0) or None
                with tqdm(
                    desc=path.name, total=size, unit="B", unit_scale=True, disable=None, leave=False
                ) as bar:
                    while chunk := response.read(_CHUNK_BYTES):
                        bar.update(file.write(chunk))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise ResourceError(f"cannot download {url} ({getattr(error, 'reason', error)})") from error
        # A read of a given size ends quietly when the connection drops.
        if size is not None and partial.stat().st_size != size:
            raise ResourceError(f"the download of {url} was cut off")
        try:
            if check:
                check(partial)
        except RelextractError as error:
            cause = str(error).removeprefix(f"{partial}: ")
            raise ResourceError(f"{url} did not give the expected file: {cause}") from error

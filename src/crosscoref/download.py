"""Downloads that time out, retry, and leave either the whole file or nothing."""

import hashlib
import http.client
import shutil
import time
import urllib.error
import urllib.request
from pathlib import Path

from tqdm import tqdm

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import atomic


def blob_hash(path: Path) -> str:
    """The hash under which Git stores this file."""
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def download(
    url: str,
    path: Path,
    *,
    blob: str | None = None,
    attempts: int = 3,
    timeout: float = 30,
    pause: float = 1,
) -> Path:
    cause = ""
    for attempt in range(attempts):
        time.sleep(pause * attempt)
        try:
            with atomic(path) as scratch:
                _copy(url, scratch, timeout)
                if blob and blob_hash(scratch) != blob:
                    raise OSError("its checksum is not the pinned one")
            return path
        except (OSError, http.client.HTTPException) as error:
            cause = first_line(error)
            if isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404):
                break
    raise CrosscorefError(f"could not download {url}: {cause}")


def _copy(url: str, path: Path, timeout: float) -> None:
    with urllib.request.urlopen(url, timeout=timeout) as response:
        size = int(response.headers.get("Content-Length", 0))
        name = url.rpartition("/")[2]
        with (
            tqdm.wrapattr(response, "read", size, desc=name, delay=2) as source,
            path.open("wb") as file,
        ):
            shutil.copyfileobj(source, file)
    if size and path.stat().st_size != size:
        raise OSError(f"cut off after {path.stat().st_size} of {size} bytes")

"""Downloads a file with retries, and leaves either the whole of it or nothing."""

import hashlib
import time
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3.util import Retry

from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import atomic

_ATTEMPTS = 3
_TIMEOUT = 30  # seconds


def blob_hash(path: Path) -> str:
    """The hash under which Git stores this file."""
    digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size)
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(
    url: str, path: Path, *, blob: str | None = None, sha256: str | None = None, pause: float = 1
) -> Path:
    """`blob` is the Git hash that the file must have, and `sha256` its checksum."""
    # A busy server is asked again after its Retry-After. Broken transfers are begun again below.
    busy = Retry(
        _ATTEMPTS - 1,
        connect=0,
        read=False,
        other=0,
        status_forcelist=(429, 500, 502, 503, 504),
        backoff_factor=pause,
        raise_on_status=False,
    )
    cause = ""
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=busy))
        for attempt in range(_ATTEMPTS):
            time.sleep(pause * attempt)
            try:
                with atomic(path) as scratch:
                    _save(session, url, scratch)
                    wrong_blob = blob and blob_hash(scratch) != blob
                    if wrong_blob or (sha256 and _sha256(scratch) != sha256):
                        raise OSError("its checksum is not the pinned one")
                return path
            except requests.exceptions.ChunkedEncodingError:
                cause = "it was cut off"
            except OSError as error:
                cause = first_line(error)
                if isinstance(error, requests.HTTPError):
                    break
    raise CrosscorefError(f"could not download {url}: {cause}")


def _save(session: requests.Session, url: str, path: Path) -> None:
    with session.get(url, stream=True, timeout=_TIMEOUT) as reply, path.open("wb") as file:
        reply.raise_for_status()
        size, name = int(reply.headers.get("Content-Length", 0)), reply.url.rpartition("/")[2][:40]
        with tqdm.wrapattr(file, "write", size, desc=name, delay=2) as counted:
            for chunk in reply.iter_content(1 << 16):
                counted.write(chunk)

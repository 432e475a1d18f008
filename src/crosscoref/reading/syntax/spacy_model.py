"""Finds spaCy's English model: installed, cached, from conda-forge, or from spaCy's release."""

import importlib.util
import logging
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from threadpoolctl import ThreadpoolController

from crosscoref import environment
from crosscoref.download import download
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic

if TYPE_CHECKING:
    from spacy.language import Language

NAME, VERSION = "en_core_web_md", "3.8.0"
FOLDER = f"{NAME}-{VERSION}"
RELEASE_URL = f"https://github.com/explosion/spacy-models/releases/download/{FOLDER}/{FOLDER}-py3-none-any.whl"
RELEASE_SHA256 = "5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310"
log = logging.getLogger(__name__)


@cache
def load_spacy() -> "Language":
    import spacy
    from thinc.api import use_ops

    with use_ops("numpy", use_blis=False):  # NumPy's own products are twice as fast
        return spacy.load(locate(), exclude=["senter", "strings"])  # its word list is slow to load


@cache
def numpy_blas() -> ThreadpoolController:
    """Controls NumPy's threads, which spaCy's small products would leave spinning on busy cores."""
    return ThreadpoolController().select(prefix="libscipy_openblas")


def locate(url: str = RELEASE_URL) -> Path:
    package = importlib.util.find_spec(NAME)
    if package and package.origin and (Path(package.origin).parent / FOLDER).is_dir():
        return Path(package.origin).parent / FOLDER
    cached = environment.mirrored(FOLDER) or environment.cache() / FOLDER
    if not cached.is_dir():
        cached.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{cached}.lock"):  # workers start together, and one download serves all
            if not cached.is_dir():
                _fetch(cached, url)
    return cached


def _fetch(cached: Path, url: str) -> None:
    log.info("Getting spaCy's %s, once, into %s", NAME, cached)
    with tempfile.TemporaryDirectory() as folder, atomic(cached) as scratch:
        shutil.copytree(_from_conda(Path(folder)) or _from_release(Path(folder), url), scratch)


def _from_conda(folder: Path) -> Path | None:
    for program in filter(None, map(shutil.which, ("micromamba", "conda"))):
        prefix = folder / Path(program).name
        command = [program, "create", "-y", "-p", str(prefix), "--override-channels"]
        command += ["-c", "conda-forge", "--no-deps", f"spacy-model-{NAME}={VERSION}"]
        try:
            subprocess.run(command, capture_output=True, check=True, timeout=600)
        except (OSError, subprocess.SubprocessError):
            log.info("%s could not supply it", Path(program).name)
            continue
        for meta in prefix.rglob(f"{FOLDER}/meta.json"):
            return meta.parent
    return None


def _from_release(folder: Path, url: str) -> Path:
    try:
        with zipfile.ZipFile(download(url, folder / "model.whl", sha256=RELEASE_SHA256)) as wheel:
            wheel.extractall(folder)
    except CrosscorefError as error:
        advice = f"install it with `python -m spacy download {NAME}`"
        raise CrosscorefError(f"spaCy's {NAME} is missing ({error}); {advice}") from None
    return folder / NAME / FOLDER

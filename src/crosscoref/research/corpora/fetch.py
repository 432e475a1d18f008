"""Gets ECB+ and SwiRL's output as archives whose bytes do not depend on where they came from."""

import re
import tempfile
import zipfile
from pathlib import Path, PurePosixPath

from crosscoref.download import download
from crosscoref.environment import mirror, mirrored
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic

ECB_URL = (
    "https://raw.githubusercontent.com/cltl/ecbPlus"
    "/3aa071e12fd08fc0705b16bb1841e7a9c5c22420/ECB%2B_LREC2014"
)
SWIRL_URL = (
    "https://github.com/shanybar/event_entity_coref_ecb_plus"
    "/archive/477c09f5fe9862218b74f0830c1797a32012ebb2.zip"
)
SENTENCES = "ECBplus_coreference_sentences.csv"
ECB_BLOBS = {
    "ECB%2B.zip": "ae1578e6feb9ab465f74905794666c3368f3e813",
    SENTENCES: "527886b5fe84f709da048935fec0a1ce4c827299",
}
N_FILES = 982
ADVICE = (
    f"To supply ECB+, put ECB+.zip (or its XML files) and {SENTENCES} from "
    "https://github.com/cltl/ecbPlus in a folder, and set CROSSCOREF_MIRROR to that folder"
)
_ECB_NAME = re.compile(rf"\d+_\d+ecb(plus)?\.xml|{re.escape(SENTENCES)}")


def fetch_ecbplus(archive: Path, url: str = ECB_URL, blobs: dict[str, str] = ECB_BLOBS) -> None:
    source = mirrored("ecbplus") or mirror()
    files = _collect(source) if source else {}
    if not files:
        with tempfile.TemporaryDirectory() as folder:
            try:
                for name, blob in blobs.items():
                    download(f"{url}/{name}", Path(folder, name), blob=blob)
            except CrosscorefError as error:
                raise CrosscorefError(f"ECB+ is not available: {error}. {ADVICE}") from None
            files = _collect(Path(folder))
    if SENTENCES not in files:
        raise CrosscorefError(f"{source or url}: {SENTENCES} is missing. {ADVICE}")
    if len(files) - 1 != N_FILES:
        raise CrosscorefError(
            f"{source or url}: found {len(files) - 1} of ECB+'s {N_FILES} XML files. {ADVICE}"
        )
    pack(archive, files)


def fetch_swirl(archive: Path, documents: list[str], url: str = SWIRL_URL) -> None:
    """Packs SwiRL's output for `documents`, from the mirror or Barhom et al.'s repository."""
    if source := mirrored("swirl"):
        found = {path.name: path.read_bytes() for path in source.glob("SWIRL_OUTPUT.*")}
    else:
        with tempfile.TemporaryDirectory() as folder:
            found = unpack(download(url, Path(folder, "swirl.zip")), r"SWIRL_OUTPUT\..*")
    try:
        pack(archive, {name: found[f"SWIRL_OUTPUT.{name}.xml.txt"] for name in documents})
    except KeyError as error:
        raise CrosscorefError(f"{source or url}: {error.args[0]} is missing") from None


def pack(archive: Path, files: dict[str, bytes]) -> None:
    """Writes a sorted, undated and uncompressed zip, which has the same bytes on every platform."""
    with atomic(archive) as scratch, zipfile.ZipFile(scratch, "w") as packed:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            packed.writestr(entry, files[name])


def unpack(archive: Path, pattern: str = ".*") -> dict[str, bytes]:
    """The files whose names match, without their folders."""
    try:
        with zipfile.ZipFile(archive) as packed:
            paths = {PurePosixPath(path).name: path for path in packed.namelist()}
            return {n: packed.read(path) for n, path in paths.items() if re.fullmatch(pattern, n)}
    except zipfile.BadZipFile as error:
        raise CrosscorefError(f"{archive}: damaged zip file: {error}") from None


def _collect(folder: Path) -> dict[str, bytes]:
    """ECB+'s files by name, at any depth, loose or zipped."""
    files = {}
    for path in sorted(folder.rglob("*")):
        if _ECB_NAME.fullmatch(path.name):
            files[path.name] = path.read_bytes()
        elif path.suffix == ".zip" and path.name.lower().startswith("ecb"):
            files |= unpack(path, _ECB_NAME.pattern)
    return files

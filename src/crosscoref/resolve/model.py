"""Opens a model: a folder of weights, with the names of the encoders that they need."""

import hashlib
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from crosscoref.environment import reporting_full_memory
from crosscoref.errors import CrosscorefError, first_line
from crosscoref.files import read_json
from crosscoref.lexicon.lists import Lexicon

if TYPE_CHECKING:
    from crosscoref.linking.link import System
    from crosscoref.stories.model import StoryModel

T = TypeVar("T")
FORMAT = 4
SHIPPED = {name: Path(__file__).parents[1] / "models" / name for name in ("accurate", "fast")}


class EncoderSpec(BaseModel):
    name: str
    revision: str | None
    layers: list[float]
    window: int


class Manifest(BaseModel):
    """The content of `model.json`."""

    format: int
    encoders: list[EncoderSpec] = []  # these two are for the rules; a reader names its encoder
    word: Literal["spacy", "none"] = "none"
    threshold: dict[str, Any]  # the schedule that it was exported with
    similarity: float = 0.18  # at which documents form a story, if it has no story model
    sha256: dict[str, str]  # of each file of weights or settings


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Model:
    """Checked when opened; the weights and encoders load on first use."""

    def __init__(self, name: str | Path) -> None:
        self.name = name if isinstance(name, str) and name in SHIPPED else str(Path(name).resolve())
        self.folder = SHIPPED.get(self.name) or Path(name)
        path = self.folder / "model.json"
        if not path.is_file():
            raise CrosscorefError(
                f"{name}: no model.json there; choose accurate, fast or a model folder"
            )
        values = read_json(path)
        version = values.get("format") if isinstance(values, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise CrosscorefError(f"{path}: format {version} needs a newer crosscoref; upgrade it")
        try:
            self.manifest = Manifest.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            raise CrosscorefError(
                f"{path}: damaged: {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
            ) from None
        main = "reader" if self.has("reader") else "scorer"
        for file in {f"{main}.json", f"{main}.safetensors", *self.manifest.sha256}:
            part = self.folder / file
            if not part.is_file() or sha256(part) != self.manifest.sha256.get(file):
                raise CrosscorefError(
                    f"{part}: missing or damaged; its checksum is not model.json's"
                )
        self.fingerprint = sha256(path)

    def __reduce__(self) -> tuple[Callable[..., "Model"], tuple[str, str]]:
        """A worker opens its own copy, once."""
        return reopened, (self.name, self.fingerprint)

    def has(self, part: str) -> bool:
        return f"{part}.json" in self.manifest.sha256

    @property
    def finds_mentions(self) -> bool:
        return self.has("reader") or self.has("tagger")

    @cached_property
    def lexicon(self) -> Lexicon:
        return self._load(Lexicon.load)

    @cached_property
    def system(self) -> "System":
        """The reader, or else the parts that the research pipeline exported."""
        if self.has("reader"):
            from crosscoref.linking.system import ReaderSystem

            return self._load(lambda folder: ReaderSystem(folder, self.lexicon))
        from crosscoref.research.systems.rules.system import load_system

        return self._load(lambda folder: load_system(self))

    @cached_property
    def stories(self) -> "StoryModel | None":
        from crosscoref.stories.model import StoryModel

        return self._load(StoryModel.load) if self.has("stories") else None

    def _load(self, load: Callable[[Path], T]) -> T:
        try:
            with reporting_full_memory():
                return load(self.folder)
        except (KeyError, TypeError, RuntimeError) as error:
            raise CrosscorefError(f"{self.folder}: damaged: {first_line(error)}") from None


@lru_cache(maxsize=2)
def reopened(name: str, fingerprint: str) -> Model:
    model = Model(name)
    if model.fingerprint != fingerprint:
        raise CrosscorefError(f"{name}: this worker's copy of the model is not the client's")
    return model

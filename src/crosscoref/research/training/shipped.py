"""Rebuilds the shipped reader: `python -m crosscoref.research.training.shipped accurate FOLDER`.

A killed run goes on where it was. docs/how-it-works/reader.md describes the recipes.
"""

import hashlib
import logging
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from crosscoref import environment
from crosscoref.files import atomic, write_text
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.encoder import Encoder
from crosscoref.reading.reader import Reader, ReaderConfig, save_reader
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.syntax.parser import parse_text
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.openings import read_labelled_stories, reserved_ids
from crosscoref.research.corpora.propbank import fetch_propbank, read_propbank
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.experiments.export import export_model, reader_card
from crosscoref.research.features.windows import Encoding
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.lessons import Lesson, lesson_of, only_annotated
from crosscoref.research.training.reader import train_reader
from crosscoref.research.training.roles import Example, example, train_roles
from crosscoref.resolve.model import SHIPPED

_TNE_DOCUMENTS, _PROPBANK_SENTENCES = 600, 9000  # more would take longer than they are worth


@dataclass(frozen=True)
class Recipe:
    config: ReaderConfig  # its convention, biases and growth were chosen on the dev sets
    epochs: int
    rank: int
    rate: float
    start: "Recipe | None" = None  # the reader whose network this one starts as


_MINILM = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_ROBERTA = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
_TUNING: dict[str, Any] = {
    "convention": [0, 0.5, 0.25, 0.25, 0, 0],
    "antecedent_biases": [0.1, 0.6, 1.6, -2.9, -8],
    "chain_biases": [0.5, 0.5, 1.6, 1.2, -8],
    "growth": 0.25,
}
_SMALL = Recipe(ReaderConfig(*_MINILM, depth=6, tuned=4, **_TUNING), epochs=2, rank=32, rate=1e-3)
_LARGE = Recipe(ReaderConfig(*_ROBERTA, depth=9, tuned=3, **_TUNING), 1, 16, 6e-4, start=_SMALL)
RECIPES = {"small": _SMALL, "accurate": _LARGE}


def training_documents() -> list[CorpusDocument]:
    documents = [
        replace(document, corpus=name)
        for name in ("openings", "articles")
        for document in read_labelled_stories(name, "train")
    ]
    taken = reserved_ids() | {document.id for document in documents}
    tne = [document for document in load_corpus("tne", "train") if document.id not in taken]
    tne.sort(key=lambda document: hashlib.sha256(document.id.encode()).digest())
    others = [d for name in ("gum", "meantime", "ecbplus") for d in load_corpus(name, "train")]
    cropped = map(only_annotated, others + tne[:_TNE_DOCUMENTS])
    return documents + [document for document in cropped if document.mentions]


def work_folder(recipe: Recipe) -> Path:
    return environment.cache() / "training" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]


def fit_reader(recipe: Recipe, lessons: list[Lesson], folder: Path) -> None:
    config, work, start = recipe.config, work_folder(recipe), None
    if recipe.start:
        fit_reader(recipe.start, lessons, work / "start")
        start = Reader.load(work / "start")
    trained = train_reader(
        Encoder(config.encoder, config.revision, config.depth, config.tuned),
        lessons,
        Run(0, work),
        work / "states",
        epochs=recipe.epochs,
        rank=recipe.rank,
        rate=recipe.rate,
        start=start,
    )
    save_reader(folder, config, trained.state_dict())


@torch.inference_mode()
def role_examples(encoder: Encoder, split: str, limit: int | None = None) -> list[Example]:
    examples = []
    for text in tqdm(read_propbank(fetch_propbank(split), limit), f"PropBank {split}", delay=5):
        parsed = parse_text(text.text)
        vectors = encoder(parsed).half().cpu().numpy()
        examples.append(example(text, parsed, Encoding(np.arange(len(parsed)), vectors)))
    return examples


def fit_roles(encoder: Encoder, work: Path) -> RoleModel:
    train = role_examples(encoder, "train", _PROPBANK_SENTENCES)
    return train_roles(
        train, role_examples(encoder, "dev", 600), Run(0, work), epochs=8, hidden=160
    )


def pack(folder: Path, config: ReaderConfig) -> None:
    """Writes the manifest and the card of the parts that are in the folder."""
    parts = [path for path in folder.iterdir() if path.name not in ("model.json", "README.md")]
    export_model(folder, parts, threshold={"start": 0.5, "stop": 0.5, "min_rounds": 1})
    write_text(folder / "README.md", reader_card(config.encoder, config.revision))


def build(recipe: Recipe, target: Path) -> None:
    """The word lists and the story model are those of `fast`, which the pipeline trains."""
    lexicon, documents = Lexicon.load(), tqdm(training_documents(), "Parsing")
    lessons = [*filter(None, (lesson_of(d, parse_text(d.text, lexicon)) for d in documents))]
    with atomic(target) as folder:
        fit_reader(recipe, lessons, folder)
        fit_roles(Reader.load(folder).encoder, work_folder(recipe)).save(folder)
        for name in ("lexicon.json", "stories.json", "stories.safetensors"):
            shutil.copyfile(SHIPPED["fast"] / name, folder / name)
        pack(folder, recipe.config)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    build(RECIPES[sys.argv[1]], Path(sys.argv[2]))

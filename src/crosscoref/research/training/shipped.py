"""Trains a reader by its recipe: `python -m crosscoref.research.training.shipped accurate FOLDER`.

A killed run goes on where it was, from the cache's folder `training`; delete that to train afresh.
docs/how-it-works/reader.md has the method.
"""

import hashlib
import logging
import shutil
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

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
from crosscoref.research.corpora.openings import labelled_ids, read_labelled_stories, reserved_ids
from crosscoref.research.corpora.propbank import fetch_propbank, read_propbank
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.experiments.export import export_model, reader_card
from crosscoref.research.features.windows import Encoding
from crosscoref.research.training.distilling import taught, unlabelled_news
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.lessons import Lesson, lesson_of, only_annotated
from crosscoref.research.training.reader import train_reader
from crosscoref.research.training.recipes import RECIPES
from crosscoref.research.training.roles import Example, example, train_roles
from crosscoref.research.training.states import FrozenStates
from crosscoref.research.training.twins import with_twins
from crosscoref.resolve.model import SHIPPED
from crosscoref.weights import load_weights

_TNE_DOCUMENTS, _PROPBANK_SENTENCES = 600, 9000  # more would take longer than they are worth


def build(name: str, target: Path, work: Path) -> None:
    lexicon = Lexicon.load(SHIPPED["fast"])
    documents = training_documents()
    if RECIPES[name].teacher:
        documents += unlabelled_news(labelled_ids() | reserved_ids())
    parsed = (lesson_of(d, parse_text(d.text, lexicon)) for d in tqdm(documents, "Parsing"))
    trained = fit_reader(name, [lesson for lesson in parsed if lesson], work)
    if not (trained / "roles.json").exists():
        fit_roles(Reader.load(trained).encoder, work / f"{name}-checkpoints").save(trained)
    with atomic(target) as folder:
        pack(folder, RECIPES[name].config, trained)


def training_documents() -> list[CorpusDocument]:
    documents = [
        replace(document, corpus=name)
        for name in ("openings", "articles")
        for document in read_labelled_stories(name, "train")
    ]
    taken = reserved_ids() | labelled_ids()
    tne = [document for document in load_corpus("tne", "train") if document.id not in taken]
    tne.sort(key=lambda document: hashlib.sha256(document.id.encode()).digest())
    others = [d for name in ("gum", "meantime", "ecbplus") for d in load_corpus(name, "train")]
    cropped = map(only_annotated, others + tne[:_TNE_DOCUMENTS])
    return documents + [document for document in cropped if document.mentions]


def fit_reader(name: str, lessons: Sequence[Lesson], work: Path) -> Path:
    """Trains a recipe, after those that it builds on. Returns the reader's folder."""
    recipe, folder = RECIPES[name], work / name
    if folder.exists():
        return folder
    start = fit_reader(recipe.start, lessons, work) if recipe.start else None
    if recipe.teacher:
        teacher = Reader.load(fit_reader(recipe.teacher, lessons, work))
        states = FrozenStates(teacher.encoder, _states_folder(teacher.config, work))
        lessons = taught(teacher, states, lessons)
    else:
        lessons = [lesson for lesson in lessons if lesson.corpus != "distilled"]
    config = recipe.config
    trained = train_reader(
        Encoder(config.encoder, config.revision, config.depth, config.tuned),
        with_twins(lessons, np.random.default_rng(0)),
        Run(recipe.seed, work / f"{name}-checkpoints"),
        _states_folder(config, work),
        epochs=recipe.epochs,
        rank=recipe.rank,
        rate=recipe.rate,
        start=start,
    )
    with atomic(folder) as scratch:
        save_reader(scratch, config, trained.state_dict())
    return folder


def _states_folder(config: ReaderConfig, work: Path) -> Path:
    return work / "states" / f"{Path(config.encoder).name}-{config.depth - config.tuned}"


def fit_roles(encoder: Encoder, checkpoints: Path) -> RoleModel:
    train = role_examples(encoder, "train", _PROPBANK_SENTENCES)
    dev = role_examples(encoder, "dev", 600)
    return train_roles(train, dev, Run(0, checkpoints), epochs=6, hidden=160)


@torch.inference_mode()
def role_examples(encoder: Encoder, split: str, limit: int | None = None) -> list[Example]:
    examples = []
    for text in tqdm(read_propbank(fetch_propbank(split), limit), f"PropBank {split}", delay=5):
        parsed = parse_text(text.text)
        vectors = encoder(parsed).half().cpu().numpy()
        examples.append(example(text, parsed, Encoding(np.arange(len(parsed)), vectors)))
    return examples


def pack(folder: Path, config: ReaderConfig, trained: Path) -> None:
    """Makes a model folder. `config` may hold newer biases than the trained reader's."""
    save_reader(folder, config, load_weights(trained / "reader")[1])
    # The word lists and the story model are those of `fast`, which the pipeline trains.
    shared = (SHIPPED["fast"] / "lexicon.json", *SHIPPED["fast"].glob("stories.*"))
    for part in (*trained.glob("roles.*"), *shared):
        shutil.copyfile(part, folder / part.name)
    threshold = {"start": 0.5, "stop": 0.5, "min_rounds": 1}
    export_model(folder, [*folder.iterdir()], threshold=threshold)
    write_text(folder / "README.md", reader_card(config.encoder, config.revision))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    build(sys.argv[1], Path(sys.argv[2]), environment.cache() / "training")

"""The corpora that are known by name: how to get each, what it labels, and whom to credit."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from crosscoref import environment
from crosscoref.download import download
from crosscoref.errors import CrosscorefError
from crosscoref.files import read_text
from crosscoref.research.corpora.corefud import read_corefud
from crosscoref.research.corpora.ecbplus import read_ecbplus
from crosscoref.research.corpora.fetch import fetch_ecbplus, unpack
from crosscoref.research.corpora.tne import read_tne
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.corpora.ucdcr import read_conll_corpus

GITHUB = "https://raw.githubusercontent.com"
_GUM = "amir-zeldes/gum/72ce5ac14978a324c2fd18d49484e65292cbe316"
_TNE = "yanaiela/TNE/cf4a605366c29c39270b972c90421e3aeecf425e/data"
_ZHUKOVA = "anastasia-zhukova/Diverse_CDCR_datasets/5273861161ed48e2f9c3e95c88cb9ef71478dbc6"
_TNE_BLOBS = {
    "train": "5b647cdd9735cd77b2642a9eb744d57733edf426",
    "dev": "92cb7d111de92cb58345733ce103744d174339ca",
}
_OPEN_GENRES = "news|interview|academic|court|bio|voyage"  # the others' texts may not be shared
Documents = Iterator[CorpusDocument]


@dataclass(frozen=True)
class Corpus:
    read: Callable[[str], Documents]  # of one split
    credit: str
    splits: tuple[str, ...] = ("train", "dev")
    across: bool = True  # its chains cross documents
    every_phrase: bool = False  # so a noun or pronoun that it leaves out refers to nothing
    every_event: bool = False  # in its annotated sentences, so it can teach the detector


def _file(corpus: str, origin: str, name: str, blob: str | None = None) -> Path:
    """The path of a corpus's file in the mirror, or else in the cache, downloaded if missing."""
    path = environment.mirrored(f"{corpus}/{name}") or environment.cache() / corpus / name
    try:
        return path if path.exists() else download(f"{GITHUB}/{origin}/{name}", path, blob=blob)
    except CrosscorefError as error:
        raise CrosscorefError(
            f"{error}; if you have the file from elsewhere, put it and those beside it in a folder "
            f"as {corpus}/{name}, and set CROSSCOREF_MIRROR to that folder"
        ) from None


def _ecbplus(split: str) -> Documents:
    if not (archive := environment.cache() / "ecbplus.zip").exists():
        fetch_ecbplus(archive)
    return (document for document in read_ecbplus(unpack(archive)) if document.split == split)


def _gum(split: str) -> Documents:
    listing = read_text(_file("gum", _GUM, "splits.md"))
    section = re.split(rf"(?m)^## {split}\s*$", listing)[1].partition("##")[0]
    for name in re.findall(rf"GUM_(?:{_OPEN_GENRES})_\w+", section):
        yield from read_corefud(_file("gum", _GUM, f"dep/{name}.conllu"))


def _tne(split: str) -> Documents:
    """TNE's documents, without the Wikinews articles on which the other corpora evaluate."""

    def headline(document: CorpusDocument) -> str:
        return re.sub(r"\W", "", document.text.partition("\n")[0]).lower()

    held_out = {headline(d) for name in ("gum", "meantime") for d in CORPORA[name].read("dev")}
    path = _file("tne", _TNE, f"{split}-v1.1.jsonl.gz", _TNE_BLOBS[split])
    return (document for document in read_tne(path) if headline(document) not in held_out)


def _converted(name: str) -> Callable[[str], Documents]:
    def read(split: str) -> Documents:
        origin, folder = f"{_ZHUKOVA}/{name.upper()}-prep/output_data", split.replace("dev", "val")
        for file in ("entity_mentions.json", "event_mentions.json", "dataset.conll"):
            path = _file(name, origin, f"{folder}/{file}")
        return iter(read_conll_corpus(path))

    return read


def _openings(split: str) -> Documents:
    from crosscoref.research.corpora.openings import read_openings  # it imports this module

    return read_openings(split)


CORPORA = {
    "ecbplus": Corpus(
        _ecbplus,
        "ECB+, by Cybulska and Vossen (2014). CC BY 3.0.",
        ("train", "dev", "test"),
        every_event=True,
    ),
    "gum": Corpus(
        _gum,
        "GUM, by Zeldes (2017) and its annotators at Georgetown University: the genres news, "
        "interview, academic, court, bio and voyage. CC BY 4.0; texts CC BY or CC BY-SA.",
        across=False,
        every_phrase=True,
    ),
    "tne": Corpus(
        _tne, "TNE, by Elazar et al. (2022). MIT; texts from Wikinews, CC BY 2.5.", across=False
    ),
    "meantime": Corpus(
        _converted("meantime"),
        "MEANTIME, by Minard et al. (2016), as converted by Zhukova et al. CC BY 4.0.",
    ),
    "gvc": Corpus(
        _converted("gvc"),
        "The Gun Violence Corpus, by Vossen et al. (2018), as converted by Zhukova et al. "
        "CC BY 4.0.",
        ("dev",),
    ),
    "openings": Corpus(
        _openings,
        "The openings: model-labelled events and entities in articles collected by Baly et al. "
        "(2020), whose texts are their publishers', and in articles of Wikinews (CC BY 2.5).",
    ),
}
# Each split by its name, such as "gum-dev".
SETS = {f"{name}-{split}": (name, split) for name, c in CORPORA.items() for split in c.splits}


def load_corpus(name: str, split: str) -> list[CorpusDocument]:
    return [replace(document, split=split, corpus=name) for document in CORPORA[name].read(split)]

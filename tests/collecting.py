"""Shared by the tests of collections: a model that loads once, and views of the file."""

import logging
import re
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest
from typer.testing import CliRunner

from crosscoref import Collection
from crosscoref.cli import app
from crosscoref.collection import collection
from crosscoref.resolve import reading
from crosscoref.resolve.model import Model

from helpers import NEWS, ROOT

ARTICLES = {name[:-4]: {"id": name[:-4], "text": text} for name, text in NEWS.items()}
FIXTURES = ROOT / "tests/fixtures"
NORTHWIND, CALDER = "Northwind Robotics", "Calder Labs"
STRIKE = sorted((ROOT / "examples/strike").iterdir())
open_model = cache(Model)
_readings, _read = {}, reading.read


@pytest.fixture(autouse=True)
def encoded(monkeypatch):
    """The texts that reach the encoder. Models load once, and a document is read once."""
    texts = []

    def watched(dated, model, threshold):
        texts.append(dated[0].text)
        if (key := (model.fingerprint, repr(dated), threshold)) not in _readings:
            _readings[key] = _read(dated, model, threshold)
        return _readings[key]

    monkeypatch.setattr(reading, "read", watched)
    monkeypatch.setattr(collection, "Model", open_model)
    monkeypatch.setattr(logging.getLogger("crosscoref"), "propagate", True)
    return texts


@pytest.fixture
def news(tmp_path, tmp_path_factory, encoded):
    begun = tmp_path_factory.getbasetemp() / "begun" / "news.db"
    if not begun.exists():
        Collection(begun, "fast").add(articles("merger-1", "merger-2", "flood-1"))
        encoded.clear()
    return Collection(shutil.copy(begun, tmp_path))


@pytest.fixture
def stored(tmp_path):
    """Never write it again. `model-1` made it of merger-1 and flood-1, with two corrections."""
    return shutil.copy(FIXTURES / "collection-1.db", tmp_path)


def retouch(monkeypatch, change):
    """Passes each document's `Found`s through a function, as if the model had found those."""
    read = reading.read

    def retouched(*arguments, **options):
        found = read(*arguments, **options)
        return replace(found, mentions=change([*found.mentions]))

    monkeypatch.setattr(reading, "read", retouched)


def sentence(id_, source, group="deal", **fields):
    """A document with given mentions: `[an entity]` and `[an event|event]`."""
    text, mentions = "", []
    for plain, words, kind in re.findall(r"([^\[]*)(?:\[([^|\]]*)\|?(event)?\])?", source):
        text += plain + words
        mention = {"start": len(text) - len(words), "end": len(text), "kind": kind or "entity"}
        mentions += [mention] * bool(words)
    return {"id": id_, "text": text, "group": group, "mentions": mentions, **fields}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def stories(news):
    return {document.id: document.group for document in news.result().documents}


def apart(news, a, b):
    found = clusters_by_text(news)
    return found[a] and found[b] and found[a].isdisjoint(found[b])


def articles(*ids):
    return [ARTICLES[id_] for id_ in ids]


def days(*prefixes):
    """The strike's articles of these days, such as "03-04", or months."""
    paths = [path for path in STRIKE if path.name[5:].startswith(prefixes)]
    return [{"id": path.stem[5:], "text": path.read_text(), "group": "strike"} for path in paths]


def told(source):
    """Every development, by id."""
    result = source.result() if isinstance(source, Collection) else source
    return {d.id: d for d in result.developments(top=999)}


def query(news, sql, *values):
    """As a user would, with SQLite alone."""
    with closing(sqlite3.connect(news.path)) as db, db:
        return db.execute(sql, values).fetchall()


def placed(news):
    """Each mention's cluster."""
    rows = query(news, "SELECT document, start, end, kind, cluster FROM mentions")
    return {tuple(mention): cluster for *mention, cluster in rows}


def clusters_by_text(news):
    clusters = defaultdict(set)
    for text, cluster in query(news, "SELECT text, cluster FROM mentions"):
        clusters[text].add(cluster)
    return clusters


def cluster_of(news, text):
    [cluster] = clusters_by_text(news)[text]
    return cluster


def traces(news, *words):
    """Those that are on the disk more often than in the model's word lists, which it also keeps."""
    lists = "".join(str(value) for [value] in query(news, "SELECT value FROM settings")).lower()
    return [word for word in words if on_disk(news).count(word.encode()) > lists.count(word)]


def on_disk(news):
    """Every byte in the collection's folder, in lower case."""
    return b"".join(p.read_bytes() for p in news.path.parent.rglob("*") if p.is_file()).lower()

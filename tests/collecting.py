"""Shared by the tests of collections: a model that loads once, and views of a collection's file."""

import sqlite3
from collections import defaultdict
from contextlib import closing
from functools import cache

from crosscoref.inference.model import Model

from helpers import NEWS

ARTICLES = {name[:-4]: {"id": name[:-4], "text": text} for name, text in NEWS.items()}
open_model = cache(Model)


def articles(*ids):
    return [ARTICLES[id_] for id_ in ids]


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


def on_disk(news):
    """Every byte in the collection's folder, in lower case."""
    return b"".join(p.read_bytes() for p in news.path.parent.rglob("*") if p.is_file()).lower()

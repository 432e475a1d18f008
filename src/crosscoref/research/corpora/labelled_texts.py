"""Fetches the text that a model-labelled article's offsets count in."""

import csv
import gzip
import json
import zlib
from functools import cache
from typing import Any

from crosscoref import environment
from crosscoref.download import download
from crosscoref.errors import CrosscorefError
from crosscoref.files import open_text, read_text
from crosscoref.research.corpora.corpora import GITHUB, load_corpus
from crosscoref.research.corpora.piles import article_by_id

_WIKINEWS = {  # the commit of each year's file in vanatteveldt/wikinews
    2019: "b134aa9d261fe904f5c50a82b4d3cb001f8771bf",
    2020: "a4b4689213ee60b22bbe84383823579b28821988",
}


def labelled_text(article: dict[str, Any]) -> str:
    """The title and the first non-empty lines, stripped and joined by blank lines."""
    text = _mirrored_openings().get(article["id"]) or _from_origin(article)[: article["length"]]
    if zlib.crc32(text.encode()) != article["crc32"]:
        raise CrosscorefError(
            f"{article['source']}: {article['id']} is not the text that was labelled"
        )
    return text


def _from_origin(article: dict[str, Any]) -> str:
    if article["source"] == "tne":
        title, _date, *lines = filter(str.strip, _tne()[article["id"]].splitlines())
    else:
        find = _wikinews().__getitem__ if article["source"] == "wikinews" else article_by_id
        record = find(article["id"])
        title, lines = record["title"], record["text"].splitlines()
    return "\n\n".join(line.strip() for line in (title, *lines) if line.strip())


@cache
def _mirrored_openings() -> dict[str, str]:
    if not (path := environment.mirrored("openings/train.jsonl.gz")):
        return {}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return {record["id"]: record["text"] for record in map(json.loads, lines)}


@cache
def _tne() -> dict[str, str]:
    return {document.id: document.text for document in load_corpus("tne", "train")}


@cache
def _wikinews() -> dict[str, dict[str, str]]:
    """By the last part of each article's address."""
    if beside_mirror := environment.mirrored("../corpora/news/wikinews.jsonl"):
        records = [json.loads(line) for line in read_text(beside_mirror).split("\n") if line]
    else:
        records = []
        for year, commit in _WIKINEWS.items():
            path = environment.cache() / f"wikinews_{year}.csv"
            if not path.exists():
                download(f"{GITHUB}/vanatteveldt/wikinews/{commit}/data/{path.name}", path)
            with open_text(path) as stream:
                records += csv.DictReader(stream)
    return {record["url"].partition("/wiki/")[2]: record for record in records}

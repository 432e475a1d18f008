"""Piles of articles on running stories, from the collection of Baly et al. (2020)."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from crosscoref import environment
from crosscoref.download import download
from crosscoref.files import read_json, read_text
from crosscoref.research.corpora.corpora import GITHUB

CREDIT = (
    "Articles of 2012 to 2020, collected by Baly et al. (2020). The collection is under Apache "
    "2.0, and the texts are their publishers'. Their stories and furniture are model-labelled."
)
_ORIGIN = "ramybaly/Article-Bias-Prediction/ced8111a720948e6a410e52031ace99c4e53f096/data/jsons"
_LISTING = Path(__file__).parent / "labels" / "piles.tsv"  # pile, id, date, and on or off topic
Article = dict[str, Any]


def training_piles() -> dict[str, list[Article]]:
    """The articles of each pile, with `id`, `date`, `title`, `outlet`, `url`, `text` and
    `off_topic`."""
    piles = defaultdict(list)
    for line in tqdm(read_text(_LISTING).splitlines(), "Fetching articles", delay=5):
        pile, id_, day, topic = line.split("\t")
        piles[pile].append(article_by_id(id_) | {"date": day, "off_topic": topic == "off"})
    return dict(piles)


def article_by_id(id_: str) -> Article:
    return _mirrored_articles().get(id_) or _downloaded_article(id_)


@cache
def _mirrored_articles() -> dict[str, Article]:
    folder = environment.mirrored("stories")
    paths = folder.glob("*/articles.jsonl") if folder else ()
    lines = (line for path in paths for line in read_text(path).split("\n") if line)
    return {article["id"]: article for article in map(json.loads, lines)}


def _downloaded_article(id_: str) -> Article:
    path = environment.cache() / "piles" / f"{id_}.json"
    record = read_json(path if path.exists() else download(f"{GITHUB}/{_ORIGIN}/{id_}.json", path))
    names = {"title": "title", "outlet": "source", "url": "url", "text": "content_original"}
    return {"id": id_} | {name: record[theirs] for name, theirs in names.items()}

"""Model-labelled stories, whose labels are kept here as offsets. labels/GUIDE.md describes them."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from crosscoref.documents.types import ENTITY, EVENT, Mention
from crosscoref.files import read_text
from crosscoref.research.corpora.labelled import untokenised
from crosscoref.research.corpora.labelled_texts import labelled_text
from crosscoref.research.corpora.types import CorpusDocument

_LABELS = Path(__file__).with_name("labels")


def read_openings(split: str) -> Iterator[CorpusDocument]:
    """The corpus `openings`: the openings to train on, and the dev stories of `articles`.

    Words that corefer with nothing are left out, since their kind is not labelled.
    """
    for document in read_labelled_stories("openings" if split == "train" else "articles", split):
        mentions = [
            replace(mention, extra={"type": mention.extra["type"]})
            for mention in document.mentions
            if not mention.extra.get("alone")
        ]
        yield replace(document, mentions=mentions)


def read_labelled_stories(name: str, split: str) -> Iterator[CorpusDocument]:
    """The documents of one split of the labels `name`, which is "openings" or "articles"."""
    stories = [story for story in labelled_stories(name) if story["split"] == split]
    for story in tqdm(stories, f"Fetching the texts of {name}", delay=5):
        for article in story["articles"]:
            mentions = [_mention(story, article, *head) for head in article["heads"]]
            about = {"topic": story["story"], "group": story["story"]}
            document = untokenised(article["id"], labelled_text(article), mentions, **about)
            yield replace(document, date=article["date"])


def labelled_stories(name: str) -> list[dict[str, Any]]:
    with gzip.open(_LABELS / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [*map(json.loads, lines)]


def labelled_ids() -> set[str]:
    """The ids of the articles that these labels cover, in any split."""
    stories = labelled_stories("openings") + labelled_stories("articles")
    return {article["id"] for story in stories for article in story["articles"]}


def reserved_ids() -> set[str]:
    """The ids of the openings' dev and test articles, some of which are in other corpora too."""
    return set(read_text(_LABELS / "reserved.txt").split())


def _mention(
    story: dict[str, Any], article: dict[str, Any], start: int, end: int, thing: int | None
) -> Mention:
    extra: dict[str, Any] = {"head": start}
    if "negated" in article:  # the openings have no labels of status
        listed = (status for status in ("negated", "possible") if start in article[status])
        extra["status"] = next(listed, "stated")
    if thing is None:
        cluster = f"{article['id']}/{start}"
        return Mention(start, end, ENTITY, cluster, extra=extra | {"alone": True})
    facts = story["things"][thing]
    kind = EVENT if facts["type"] == EVENT else ENTITY
    return Mention(start, end, kind, f"{story['story']}/{thing}", extra=extra | facts)

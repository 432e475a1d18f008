"""Arranges the chosen developments under titles, as the terminal and the brief show them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from crosscoref.chronology.developments import weights
from crosscoref.chronology.types import Development
from crosscoref.documents.fields import text_field
from crosscoref.documents.types import Document
from crosscoref.errors import counted

Section = tuple[str, list[Development]]


def sections(
    developments: Sequence[Development],
    documents: Sequence[Document],
    *,
    title: str | None = None,
    together: bool = False,
) -> list[Section]:
    """One section for each story, the weightiest story first. The developments keep their order.

    With a `title`, such as an entity's name, or with `together`, there is one section for all.
    """
    stories = defaultdict(list)
    for development in developments:
        stories[development.story].append(development)
    if stories and (title or (together and len(stories) > 1)):
        return [(title or counted(len(stories), "story"), list(developments))]
    weight = weights(developments, documents)
    titles = {document.group: text_field(document, "story_title") or "" for document in documents}
    ranked = sorted(stories, key=lambda story: -sum(weight[d.id] for d in stories[story]))
    return [(story_name(story, titles), stories[story]) for story in ranked]


def story_name(story: str | None, titles: Mapping[str | None, str]) -> str:
    return f"{titles[story]} ({story})" if titles.get(story) else story or "no story"

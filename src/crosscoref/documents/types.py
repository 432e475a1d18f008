"""Defines a document and a mention. Offsets count code points, and ends are exclusive."""

from dataclasses import dataclass, field
from typing import Any

EVENT, ENTITY = "event", "entity"
KINDS = (ENTITY, EVENT)
ORGANIZATION = "organization"  # a type of entity
ROLES = ("arg0", "arg1", "location", "time")  # those by which two events are compared
ARGUMENTS = ("arg0", "arg1", "arg2")  # the roles of those who take part
LEARNED_ROLES = (*ROLES, "arg2")
ALL_ROLES = (*LEARNED_ROLES, "amount")

Range = tuple[int, int]


@dataclass(frozen=True)
class Mention:
    """Some words of a document that refer to an event or an entity.

    Attributes:
        start: Where the words begin in the document's text, counted from 0.
        end: Where they end, so that `document.text[start:end]` gives them.
        kind: `"event"` or `"entity"`.
        cluster: The id of its cluster, such as `"v3"` for an event or `"e1"` for an entity.
            `resolve` sets it, and replaces one that you give.
        score: How sure the model is that the words are a mention at all, from 0 to 1.
        extra: Its other fields, by name. `resolve` adds `cluster_label` and, where they apply,
            `link_score`, `type`, `name`, `known_id`, `roles`, `more_roles`, `date` and `status`.
    """

    start: int
    end: int
    kind: str
    cluster: str | None = None
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    """One article or other text, as you give it to `resolve` or get it back.

    Attributes:
        id: A name that no other document of the run has.
        text: The whole text. It is never changed, so offsets into it hold.
        group: The id of its story. If you leave it out, `resolve` finds the story.
        mentions: Its mentions. If you give a list, just those are clustered. If you leave it
            out, `resolve` finds them.
        extra: Its other fields, by name, such as `date`, `title`, `outlet` and `url`. `resolve`
            keeps yours and adds, where they apply, `document_date`, `story_title`,
            `duplicate_of`, `furniture`, `opinion` and `developments`.
    """

    id: str
    text: str
    group: str | None = None
    mentions: list[Mention] | None = None
    extra: dict[str, Any] = field(default_factory=dict)

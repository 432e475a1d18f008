"""Gives clusters their ids and labels, and joins the names that several stories share."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from crosscoref.documents.types import ENTITY, EVENT, ROLES, Document, Mention
from crosscoref.inference.blocks import Found

_PREFIX = {EVENT: "v", ENTITY: "e"}
_LONGEST_LABEL = 80


class Namer:
    """Stories must come in a fixed order, since the first to use a name labels it for all."""

    def __init__(self, link_names: bool) -> None:
        self._link_names = link_names
        self._counts: Counter[str] = Counter()
        self._named: dict[str, tuple[str, str]] = {}  # name -> id, label

    def finish(
        self, documents: Sequence[Document], group: str, found: list[Found]
    ) -> list[Document]:
        """A story's documents with their clustered mentions."""
        clusters, by_document = defaultdict(list), defaultdict(list)
        for mention in found:
            clusters[mention.kind, mention.cluster].append(mention)
            by_document[mention.document].append(mention)
        names: dict[tuple[str, int], tuple[str, str]] = {}
        taken: set[str] = set()
        # Largest first: if a story has two clusters of one name, the larger joins other stories.
        for key, members in sorted(clusters.items(), key=lambda item: -len(item[1])):
            name = _main_name(members) if self._link_names else ""
            if name and name not in taken and name in self._named:
                names[key] = self._named[name]
            else:
                names[key] = self._new_id(key[0]), _label(members, documents)
                self._named.setdefault(name, names[key])
            taken.add(name)

        def mention_of(m: Found) -> Mention:
            id_, label = names[m.kind, m.cluster]
            extra: dict[str, object] = {"cluster_label": label}
            if m.link is not None:
                extra["link_score"] = round(m.link, 3)
            if m.kind == EVENT:
                extra["roles"] = {
                    r: names[ENTITY, n][0] for r, n in zip(ROLES, m.roles, strict=True) if n >= 0
                }
            return Mention(m.start, m.end, m.kind, id_, m.score, extra)

        finished = []
        for number, document in enumerate(documents):
            mentions = sorted(map(mention_of, by_document[number]), key=lambda m: (m.start, m.end))
            if document.mentions is not None:
                mentions = self._as_given(document, mentions)
            finished.append(replace(document, group=document.group or group, mentions=mentions))
        return finished

    def _new_id(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{_PREFIX[kind]}{self._counts[kind]}"

    def _as_given(self, document: Document, resolved: list[Mention]) -> list[Mention]:
        """In the user's order, with the user's own fields."""
        by_span = {(m.start, m.end, m.kind): m for m in resolved}
        mentions = []
        for given in document.mentions or ():
            # Only a mention in a text without a single token is not resolved.
            m = by_span.get((given.start, given.end, given.kind)) or Mention(
                given.start,
                given.end,
                given.kind,
                self._new_id(given.kind),
                1.0,
                {"cluster_label": ""},
            )
            score = m.score if given.score is None else given.score
            mentions.append(replace(m, score=score, extra=given.extra | m.extra))
        return mentions


def _main_name(members: list[Found]) -> str:
    names = Counter(member.name for member in members if member.name)
    return max(names, key=lambda name: (names[name], len(name), name), default="")


def _label(members: list[Found], documents: Sequence[Document]) -> str:
    """The commonest wording, preferring full names to nouns, and nouns to pronouns."""
    texts = [" ".join(documents[m.document].text[m.start : m.end].split()) for m in members]
    counts, name = Counter(text.lower() for text in texts), _main_name(members)

    def merit(index: int) -> tuple[object, ...]:
        member, text = members[index], texts[index]
        rank = member.rank if member.kind == ENTITY else min(member.rank, 1)
        return member.name == name, rank, counts[text.lower()], -abs(len(text) - 15), text

    return texts[max(range(len(members)), key=merit)][:_LONGEST_LABEL]

"""Decides whether a cluster's label may safely replace a pronoun or a short name.

The model's link alone is not enough: the text around the mention must bear it out too.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping

from crosscoref.documents.clusters import Cluster
from crosscoref.documents.fields import cluster_id, fills, link_score, text_field
from crosscoref.documents.search import words
from crosscoref.documents.types import ENTITY, EVENT, Document, Mention
from crosscoref.lexicon.lists import packaged

_SURE = 0.7  # the link score that a pronoun needs
_LOOK_BACK = 40  # mentions before a pronoun, among which its entity must be named
_GENDERS = dict.fromkeys(("he", "him", "his"), "he") | dict.fromkeys(("she", "her", "hers"), "she")
_PLURAL = ("they", "them", "their", "theirs")
# "It is raining", "it seems that" and "made it clear" speak of nothing.
_AUXILIARIES = r"will|would|could|may|might|has|had|does|did|not|also|still|now|\w+ly"
_EMPTY_VERBS = (
    "is|was|be|been|became|become|seem|appear|look|remain|take|took|turn|feel|felt|come|came|"
    "happen|matter|mean|rain|snow|hail|pour|clear|easy|easier|hard|harder|difficult|(?:im)?possible"
)
_EMPTY_IT = re.compile(
    rf"(?i)it(?:['’]s|\s+(?:(?:{_AUXILIARIES})(?:n['’]t)?\s+)*(?:{_EMPTY_VERBS})(?:s|ed|n['’]t)?)\b"
)
_WORD_BEFORE = re.compile(r"([A-Z][\w’'-]*)\.? \Z")
_NAME_GOES_ON = re.compile(r"-|,? [JS]r\b| [A-Z]|, [A-Z]\w+ [A-Z]")
_CLEAN_NAME = re.compile(r"[^\W_a-z][\w&.'’, -]*")


class Checks:
    """Judges the entity mentions of one document."""

    def __init__(self, document: Document, clusters: Mapping[str, Cluster]) -> None:
        self.document, self.clusters = document, clusters
        self.mentions = sorted(
            (m for m in document.mentions or () if m.kind == ENTITY), key=lambda m: m.start
        )
        self.events = {m.start: m for m in document.mentions or () if m.kind == EVENT}
        self.names = defaultdict[Cluster, set[tuple[str, ...]]](set)
        self.genders = defaultdict[Cluster, set[str]](set)
        for mention in self.mentions:
            if name := text_field(mention, "name"):
                self.names[self._entity(mention)].add(_bare(name))
            title = self._word_before(mention)
            if gender := _GENDERS.get(self._wording(mention)) or packaged().genders.get(title):
                self.genders[self._entity(mention)].add(gender)

    def pronoun_is_sure(self, pronoun: Mention) -> bool:
        entity, word, score = self._entity(pronoun), self._wording(pronoun), link_score(pronoun)
        if word == "it" and _EMPTY_IT.match(self.document.text, pronoun.start):
            return False
        if score is None:  # no model made this link
            return True
        if score < _SURE or word in _PLURAL or not self._label_fits(entity):
            return False
        if entity.type != ("person" if word in _GENDERS else "organization"):
            return False
        return self._is_latest_of_its_type(pronoun, entity)

    def short_name_is_sure(self, mention: Mention) -> bool:
        entity, short = self._entity(mention), _bare(text_field(mention, "name") or "")
        title = self._word_before(mention)
        if title in ("mrs", "lady"):  # "Mrs Varga" may be Tom Varga's wife
            return False
        if link_score(mention) is None:
            return True
        if title in packaged().genders or _NAME_GOES_ON.match(self.document.text, mention.end):
            return False
        # "Leeds" may shorten "Leeds Police" where it acts, but elsewhere it is the town.
        label = set(words(entity.label))
        is_acronym = label.isdisjoint(short)
        if entity.type != "person" and not (is_acronym or self._acts(mention)):
            return False
        if len(short) > 1 and short[0] != words(entity.label)[0]:
            return False  # a ship or a prize that is named after someone
        # "Varga" is unsure if the document also has another Varga.
        others = (name for names in self.names.values() for name in names)
        if any(set(short) < set(name) and not _nested(set(name), label) for name in others):
            return False
        return self._label_fits(entity)

    def _label_fits(self, entity: Cluster) -> bool:
        """Whether this document has the entity's label too, and no name that contradicts it."""
        label, names = _bare(entity.label), self.names.get(entity, set())
        full_names = [name for name in names if len(name) > 1]
        all_agree = all(_nested(set(name), set(label)) for name in full_names)
        is_stated = bool(full_names) or any(set(label) <= set(name) for name in names)
        is_clean = _CLEAN_NAME.fullmatch(entity.label) is not None
        return all_agree and is_stated and is_clean and len(self.genders[entity]) < 2

    def _is_latest_of_its_type(self, pronoun: Mention, entity: Cluster) -> bool:
        """Whether no rival has been mentioned since the entity was last named."""
        gender = _GENDERS.get(self._wording(pronoun))
        place = bisect_left(self.mentions, pronoun.start, key=lambda m: m.start)
        for earlier in reversed(self.mentions[max(place - _LOOK_BACK, 0) : place]):
            other, wording = self._entity(earlier), self._wording(earlier)
            is_name = text_field(earlier, "name")
            if other is entity and is_name:
                return True
            other_gender = gender and self.genders[other] and gender not in self.genders[other]
            plural = wording in _PLURAL or (wording.endswith("s") and not is_name)
            if other is not entity and other.type == entity.type and not (other_gender or plural):
                return False
        return False

    def _acts(self, mention: Mention) -> bool:
        """Whether the next word is an event in which it takes part."""
        event = self.events.get(mention.end + 1)
        return event is not None and fills(event, cluster_id(self.document, mention))

    def _entity(self, mention: Mention) -> Cluster:
        return self.clusters[cluster_id(self.document, mention)]

    def _wording(self, mention: Mention) -> str:
        return self.document.text[mention.start : mention.end].lower()

    def _word_before(self, mention: Mention) -> str:
        """The word before a mention, in lower case, if it has a capital as a title does."""
        found = _WORD_BEFORE.search(self.document.text, max(mention.start - 20, 0), mention.start)
        return found[1].lower() if found else ""


def _bare(name: str) -> tuple[str, ...]:
    return packaged().bare(words(name))


def _nested(a: set[str], b: set[str]) -> bool:
    return a <= b or b <= a

"""Finds the words for a row of facts: who or what fills each of an event's roles in a sentence."""

import re
from collections import defaultdict
from typing import NamedTuple

from crosscoref.answers.certainty import Checks
from crosscoref.documents.clusters import Cluster
from crosscoref.documents.fields import fillers_of, text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.types import ARGUMENTS, Mention

_ROLES_SHOWN = (*ARGUMENTS, "amount", "location")
_PERSONAL = frozenset("he him his she her it its".split())
VAGUE = _PERSONAL | frozenset(
    "i me my we us our you your they them their who whom whose which that this these those one "
    "some many others lot thing things something anything nothing everything someone anyone "
    "everyone way kind part issue matter event incident".split()
)
# What may stand between a verb and its object.
_FEW_WORDS = re.compile(r"(?: [\w$.-]+){0,4} ")
_MODIFIERS = re.compile(
    r" (?:(?:an?|the) )?((?:(?!(?:of|to|for|in|on|at|by|with|that)\b)[\w$-]+ ){0,3})"
)
_PASSIVE = re.compile(r" (?:is|are|was|were|ha[sd] been|have been|will be) ")
# After a name or a noun, these show that it is only the start of the object.
_NAME_GOES_ON = re.compile(r"['’]s|-| (?!during|following|including)\w+ing\b")
_NOUN_GOES_ON = re.compile(
    r"['’]s|-| (?:of|to|that|who|which|for|as|about|into|with|is|was|were|had)\b"
)


class Filler(NamedTuple):
    text: str
    exact: bool  # a name or an amount


def fillers_in_sentence(
    event: Cluster, mention: Mention, checks: Checks
) -> dict[str, list[Filler]]:
    """By role, the fillers on which the sentence and the event's other mentions agree.

    Empty if that would leave out who did it, or to whom.
    """
    text = checks.document.text
    start, end = sentence_range(text, mention.start, mention.end)
    farthest_first = sorted(
        (m for m in checks.mentions if start <= m.start < end),
        key=lambda m: -abs(m.start - mention.start),
    )
    nearest = {m.cluster: m for m in farthest_first}
    agreed = {entity.id: entity for _, entity in event.roles}

    def filler_of(role: str, id_: str) -> Filler | None:
        if id_ not in agreed or id_ not in nearest:
            return None
        filler = _worded(nearest[id_], agreed[id_], checks)
        if filler is None or (role, agreed[id_].type) == ("arg0", "amount"):
            return None
        if role == "arg1":
            return _as_object(filler, text, mention, nearest[id_])
        return filler if filler.exact or role != "location" else None

    found = defaultdict(list)
    for role, ids in fillers_of(mention).items():
        for id_ in ids if role in _ROLES_SHOWN else ():
            if filler := filler_of(role, id_):
                found[role].append(filler)
            elif role in ("arg0", "arg1"):
                return {}
    # Beside an object, an amount is often that of something else in the sentence.
    if "arg2" not in found and "arg1" in found and found["arg1"] != found.get("amount"):
        found.pop("amount", None)
    return dict(found)


def _worded(mention: Mention, entity: Cluster, checks: Checks) -> Filler | None:
    """The entity's label if the mention surely stands for it, and else the mention's own words."""
    text = " ".join(checks.document.text[mention.start : mention.end].split())
    if text_field(mention, "name"):
        sure = entity.known_id or checks.short_name_is_sure(mention)
        return Filler(entity.label if sure else text, entity.type != "time")
    if text.lower() in _PERSONAL and entity.names and checks.pronoun_is_sure(mention):
        return Filler(entity.label, True)
    return None if text.lower() in VAGUE else Filler(text, entity.type == "amount")


def _as_object(filler: Filler, text: str, verb: Mention, head: Mention) -> Filler | None:
    """Completes a verb's object, as "jobs" to "200 jobs".

    None if the object goes on beyond the mention, as in "urged voters to stay".
    """
    if filler.exact and _NAME_GOES_ON.match(text, head.end):
        return None
    if head.start < verb.start:  # a passive, or "the card that she had drawn"
        return filler if filler.exact or _PASSIVE.fullmatch(text, head.end, verb.start) else None
    if filler.exact:
        return filler if _FEW_WORDS.fullmatch(text, verb.end, head.start) else None
    modifiers = _MODIFIERS.fullmatch(text, verb.end, head.start)
    if not modifiers or _NOUN_GOES_ON.match(text, head.end):
        return None
    return Filler(modifiers[1] + filler.text, False)

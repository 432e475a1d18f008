"""Rewrites a document's text with full names in place of pronouns and short names."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from crosscoref.answers.certainty import Checks
from crosscoref.documents.clusters import Cluster
from crosscoref.documents.fields import cluster_id, fillers_of, is_weak, text_field
from crosscoref.documents.search import words
from crosscoref.documents.types import ENTITY, EVENT, Document, Mention

Edit = tuple[int, int, str]  # start, end, and what goes there
_POSSESSIVE = frozenset("his hers its their theirs".split())
_REPLACED = _POSSESSIVE | frozenset("he him she her it they them".split())
_PRONOUNS = _REPLACED | frozenset(
    "i me my we us our you your who whom whose which that this these those himself herself itself "
    "themselves".split()
)
_CONTRACTION = re.compile(r"['’](re|ve|ll|d)\b")
_POSSESSIVE_ENDING = re.compile(r"['’]s\b|(?<=s)['’](?=\s)")
_CONTRACTIONS = {"re": " are", "ve": " have", "ll": " will"}
# After "her", these show that no noun of hers follows.
_NO_NOUN = re.compile(
    r"\s*(?:[^\w\s$£€\"“‘']|[\"']\s|\Z|(?:a|an|the|this|that|these|those|some|any|no|to|of|in|on|at"
    r"|by|for|from|with|into|about|as|after|before|over|out|up|down|off|away|and|or|but|if|when"
    r"|while|because|since|until|so|not|what|why|how|he|she|it|they|we|i|you|his|her|its|their|is"
    r"|was|has|had|will|would|again|too|there|here|today|yesterday|tomorrow"
    r"|(?:last|next) (?:night|week|month|year))(?![\w'’-]))",
    re.I,
)
# A speech of several paragraphs opens each, and closes only the last.
_QUOTATION = re.compile(
    r"""(?:“|``|(?<![\w.,!?])"(?=\S))(?:(?!\n\s*[\n"“]|'')[^"”])*(?:["”]|'')?"""
    r"""|(?<![\w.,!?])['‘](?=[^\W\d])(?:(?!\n\s*\n).){1,2000}?(?<!\s)['’](?!\w)""",
    re.S,
)


def resolved_text(document: Document, clusters: Mapping[str, Cluster]) -> str:
    """The text with labels for pronouns and short names, except in quotations or in doubt."""
    text, pieces, done = document.text, list[str](), 0
    for start, end, new in sorted(_edits(document, clusters)):
        if start >= done:
            pieces += text[done:start], new
            doubles_a_stop = new.endswith(".") and text.startswith(".", end)  # as in "Inc.."
            done = end + 1 if doubles_a_stop else end
    return "".join([*pieces, text[done:]])


def _edits(document: Document, clusters: Mapping[str, Cluster]) -> Iterator[Edit]:
    text, mentions, checks = document.text, document.mentions or (), Checks(document, clusters)
    quote_edges = [offset for found in _QUOTATION.finditer(text) for offset in found.span()]
    verbs = {verb.end + 1: verb for verb in mentions if verb.kind == EVENT}  # by the next word
    for mention in mentions:
        in_quotation = bisect_left(quote_edges, mention.end) % 2 == 1
        if mention.kind != ENTITY or is_weak(mention) or in_quotation:
            continue
        entity = clusters[cluster_id(document, mention)]
        if text[mention.start : mention.end].lower() in _REPLACED:
            edit = _pronoun(text, mention, entity, verbs.get(mention.start))
            if edit and checks.pronoun_is_sure(mention):
                yield edit
        elif (edit := _short_name(text, mention, entity)) and checks.short_name_is_sure(mention):
            yield edit


def _pronoun(text: str, mention: Mention, entity: Cluster, verb: Mention | None) -> Edit | None:
    label, word = entity.label, text[mention.start : mention.end]
    if label.lower() in _PRONOUNS and not label.isupper():  # "US" and "WHO" are names
        return None
    if not entity.names and any(other.text == label.lower() for other in entity.mentions):
        label = re.sub(r"^(?:an? |the )?", "the ", label.lower())
    if word[0].isupper():
        label = label[0].upper() + label[1:]
    is_her = word.lower() == "her"
    if word.lower() in _POSSESSIVE or (is_her and _is_possessive(text, mention, verb)):
        return mention.start, mention.end, _possessive(label, entity)
    if contraction := _CONTRACTION.match(text, mention.end):
        verb_in_full = _CONTRACTIONS.get(contraction[1])  # "'d" may be "had" or "would"
        return (mention.start, contraction.end(), label + verb_in_full) if verb_in_full else None
    return mention.start, mention.end, label


def _is_possessive(text: str, her: Mention, verb: Mention | None) -> bool:
    """True in "her car", and false in "gave her flowers" or "met her on Monday"."""
    roles = fillers_of(verb) if verb else {}
    is_object = her.cluster in roles.get("arg1", []) + roles.get("arg2", [])
    return not (is_object or _NO_NOUN.match(text, her.end))


def _possessive(label: str, entity: Cluster) -> str:
    plural = label.endswith("s") and not (entity.type == "person" and entity.names)
    return label if label.endswith(("'s", "’s")) else label + ("'" if plural else "'s")


def _short_name(text: str, mention: Mention, entity: Cluster) -> Edit | None:
    label, name = entity.label, text_field(mention, "name")
    if not name or (start := text.find(name, mention.start, mention.end)) < 0:
        return None
    end, full, short = start + len(name), words(label), words(name)
    clipped = all(any(word.startswith(part) for word in full) for part in short)
    initials = name.isupper() and len(short) == 1 and len(full) > 1 and name[0] == label[0]
    if len("".join(short)) >= len("".join(full)) or not (clipped or initials):
        return None
    spelled_out = label in text[max(end - len(label), 0) : start + len(label)]
    if spelled_out or text[start - 1 : start] + text[end : end + 1] in ("()", "<>", "[]"):
        return None  # the text is just giving the short form
    if ending := _POSSESSIVE_ENDING.match(text, end):
        return start, ending.end(), _possessive(label, entity)
    return start, end, label

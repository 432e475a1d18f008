"""A quotation as its row shows it: trimmed, and with a name in brackets for an opening pronoun."""

import re

from crosscoref.documents.fields import is_weak, text_field
from crosscoref.documents.types import ENTITY, Document, Range

_LONG, _SHORTEST = 30, 14  # words of a sentence that is trimmed, and that must remain
_LOOKBACK = 300  # characters before a pronoun in which no other person may be mentioned
_CONNECTIVE = re.compile(
    r"^(?:(?:But|And|Yet),?|Also(?= on )|(?:So|Still|However|Meanwhile|Then|Instead|Also|Now|"
    r"Separately|Moreover|Indeed|Nevertheless|Nonetheless|In addition|In the meantime),) "
    r"|, (?:however|meanwhile|though|for example|for instance),(?= )"
)
# What follows one of these adds to a sentence, and takes nothing back.
_ADDITION = re.compile(
    r"(?:, (?:\w{3,}(?<!dur)(?<!accord)(?<!includ)(?<!morn)(?<!even)(?<!pend)ing|which|where|"
    r"(?:just |only )?(?:a |an |\w+ )?(?:hours?|days?|weeks?|months?) after|after|amid|even as|"
    r"as(?! well)|in (?:a|an|what|the latest)|an?|the (?:latest|first)|with)"
    r"|;| ?[—–]| --) ?(?<=[ —–])(?=\S)"
)
_ATTRIBUTION = re.compile(
    r"\b(?:said|says?|told|according|report(?:s|ed)|claim(?:s|ed)|alleg\w+)\b"
)
_VERB = re.compile(
    r"(?<!\bthe )(?<!\ba )\b(?:[a-z]{2,}ed|was|were|has|have|said|took|won|lost|began|met|struck|"
    r"made|gave|left|fell|rose|shot|found|sent|told|went|became|broke|held|hit|quit|spoke)\b"
)
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is)\b(?!['’])")


def trimmed(sentence: str) -> str:
    """Without an opening "But", and, if it is long, without the clauses that trail its news."""
    text = _CONNECTIVE.sub("", " ".join(sentence.split()))
    if not sentence.startswith(text[:1]):
        text = text[:1].upper() + text[1:]
    while len(text.split()) > _LONG and (shorter := _without_last_addition(text)):
        text = shorter
    return text


def _without_last_addition(text: str) -> str | None:
    for found in reversed([*_ADDITION.finditer(text)]):
        kept, rest = text[: found.start()], text[found.end() :]
        # After a further comma or dash, the main clause may go on.
        resumes = re.search(r",[\"”]? (?![A-Z])|[—–]|--", rest)
        if resumes or _ATTRIBUTION.search(rest) or re.search(r"\bbut\b", rest):
            return None
        unclosed = kept.count('"') % 2 or kept.count("“") != kept.count("”")
        unclosed = unclosed or kept.count("(") != kept.count(")")
        paired = found[0].strip() in ("—", "–", "--") and re.search(r"[—–]|--", kept)
        main = re.sub(r"^(?:As|When|While|After|Although|If)\b[^,]*|, wh\w+ [^,]*", "", kept)
        unclosed = unclosed or bool(re.search(r", \d+$", kept))  # an age, which a comma closes
        if len(kept.split()) >= _SHORTEST and _VERB.search(main) and not (unclosed or paired):
            return kept.rstrip(" ,.") + "."
    return None


def displayed(document: Document, span: Range) -> str:
    """Names come from the document's resolved mentions, if it has any."""
    sentence = document.text[slice(*span)]
    text = trimmed(sentence)
    pronoun = _PRONOUN.search(sentence)
    if pronoun and (name := _sure_name(document, span[0], span[0] + pronoun.start())):
        return _PRONOUN.sub(lambda _: f"[{name}{'’s' * (pronoun[0].lower() == 'his')}]", text, 1)
    return text


def _sure_name(document: Document, sentence_start: int, pronoun_start: int) -> str | None:
    """Only if no person comes earlier in the sentence, and one alone was named just before it."""
    people = [
        mention
        for mention in document.mentions or ()
        if mention.kind == ENTITY
        and text_field(mention, "type") == "person"
        and sentence_start - _LOOKBACK <= mention.start <= pronoun_start
    ]
    in_sentence = [mention for mention in people if mention.start >= sentence_start]
    if [mention.start for mention in in_sentence] != [pronoun_start] or is_weak(in_sentence[0]):
        return None
    if len({m.cluster for m in people}) > 1 or not any(text_field(m, "name") for m in people):
        return None
    return text_field(in_sentence[0], "cluster_label")

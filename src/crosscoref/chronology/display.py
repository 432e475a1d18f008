"""Words a quotation for its row: trimmed, and with a name in brackets for an opening pronoun."""

import re

from crosscoref.documents.fields import is_weak, text_field
from crosscoref.documents.types import ENTITY, Document, Range

_LONG, _SHORTEST = 30, 14  # words of a sentence that is trimmed, and that must remain
_LOOKBACK = 300  # characters before a pronoun in which no other person may be mentioned
# A bullet, or a live page's "Updated 10:50 a.m. ET:".
_STAMP = re.compile(
    r"^(?:[•*-] )?(?:(?:Updated?,? (?:at )?)?[\d:]+ [ap]\.?m\.?(?: [A-Z]{2,3})?: )?"
)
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
# An addition stays if the main clause may go on in it, or if it says who claims all this.
_GOES_ON = re.compile(
    r",[\"”]? (?![A-Z])|[—–]|--|\b(?:but|said|says?|told|according|report(?:s|ed)|claim(?:s|ed)|"
    r"alleg\w+)\b"
)
_DASH = re.compile(r"[—–]|--")
_INSERTION = re.compile(r", (?:\d+|(?:by|for|in|at|on)(?: \S+){1,3})$")  # a comma must close it
_SUBCLAUSE = re.compile(
    r"^(?:As|When|While|After|Before|Although|If|Even|Since|Despite|Following|Amid|With|In)\b[^,]*"
    r"|, wh\w+ [^,]*"
)
_VERB = re.compile(
    r"(?<!\bthe )(?<!\ba )\b(?:[a-z]{2,}ed|was|were|has|have|said|took|won|lost|began|met|struck|"
    r"made|gave|left|fell|rose|shot|found|sent|told|went|became|broke|held|hit|quit|spoke)\b"
)
_PRONOUN = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is)\b(?!['’])")


def trimmed(sentence: str) -> str:
    """Without an opening "But", and, if it is long, without the clauses that trail its news."""
    text = _CONNECTIVE.sub("", _STAMP.sub("", " ".join(sentence.split())))
    if not sentence.startswith(text[:1]):
        text = text[:1].upper() + text[1:]
    while len(text.split()) > _LONG and (shorter := _without_last_addition(text)):
        text = shorter
    return text


def _without_last_addition(text: str) -> str | None:
    for found in reversed([*_ADDITION.finditer(text)]):
        kept, rest = text[: found.start()], text[found.end() :]
        if _GOES_ON.search(rest):
            return None
        closes_dashes = _DASH.search(found[0]) and _DASH.search(kept)
        if _is_whole(kept) and not closes_dashes:
            return kept.rstrip(" ,.") + "."
    return None


def _is_whole(text: str) -> bool:
    """Whether the start of a sentence can stand as one."""
    in_quotes = text.count('"') % 2 or text.count("“") != text.count("”")
    interrupted = in_quotes or text.count("(") != text.count(")") or _INSERTION.search(text)
    has_main_verb = _VERB.search(_SUBCLAUSE.sub("", text))
    return len(text.split()) >= _SHORTEST and bool(has_main_verb) and not interrupted


def displayed(document: Document, span: Range) -> str:
    """A sentence as its row shows it: trimmed, and with a name for a pronoun where that is sure."""
    sentence = document.text[slice(*span)]
    text = trimmed(sentence)
    pronoun = _PRONOUN.search(sentence)
    if pronoun and (name := _sure_name(document, span[0], span[0] + pronoun.start())):
        return _PRONOUN.sub(lambda _: f"[{name}{'’s' * (pronoun[0].lower() == 'his')}]", text, 1)
    return text


def _sure_name(document: Document, sentence_start: int, pronoun_start: int) -> str | None:
    """The label of a pronoun's entity, or None if there is any doubt.

    No person may come earlier in the sentence, and just one must be named shortly before it.
    """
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

"""Labels semantic roles from the parse, with the fallbacks of Barhom et al. (2019)."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from crosscoref.documents.types import ENTITY, EVENT, ROLES
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import NO_FILLER, Span

Entities = dict[int, Span]  # one sentence's, by span number
Fillers = dict[str, int]  # role -> span number
Labeller = Callable[[Parsed, Span, Entities], Fillers]

_SETTINGS = ("location", "time")
_BORROWS_SUBJECT = ("xcomp", "conj", "advcl", "pcomp", "prep", "acomp")


def from_parse(parsed: Parsed, event: Span, entities: Entities) -> Fillers:
    fillers: Fillers = {}
    verbal = parsed.pos[event.head] in ("VERB", "AUX")
    for role, token in (_verb_arguments if verbal else _noun_arguments)(parsed, event.head):
        if parsed.tag[token] in ("WP", "WDT") and parsed.dep[event.head] == "relcl":
            token = int(parsed.head[event.head])  # "who" stands for the noun that it follows
        for number, entity in entities.items():
            free = number not in fillers.values() and entity.type != "time"
            if free and entity.first <= token < entity.stop:
                fillers.setdefault(role, number)
    # A noun shares the place and time of its clause.
    scope = event.head
    while parsed.pos[scope] not in ("VERB", "AUX") and parsed.head[scope] != scope:
        scope = int(parsed.head[scope])
    reach = set(parsed.subtree(scope))
    for number, entity in _nearest_first(event, entities):
        if entity.type in _SETTINGS and entity.head in reach and number not in fillers.values():
            fillers.setdefault(entity.type, number)
    return fillers


def from_position(parsed: Parsed, event: Span, entities: Entities) -> Fillers:
    """The nearest participant on the left acts, and the nearest on the right is acted on."""
    fillers: Fillers = {}
    for number, entity in _nearest_first(event, entities):
        if entity.type not in _SETTINGS and entity.stop <= event.first:
            fillers.setdefault("arg0", number)
        elif entity.type not in _SETTINGS and entity.first >= event.stop:
            fillers.setdefault("arg1", number)
    return fillers


RULES = (from_parse, from_position)


def label_roles(
    parsed: Parsed, spans: list[Span], labellers: tuple[Labeller, ...] = RULES
) -> list[Span]:
    """Each labeller fills the roles that the earlier ones left empty, within the sentence."""
    by_sentence: dict[int, Entities] = defaultdict(dict)
    for number, span in enumerate(spans):
        if span.kind == ENTITY:
            by_sentence[parsed.sentence[span.head]][number] = span

    def label(event: Span) -> Span:
        entities = by_sentence[parsed.sentence[event.head]]
        fillers: Fillers = {}
        for labeller in labellers:
            free = {n: entity for n, entity in entities.items() if n not in fillers.values()}
            fillers = labeller(parsed, event, free) | fillers
        roles = tuple(fillers.pop(role, NO_FILLER) for role in ROLES)
        return replace(event, roles=roles, more=tuple(fillers.items()))

    return [label(span) if span.kind == EVENT else span for span in spans]


def _nearest_first(event: Span, entities: Entities) -> list[tuple[int, Span]]:
    return sorted(entities.items(), key=lambda item: abs(item[1].head - event.head))


def _dependents(parsed: Parsed, token: int, *labels: str) -> list[int]:
    """Children with these labels, then their conjuncts and appositions."""
    found = parsed.dependents(token, *labels)
    for child in found:
        found.extend(parsed.dependents(child, "conj", "appos"))
    return found


def _objects_of(parsed: Parsed, token: int, *prepositions: str) -> Iterator[int]:
    for child in parsed.children[token]:
        if parsed.dep[child] in ("prep", "agent") and parsed.lemma[child] in prepositions:
            yield from _dependents(parsed, child, "pobj")


def _verb_arguments(parsed: Parsed, verb: int) -> Iterator[tuple[str, int]]:
    labels = {parsed.dep[child] for child in parsed.children[verb]}
    participle = parsed.tag[verb] == "VBN" and not labels & {"aux", "dobj", "nsubj"}
    passive = "auxpass" in labels or participle
    owner = verb
    while parsed.dep[owner] in _BORROWS_SUBJECT and parsed.head[owner] != owner:
        if _dependents(parsed, owner, "nsubj", "nsubjpass"):
            break
        owner = int(parsed.head[owner])
    subjects = _dependents(parsed, owner, "nsubj", "nsubjpass")
    if not subjects and parsed.dep[owner] in ("acl", "relcl", "amod"):
        subjects = [int(parsed.head[owner])]
    yield from (("arg1" if passive else "arg0", token) for token in subjects)
    if passive:
        yield from (("arg0", token) for token in _objects_of(parsed, verb, "by"))
    for source in (verb, *_dependents(parsed, verb, "xcomp")):
        objects = _dependents(parsed, source, "dobj", "dative", "attr", "oprd")
        yield from (("arg1", token) for token in objects)


def _noun_arguments(parsed: Parsed, noun: int) -> Iterator[tuple[str, int]]:
    for token in (*_dependents(parsed, noun, "poss"), *_objects_of(parsed, noun, "by")):
        yield "arg0", token
    for token in _objects_of(parsed, noun, "of", "on", "against", "for", "with"):
        yield "arg1", token
        # In "the arrest of a man by police", the parser often hangs "by" on the man.
        yield from (("arg0", agent) for agent in _objects_of(parsed, token, "by"))
    for token in _dependents(parsed, noun, "compound"):
        yield "arg1", token

"""Reads one parsed text: its mentions, with their types, roles, dates and chains."""

from dataclasses import replace
from datetime import date

import numpy as np
import torch
from torch import Tensor

from crosscoref import hardware
from crosscoref.clustering.linkage import renumber
from crosscoref.documents.fields import STATUSES
from crosscoref.documents.types import ENTITY, EVENT, KINDS
from crosscoref.reading import kinship
from crosscoref.reading.candidates import FORMS, Candidate, candidates_of, given_candidates
from crosscoref.reading.chains import antecedents_of, chain_table, decode
from crosscoref.reading.clues import Clues, clues_of
from crosscoref.reading.dates import is_safe
from crosscoref.reading.describing import ReadPassage
from crosscoref.reading.network import Described
from crosscoref.reading.reader import Reader
from crosscoref.reading.roles.completing import complete_roles
from crosscoref.reading.roles.learned import RoleModel
from crosscoref.reading.roles.rules import label_roles
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.phrases import MEASURES
from crosscoref.reading.syntax.spans import Span
from crosscoref.reading.table import Table, take

_HOPELESS = -5.0  # a rough logit; an antecedent under it is almost never chosen
_DENYING = ("deny", "refuse", "decline", "fail", "unable")
_SURE_DATE = 0.55  # no date is better than a wrong one


@torch.inference_mode()
def read_parsed(
    reader: Reader,
    roles: RoleModel | None,
    parsed: Parsed,
    published: date | None,
    given: list[Span] | None,
    threshold: float,
) -> ReadPassage:
    """Finds and describes a passage's mentions. If some are `given`, just those are described."""
    candidates = candidates_of(parsed) if given is None else given_candidates(parsed, given)
    if not candidates:
        return parsed, [], {}
    network, clues = reader.network, clues_of(parsed, candidates, published)
    vectors = reader.encoder(parsed)  # [n_tokens, N_LAYERS, dim]
    described = network.describe(clues, vectors)
    is_event = None if given is None else np.array([span.kind == EVENT for span in given])
    chain, link, table = find_chains(reader, clues, described, threshold, is_event)

    kinds = _kinds(table, chain, given)  # [n_chains]; "" for one that is no mention
    if given is None:
        alone = table["number/size"] == 1
        kinds[alone & (table["number/form"] == FORMS.index("pronoun"))] = ""
    rows = {kind: np.flatnonzero(kinds == kind) for kind in KINDS if kind in kinds}
    place = {int(row): place for of_kind in rows.values() for place, row in enumerate(of_kind)}
    chances = hardware.to_numpy(described.types.softmax(1))
    statuses = described.statuses.argmax(1).tolist()
    dates = network.dates(clues, described, _SURE_DATE)
    links = {kind: reader.calibrated(kind, link) for kind in KINDS}
    spans = []
    for number, row in enumerate(chain.tolist()):
        if not (kind := str(kinds[row])):
            continue
        span = given[number] if given else _span(parsed, candidates[number], kind, chances[number])
        span = replace(span, chain=place[row], link=float(links[kind][number]))
        if kind == EVENT:
            status = "negated" if _is_denied(parsed, span.head) else STATUSES[statuses[number]]
            day = dates[number] if is_safe(dates[number], status, clues.dates, published) else ""
            spans.append(replace(span, date=day, status=status))
        else:
            type_ = _entity_type(table, row)
            spans.append(replace(span, type=type_, name=_name(clues, number, type_)))
    chains = {kind: take(table, of_kind) for kind, of_kind in rows.items()}
    return parsed, _with_roles(roles, parsed, vectors, spans), chains


def find_chains(
    reader: Reader,
    clues: Clues,
    described: Described,
    threshold: float,
    is_event: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, Table]:
    """Each candidate's chain, how surely it belongs there, and a table with a row for each chain.

    If the candidates' kinds are given, no chain holds both.
    """
    network = reader.network
    dates = network.dates(clues, described, 0.5)
    antecedents = antecedents_of(network, clues, described, dates, reader.convention, _HOPELESS)
    bias = network.tensor(np.array(reader.config.antecedent_biases, "f4")[antecedents.kinship])
    ruled_out = network.tensor(np.take_along_axis(antecedents.rivals, antecedents.chosen, 1))
    logits = (antecedents.logits + bias).masked_fill(ruled_out, -torch.inf)
    chain, link = decode(antecedents._replace(logits=logits), threshold, part_rivals=True)
    if is_event is not None:
        chain = renumber(2 * chain + is_event)
    vectors = network.chain_vectors(clues, described, chain).half().cpu().numpy()
    table = chain_table(network, clues, described, chain, dates)
    return chain, link, table | {"vector/chain": vectors}


def _kinds(table: Table, chain: np.ndarray, given: list[Span] | None) -> np.ndarray:
    kinds = np.where(kinship.is_event(table), EVENT, ENTITY)
    if given is not None:
        kinds[chain] = [span.kind for span in given]
    return kinds


def _span(parsed: Parsed, candidate: Candidate, kind: str, type_chances: np.ndarray) -> Span:
    first, stop, head, _ = candidate
    is_event = float(type_chances[-1])
    score = round(is_event if kind == EVENT else 1 - is_event, 3)
    start, end = int(parsed.start[first]), int(parsed.end[stop - 1])
    return Span(start, end, kind, score, first, stop, head, parsed.lemma[head], "")


def _is_denied(parsed: Parsed, token: int) -> bool:
    """Whether a verb of denying governs the event, as in "denied that it had sold".

    This is a rule because the labels hold too few such cases for the network to learn.
    """
    governor = int(parsed.head[token])
    follows = parsed.dep[token] in ("ccomp", "xcomp") and governor < token
    denies = parsed.lemma[governor] in _DENYING and not parsed.dependents(governor, "neg")
    return follows and denies


def _entity_type(table: Table, row: int) -> str:
    form, type_ = FORMS[table["number/form"][row]], str(table["text/type"][row])
    return form if form in MEASURES else "" if type_ == EVENT else type_


def _name(clues: Clues, number: int, type_: str) -> str:
    """A candidate's name, or "" if it has no type and only common words, as "the Company"."""
    name = clues.names[number]
    common = all(word.lower() in clues.parsed.lexicon.common for word in name.split())
    return "" if common and not type_ else name


def _with_roles(
    roles: RoleModel | None, parsed: Parsed, vectors: Tensor, spans: list[Span]
) -> list[Span]:
    if not roles:  # a reader that was trained without PropBank
        return label_roles(parsed, spans)
    labeller = roles.labeller(parsed, hardware.to_numpy(vectors), spans)
    return complete_roles(parsed, label_roles(parsed, spans, (labeller,)))

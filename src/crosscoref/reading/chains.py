"""Links a document's candidates into chains, and describes each chain as a row of a table."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from crosscoref import hardware
from crosscoref.clustering.linkage import members_of
from crosscoref.documents.fields import STATUSES
from crosscoref.reading.candidates import FORMS
from crosscoref.reading.clues import NEIGHBOURS, Clues
from crosscoref.reading.codes import codes_of
from crosscoref.reading.comparison import BAGS, Comparison
from crosscoref.reading.conflicts import conflicts
from crosscoref.reading.dates import days_of
from crosscoref.reading.kinship import kinship
from crosscoref.reading.names import DIFFERENT
from crosscoref.reading.network import TYPES, Described, Network
from crosscoref.reading.table import Table, weighted

_ANTECEDENTS = 16  # scored closely, of each candidate
_DISTANCES = (2, 3, 4, 6, 9, 14, 24, 48, 100)  # in candidates; bounds of buckets
_DOCUMENT_TERMS, _SENTENCE_TERMS = 24, 40  # the weightiest are kept


class Antecedents(NamedTuple):
    rough: Tensor  # [n, n], logits; "no antecedent" has 0
    chosen: np.ndarray  # [n, k], the likeliest of each candidate
    logits: Tensor  # [n, k], of those, or -inf where there are fewer than k
    kinship: np.ndarray  # [n, k], places in KINSHIPS
    rivals: np.ndarray  # [n, n], whether two cannot be in one chain


def antecedents_of(
    network: Network,
    clues: Clues,
    described: Described,
    dates: list[str],
    convention: Tensor,
    hopeless: float = -torch.inf,
) -> Antecedents:
    """Scores each candidate's likeliest antecedents, leaving out rough logits up to `hopeless`."""
    alone = np.arange(len(clues.head))
    vectors = network.chain_vectors(clues, described, alone)
    comparison = Comparison(
        chain_table(network, clues, described, alone, dates), clues.parsed.lexicon
    )
    distance = network.tensor(alone[:, None] - alone)  # [n, n]
    # Pronouns look much less far back than other words.
    decay = network.tensor(np.where(clues.form == FORMS.index("pronoun"), 1.5, 0.3).astype("f4"))
    rough = network.scorer.rough(vectors, comparison, across=0)
    rough = rough - decay[:, None] * (distance.clamp(min=0) / 4).log1p()
    rough = rough.masked_fill(distance < 1, -torch.inf)
    best, chosen = rough.topk(min(_ANTECEDENTS, len(alone)))
    later, rank = np.nonzero((best > hopeless).cpu().numpy())
    earlier = chosen.cpu().numpy()[later, rank]
    pairs = comparison.pairs(later, earlier)
    codes = _codes(clues, comparison, later, earlier)
    closer, _ = network.scorer(vectors, pairs, codes, 0, convention)
    logits, sorts = torch.full_like(best, -torch.inf), np.zeros(best.shape, int)
    logits[later, rank] = best[later, rank] + closer
    sorts[later, rank] = kinship(comparison.table, pairs)
    # "He" or "the country" would otherwise lead from one name to another.
    rivals, types = comparison.rivals.copy(), comparison.table["text/type"]
    for alike in (types == "person", types == "location"):
        rivals |= (comparison.names == DIFFERENT) & alike[:, None] & alike
    rivals[later, earlier] |= conflicts(comparison.table, pairs)
    return Antecedents(rough, chosen.cpu().numpy(), logits, sorts, rivals)


def _codes(
    clues: Clues, comparison: Comparison, later: np.ndarray, earlier: np.ndarray
) -> np.ndarray:
    sentence, speaker = clues.parsed.sentence[clues.head], clues.speaker
    apart = np.searchsorted([1, 2, 3, 5, 10], sentence[later] - sentence[earlier], side="right")
    distance = np.searchsorted(_DISTANCES, later - earlier, side="right")
    voices = (
        (speaker[later] == speaker[earlier])
        + 2 * (speaker[later] == clues.head[earlier])
        + 4 * (speaker[earlier] == clues.head[later])
    )
    person = np.where(clues.form == FORMS.index("pronoun"), clues.manner, 0)
    types = comparison.table["number/type"]
    return codes_of(
        *clues.paths.between(clues.head[later], clues.head[earlier]),
        (apart, clues.form[later]),
        (distance, clues.form[later]),
        (clues.manner[later], clues.manner[earlier]),
        (voices, clues.manner[later], speaker[later] == -1),
        (voices, person[later], person[earlier]),
        (clues.gender[later], clues.gender[earlier]),
        (comparison.names[later, earlier],),
        (comparison.names[later, earlier], types[later]),
        (types[later], types[earlier]),
    )


def decode(
    antecedents: Antecedents, threshold: float, *, part_rivals: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate joins the chain that its antecedents' chances favour, if they add up to more
    than `threshold`. Returns each one's chain, and that chance, or NaN if it is alone: [n]."""
    logits = torch.nn.functional.pad(antecedents.logits.detach(), (1, 0))
    chances = hardware.to_numpy(logits.softmax(1)[:, 1:])
    chain, link = np.zeros(len(chances), np.int64), np.full(len(chances), np.nan)
    n_chains = 0
    for number, hopeful in enumerate((chances.sum(1) > threshold).tolist()):
        if hopeful:
            votes = np.bincount(chain[antecedents.chosen[number]], chances[number], n_chains)
            if part_rivals:
                votes[chain[:number][antecedents.rivals[number, :number]]] = 0
            if min(votes.max(), 1) > threshold:
                chain[number], link[number] = votes.argmax(), min(votes.max(), 1)
                continue
        chain[number], n_chains = n_chains, n_chains + 1
    surest = np.full(n_chains, np.nan)  # stands for the link of a chain's first mention
    np.fmax.at(surest, chain, link)
    return chain, np.where(np.isnan(link), surest[chain], link)


def chain_table(
    network: Network,
    clues: Clues,
    described: Described,
    chain: np.ndarray,
    dates: list[str],
) -> Table:
    """A row of features for each chain, without vectors. `chain` and `dates` are by candidate."""
    n = len(chain)
    pool = sparse.csr_matrix((np.ones(n, "f4"), (chain, np.arange(n))))  # [n_chains, n]
    bags = {name: pool @ bag for name, bag in clues.bags.items()}
    for sort in NEIGHBOURS:
        bags[sort] = pool @ clues.neighbours[sort] @ pool.T @ bags["words"]
    dependents = pool @ sum(clues.neighbours[sort] for sort in NEIGHBOURS[:-1])
    bags["time"] = bags["time"] + dependents @ clues.bags["time"]
    bags["named dependents"] = dependents @ pool.T @ bags["name"]
    rarity = hardware.to_numpy(network.rarity)
    everything = sparse.csr_matrix(np.ones((1, n), "f4")) @ clues.bags["words"]
    bags["document"] = _weightiest(everything, rarity, _DOCUMENT_TERMS)[[0] * pool.shape[0]]
    bags["sentence"] = _weightiest(bags["sentence"], rarity, _SENTENCE_TERMS)
    types = (pool @ hardware.to_numpy(described.types.softmax(1))).argmax(1)
    negated = pool @ hardware.to_numpy(described.statuses.argmax(1) == STATUSES.index("negated"))
    members = [rows.tolist() for rows in members_of(chain)]
    days = [days_of(_commonest(dates, rows)) for rows in members]
    forms, genders = clues.form.tolist(), clues.gender.tolist()
    return {f"bag/{name}": weighted(bags[name], rarity) for name in BAGS} | {
        "text/name": np.array([_fullest(clues.names, rows) for rows in members]),
        "text/type": np.array(TYPES)[types],
        "number/type": types.astype("i1"),
        "number/form": np.array([min(forms[row] for row in rows) for rows in members], "i1"),
        "number/gender": np.array([max(genders[row] for row in rows) for rows in members], "i1"),
        "number/negated": (2 * negated > np.bincount(chain)).astype("i1"),
        "number/size": np.bincount(chain).astype("i4"),
        "number/earliest": np.array([first for first, _ in days], "i4"),
        "number/latest": np.array([last for _, last in days], "i4"),
        "number/published": np.full(len(members), days_of(str(clues.published or ""))[0], "i4"),
    }


def _weightiest(counts: sparse.csr_matrix, rarity: np.ndarray, most: int) -> sparse.csr_matrix:
    kept = counts.sorted_indices()
    for row in np.flatnonzero(np.diff(kept.indptr) > most):
        entries = slice(kept.indptr[row], kept.indptr[row + 1])
        weights = kept.data[entries] * rarity[kept.indices[entries]]
        kept.data[entries][np.argsort(-weights, kind="stable")[most:]] = 0
    kept.eliminate_zeros()
    return kept


def _commonest(texts: list[str], rows: list[int]) -> str:
    stated = [texts[row] for row in rows if texts[row]]
    return max(stated, key=stated.count, default="")


def _fullest(names: list[str], rows: list[int]) -> str:
    """A chain's full name: the first with enough words that holds its usual name's last word."""
    if not (usual := _commonest(names, rows)):
        return ""
    fitting = (names[row] for row in rows if usual.split()[-1] in names[row])
    return max(fitting, key=lambda name: min(len(name.split()), max(len(usual.split()), 2)))

"""The head-based protocol, for whole articles, since corpora disagree on where mentions end.

Each gold mention takes the cluster of the shortest predicted mention that covers its head (of its
own kind, if there is a choice), or stays alone. Predicted mentions that cover no gold head are not
judged. Scores leave out singletons.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from crosscoref.documents.types import Mention
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.evaluation.metrics import conll_f1, count

Place = tuple[str, int]  # a document, and the number of a gold mention in it
Found = Mapping[str, Sequence[Mention]]  # by document


def head_of(mention: Mention) -> int:
    """Where a corpus names no head, the mention's last character stands for it."""
    head = mention.extra.get("head")
    return head if isinstance(head, int) else mention.end - 1


def aligned(
    gold: Sequence[CorpusDocument], found: Found, kind: str
) -> Iterator[tuple[Place, Mention, Mention | None]]:
    """Each gold mention of `kind` ("all" for both) with the predicted one that stands for it."""
    for document in gold:
        for number, mention in enumerate(document.mentions):
            if kind in (mention.kind, "all"):
                head = head_of(mention)
                covering = (m for m in found.get(document.id, ()) if m.start <= head < m.end)
                best = min(covering, key=lambda m: (m.kind != kind, m.end - m.start), default=None)
                yield (document.id, number), mention, best


def head_chains(
    gold: Sequence[CorpusDocument], found: Found, kind: str
) -> tuple[dict[Place, Hashable], dict[Place, Hashable]]:
    """The key and the response, over the same mentions."""
    pairs = list(aligned(gold, found, kind))
    key: dict[Place, Hashable] = {at: mention.cluster or at for at, mention, _ in pairs}
    return key, {at: (best and best.cluster) or at for at, _, best in pairs}


def score_heads(gold: Sequence[CorpusDocument], found: Found, kind: str) -> dict[str, float]:
    """Scores in percent, beside baselines that join equal head lemmas, given gold mentions and gold
    stories."""
    key, response = head_chains(gold, found, kind)
    pairs, story = list(aligned(gold, found, kind)), {d.id: d.group for d in gold}

    def f1(clusters: Mapping[Place, Hashable]) -> float:
        return round(float(conll_f1(count(key, clusters, singletons=False))), 1)

    def same_lemma(scope: Callable[[str], str]) -> float:
        return f1({at: (scope(at[0]), m.extra.get("lemma", at)) for at, m, _ in pairs})

    covered = sum(best is not None for _, _, best in pairs)
    return {
        "conll_f1": f1(response),
        "same_lemma_in_story": same_lemma(story.__getitem__),
        "same_lemma_in_document": same_lemma(str),
        "heads_found": round(100 * covered / max(len(key), 1), 1),
    }

"""The quick loop: loads a split from the cached stages, and scores any clustering of it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crosscoref.documents.types import KINDS, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.corpora.types import SPLITS, MentionKey
from crosscoref.research.evaluation import metrics
from crosscoref.research.evaluation.protocol import chains, key_chains
from crosscoref.research.features import cached
from crosscoref.research.features.article import Story, in_reading_order
from crosscoref.research.systems import merging
from crosscoref.research.systems.base import Scorer
from crosscoref.research.training.data import Labelled

Clustering = Mapping[MentionKey, Hashable]  # each mention's cluster, unique across stories
_LAST_OUTPUTS = "groups.parquet", "reduced/mentions.parquet"  # of the stages group and reduce


@dataclass(frozen=True)
class Split(Labelled):
    """Articles with their features and labels. `stories()` arranges them by their gold stories."""

    # The articles as the pipeline clusters them: by `groups.method`, or for train by gold stories.
    groups: list[Story] = field(default_factory=list)


def load_split(name: str, root: str | Path = ".") -> Split:
    """The split "train", "dev", "test" or an entry of `corpus.score_on`, as the last run of the
    pipeline left it in the clone at `root`."""
    data = Path(root, "data")
    for path in (data / output for output in _LAST_OUTPUTS):
        if not path.exists():
            raise CrosscorefError(f"{path}: not there; run `dvc repro group reduce` in the clone")
    labelled = read_corpus(data / f"corpus/gold.{name if name in SPLITS else 'others'}.parquet")
    documents = {document.id: document for document in labelled if document.split == name}
    if not documents:
        names = dict.fromkeys([*SPLITS, *(document.split for document in labelled)])
        raise CrosscorefError(f"no split {name!r}; choose from {', '.join(names)}")
    if name == "train":
        groups = Labelled(cached.articles(documents, data=data), documents).stories()
    else:
        groups = list(map(in_reading_order, cached.held_out_stories(documents, data).values()))
    return Split([article for group in groups for article in group], documents, groups=groups)


def cluster_split(
    split: Split, scorer: Scorer, thresholds: Sequence[float] = (0.5, 0.5)
) -> Clustering:
    """Cluster each group, with one round for each threshold, as the stage `cluster` does."""
    return {
        mention: (number, cluster)
        for number, group in enumerate(split.groups)
        for mention, cluster in merging.cluster(scorer, group, thresholds).items()
    }


def score_clustering(
    split: Split, clustering: Clustering, *, singletons: bool = True
) -> dict[str, dict[str, Any]]:
    """For each kind that the split labels: `conll_f1`, and the `recall`, `precision` and `f1` of
    `muc`, `b_cubed`, `ceaf_e` and `lea`, across documents, as the stage `score` gives them."""
    mentions, numbers = defaultdict(list), dict[Hashable, int]()
    for (document, start, end, kind), cluster in clustering.items():
        if document not in split.documents:
            raise CrosscorefError(f"the clustering has a mention in {document}, of another split")
        number = numbers.setdefault(cluster, len(numbers))
        mentions[document].append(Mention(start, end, kind, str(number)))
    documents = list(split.documents.values())
    return {
        kind: metrics.score(key, chains(documents, mentions, kind), singletons=singletons)
        for kind in KINDS
        if (key := key_chains(documents, kind))
    }

"""Groups the dev and test documents for clustering."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
from sklearn.metrics import v_measure_score

from crosscoref.documents.datelines import dateline
from crosscoref.documents.delimited import table_rows
from crosscoref.environment import PUBLISHED_GROUPS, mirrored
from crosscoref.errors import CrosscorefError
from crosscoref.files import atomic, write_json
from crosscoref.research.corpora.settings import GroupsSettings
from crosscoref.research.corpora.splits import by_split
from crosscoref.research.corpora.store import read_corpus
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.experiments.plan import Plan
from crosscoref.research.features.groups import group_documents, kmeans_groups
from crosscoref.research.tables import write_rows

from common import DATA, HELD_OUT, gold_path


def from_table(path: Path, documents: list[CorpusDocument]) -> list[str]:
    """If the table leaves out a whole split other than test, that keeps its gold groups."""
    table: dict[str, str] = {}
    for place, row in table_rows(path, str(path), ("document", "cluster")):
        if not (cluster := row.get("cluster", "").strip()):
            raise CrosscorefError(f"{place}: no value in a column named 'cluster'")
        if table.setdefault(row["document"].strip(), cluster) != cluster:
            raise CrosscorefError(f"{place}: {row['document']} is already in another cluster")
    missing = [document.id for document in documents if document.id not in table]
    if len(missing) == len(documents) and documents[0].split != "test":
        return [document.group for document in documents]
    if missing:
        raise CrosscorefError(f"{path}: no row for the document {missing[0]}")
    return [table[document.id] for document in documents]


def group(settings: GroupsSettings, documents: list[CorpusDocument]) -> Sequence[object]:
    texts = [document.text for document in documents]
    match settings.method:
        case "predicted":
            return group_documents(texts, settings.similarity).tolist()
        case "learned":
            from crosscoref.stories.model import StoryModel

            return StoryModel.load(DATA / "stories").group(texts, map(dateline, texts)).tolist()
        case "kmeans":
            return kmeans_groups(texts, settings.k or len({d.group for d in documents})).tolist()
        case "published":
            if not (path := mirrored(PUBLISHED_GROUPS)):
                raise CrosscorefError(
                    f"groups.method=published needs {PUBLISHED_GROUPS} in CROSSCOREF_MIRROR"
                )
            return from_table(path, documents)
        case "table":
            return from_table(Path(settings.table), documents)
        case "subtopics":
            return [document.group for document in documents]
        case "topics":
            return [document.topic for document in documents]
    return [0] * len(documents)


def learn(folder: Path, with_piles: bool) -> None:
    """From the corpus's own stories, with TNE as general news and running stories."""
    from crosscoref.research.corpora.running import running_stories
    from crosscoref.research.training.epochs import Run
    from crosscoref.research.training.major_stories import labelled_piles
    from crosscoref.research.training.stories import train_stories

    train = [document for document in read_corpus(gold_path("train")) if not document.corpus]
    piles = labelled_piles() if with_piles else ()
    train_stories(train, running_stories(), Run(1), piles).save(folder)


def main(plan: Plan) -> None:
    with atomic(DATA / "stories") as folder:
        if plan.groups.method == "learned":
            learn(folder, plan.groups.piles)
        else:
            write_json(folder / "none.json", {})
    rows, scores = [], {}
    splits = by_split(d for name in HELD_OUT for d in read_corpus(gold_path(name)))
    for split, documents in splits.items():
        documents.sort(key=lambda document: document.text)
        groups = [f"{split}-{name}" for name in group(plan.groups, documents)]
        rows += [{"document": d.id, "group": g} for d, g in zip(documents, groups, strict=True)]
        v_measure = 100 * v_measure_score([document.group for document in documents], groups)
        scores[split] = {"groups": len(set(groups)), "v_measure": round(v_measure, 2)}
    schema = pa.schema({"document": pa.string(), "group": pa.string()})
    write_rows(DATA / "groups.parquet", schema, rows)
    write_json(DATA / "reports/groups.json", scores)

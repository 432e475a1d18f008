"""Scores chronologies against labelled stories, and gives two baselines to stand beside them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import mean
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment

from crosscoref.chronology.days import ordinal
from crosscoref.chronology.developments import developments_of, select, with_developments
from crosscoref.chronology.statements import statements_of
from crosscoref.chronology.types import Development
from crosscoref.documents.clusters import clusters_of
from crosscoref.documents.fields import text_field
from crosscoref.documents.sentences import sentence_range
from crosscoref.documents.types import EVENT, Document
from crosscoref.research.corpora.chronologies import Labelled, LabelledStory, MainDevelopment

MEASURES = ("found", "dated", "sources")
_LONGEST = 600  # characters of a quotation that count


class Row(NamedTuple):
    date: str | None
    document: str
    start: int
    end: int
    documents: list[str]


Method = Callable[[Sequence[Document], int], Sequence[Row | Development]]


def score_story(gold: Sequence[Labelled], rows: Sequence[Row | Development]) -> dict[str, float]:
    """A row pairs with one development that its quotation names. `found` and `dated` are shares
    of the developments, and `sources` is the pairs' mean F1 of documents."""
    table = [[_compare(development, row) for row in rows[: len(gold)]] for development in gold]
    worth = [[100 * found + 10 * dated + f1 for found, dated, f1 in line] for line in table]
    pairs = [table[g][r] for g, r in zip(*linear_sum_assignment(worth, maximize=True), strict=True)]
    found, dated, f1 = (sum(pair[n] for pair in pairs) for n in range(3))
    return {"found": found / len(gold), "dated": dated / len(gold), "sources": f1 / (found or 1)}


def score_told(gold: Sequence[MainDevelopment], rows: Sequence[Development]) -> dict[str, float]:
    """The percentages of the developments that a row tells within three days, and on the very
    day, with rows and developments paired one to one; and a row's mean length in words."""

    def worth(development: MainDevelopment, row: Development) -> int:
        gap = abs(ordinal(row.date) - development.date.toordinal())
        return development.told_by(row.display) * (10 * (gap <= 3) + (gap == 0))

    table = [[worth(development, row) for row in rows] for development in gold]
    pairs = [table[g][r] for g, r in zip(*linear_sum_assignment(table, maximize=True), strict=True)]
    return {
        "told": 100 * sum(value >= 10 for value in pairs) / len(gold),
        "dated": 100 * pairs.count(11) / len(gold),
        "words": mean([len(row.display.split()) for row in rows] or [0]),
    }


def score_method(
    method: Method, stories: Sequence[LabelledStory], resolved: Sequence[Sequence[Document]]
) -> dict[str, float]:
    """A method's mean scores over the stories, in percent. It may give each story as many rows as
    that has developments."""
    by_story = [
        score_story(story.developments, method(documents, len(story.developments)))
        for story, documents in zip(stories, resolved, strict=True)
    ]
    return {name: round(100 * mean(scores[name] for scores in by_story), 1) for name in MEASURES}


def quotes(gold: Labelled, document: str, start: int, end: int) -> bool:
    return any(id_ == document and start <= at < end for id_, at, _ in gold.words)


def _compare(gold: Labelled, row: Row | Development) -> tuple[bool, bool, float]:
    if not quotes(gold, row.document, row.start, min(row.end, row.start + _LONGEST)):
        return False, False, 0.0
    when = row.date or ""
    near = len(when) == len(gold.date) == 10 and abs(ordinal(when) - ordinal(gold.date)) <= 1
    cited, gold_documents = set(row.documents), {id_ for id_, _, _ in gold.words}
    sources = 2 * len(cited & gold_documents) / (len(cited) + len(gold_documents))
    return True, near or when.startswith(gold.date), sources


def chronology(documents: Sequence[Document], top: int) -> list[Development]:
    return select(developments_of(documents), documents, top=top)


def words_alone(documents: Sequence[Document], top: int) -> list[Development]:
    return chronology(with_developments(documents, []), top)


def largest_clusters(documents: Sequence[Document], top: int) -> list[Row]:
    """The event clusters in the most documents."""
    texts, rows = {d.id: d.text for d in documents}, []
    for cluster in [c for c in clusters_of(documents) if c.kind == EVENT][:top]:
        id_, start, end, *_ = cluster.example or cluster.mentions[0]
        quoted = sentence_range(texts[id_], start, end)
        rows.append(Row(cluster.date or cluster.reported, id_, *quoted, cluster.documents))
    return rows


def busiest_days(documents: Sequence[Document], top: int) -> list[Row]:
    """The first lead of each of the days with the most documents, which are its sources."""
    days = defaultdict(list)
    for lead in (statement for statement in statements_of(documents) if statement.depth == 1):
        days[text_field(lead.document, "document_date")].append(lead)
    return [
        Row(day, leads[0].document.id, *leads[0].span, [lead.document.id for lead in leads])
        for day, leads in sorted(days.items(), key=lambda pair: -len(pair[1]))[:top]
    ]


METHODS: dict[str, Method] = {
    "developments": chronology,
    "words alone": words_alone,
    "largest clusters": largest_clusters,
    "busiest days": busiest_days,
}

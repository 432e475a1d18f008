"""Trains the product's reader on the gold mentions of a corpus's train split."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor

from crosscoref import hardware
from crosscoref.documents.types import EVENT, ORGANIZATION, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.lexicon.lists import Lexicon
from crosscoref.reading.candidates import given_candidates
from crosscoref.reading.encoder import Encoder, Subwords
from crosscoref.reading.kinship import KINSHIPS
from crosscoref.reading.reader import ReaderConfig, save_reader
from crosscoref.reading.syntax.parsed import Parsed
from crosscoref.reading.syntax.spans import Span, place
from crosscoref.research.corpora.types import CorpusDocument
from crosscoref.research.features.cached import published
from crosscoref.research.features.frozen_states import labelled_sentences, read_layout, read_states
from crosscoref.research.systems.article_reader.settings import ArticleReaderSettings, start_folder
from crosscoref.research.systems.rules.facts.dates import stated_date
from crosscoref.research.systems.rules.facts.status import status
from crosscoref.research.training.epochs import Run
from crosscoref.research.training.lessons import CONVENTIONS, N_CONVENTIONS, Lesson, lesson_of
from crosscoref.research.training.reader import train_reader
from crosscoref.weights import load_weights

_DEFAULT_CONVENTION = "ecbplus"  # for a corpus that has none of its own
_TYPE_LABELS = {"person": "person", ORGANIZATION: "organization", "location": "place"}


class _StoredEncoder(Encoder):
    """Looks up the states of the texts that the stage `embed_reader` has encoded."""

    def __init__(self, path: Path, texts: Mapping[str, Parsed]) -> None:
        super().__init__(*read_layout(path))
        self.stored = {
            self.subwords(texts[id_]).ids.tobytes(): states
            for id_, states in read_states(path, set(texts)).items()
        }

    def frozen_states(self, subwords: Subwords) -> Tensor:
        if (states := self.stored.get(subwords.ids.tobytes())) is None:
            return super().frozen_states(subwords)
        return torch.tensor(states, dtype=torch.float32, device=hardware.device())


def train_article_reader(
    folder: Path,
    documents: list[CorpusDocument],
    parses: Mapping[str, Parsed],
    states: Path,
    corpus: str,
    settings: ArticleReaderSettings,
    run: Run,
) -> None:
    """Writes the reader and its word lists to `folder`. Its biases are 0 until they are tuned."""
    start = start_folder(settings.start)
    convention = corpus if corpus in CONVENTIONS else _DEFAULT_CONVENTION
    lessons = []
    for document in (document for document in documents if document.mentions):
        parsed = labelled_sentences(parses[document.id])
        parsed = replace(parsed, lexicon=Lexicon.load(start)) if start else parsed
        named = replace(document, corpus=document.corpus or convention)
        lessons.append(lesson_on_gold_mentions(named, parsed, facts_by_rule=not start))
    encoder = _StoredEncoder(states, {lesson.id: lesson.clues.parsed for lesson in lessons})
    with TemporaryDirectory() as scratch:
        trained = train_reader(
            encoder,
            lessons,
            run,
            Path(scratch),
            epochs=settings.epochs,
            rank=_rank_of(start) if start else settings.rank,
            rate=settings.learning_rate,
            start=start,
        )
    config = ReaderConfig(
        *read_layout(states),
        convention=np.eye(N_CONVENTIONS)[CONVENTIONS[convention].number].tolist(),
        antecedent_biases=[0.0] * len(KINSHIPS),
        chain_biases=[0.0] * len(KINSHIPS),
        growth=0.0,
    )
    save_reader(folder, config, trained.state_dict())
    lessons[0].clues.parsed.lexicon.save(folder)


def lesson_on_gold_mentions(
    document: CorpusDocument, parsed: Parsed, *, facts_by_rule: bool
) -> Lesson:
    """A training lesson whose only candidates are the gold mentions, as given ones are in use.

    The pipeline's corpora hold no dates or statuses of events. With `facts_by_rule` the rules
    supply them, since a reader that never learned any would give them at random.
    """
    day, spans = published(document), [place(parsed, mention) for mention in document.mentions]

    def with_labels(mention: Mention, span: Span) -> Mention:
        labels: dict[str, Any] = {"head": int(parsed.start[span.head])}
        labels["type"] = mention.extra.get("type") or _TYPE_LABELS.get(span.type, "other")
        if facts_by_rule and span.kind == EVENT:
            labels |= _facts(parsed, span, day)
        return replace(mention, extra=labels)

    mentions = list(map(with_labels, document.mentions, spans))
    # A step links documents of one topic. Here that is a story, as it is at test time.
    labelled = replace(document, mentions=mentions, topic=document.group, date=str(day or ""))
    if not (lesson := lesson_of(labelled, parsed, given_candidates(parsed, spans))):
        raise CrosscorefError(f"{document.id}: it has no mention to learn from")
    return lesson


def _facts(parsed: Parsed, event: Span, day: date | None) -> dict[str, Any]:
    return {"status": status(parsed, event.head), "date": stated_date(parsed, event.head, day)}


def _rank_of(reader: Path) -> int:
    """The rank of a stored reader's adapters, whose matrices `down` are [rank, n_inputs]."""
    _, state = load_weights(reader / "reader")
    return next(len(weight) for name, weight in state.items() if name.endswith(".down"))

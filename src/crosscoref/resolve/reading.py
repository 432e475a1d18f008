"""Reads each document by itself, on the workers, into a `Reading`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial

from tqdm import tqdm

from crosscoref.chronology.finding import vectors_ahead
from crosscoref.documents.fields import in_story
from crosscoref.documents.types import Document
from crosscoref.reading.describing import reading_of
from crosscoref.reading.doubts import doubtful_days
from crosscoref.reading.found import Reading
from crosscoref.reading.passages import passages_of
from crosscoref.resolve.journal import Journal, work_key
from crosscoref.resolve.model import Model
from crosscoref.resolve.run import Run

Dated = tuple[Document, date | None]  # with its day of publication


def read(dated: Dated, model: Model, threshold: float) -> Reading:
    """Reads one document, whose furniture has been marked. It needs no other document."""
    document, published = dated
    passages = (model.system.read(p, threshold) for p in passages_of(document, published))
    reading = reading_of(document.text, passages)
    doubtful = doubtful_days(document, published)
    mentions = [
        m._replace(date="", occasion="") if m.date in doubtful else m for m in reading.mentions
    ]
    # The chronology would encode these itself, but a story at a time, and so on one worker.
    vectors = vectors_ahead(in_story(document, "", "", None, str(published or "")))
    return Reading(mentions, reading.chains, vectors)


def reader_of(run: Run) -> Callable[[Dated], Reading]:
    return partial(read, model=run.model, threshold=run.thresholds[-1])


def load_models(run: Run) -> None:
    """Has a local pool load all that reading needs, while this process does the steps before it."""
    if not run.scheduler:
        run.pool.warm_up(reader_of(run), (Document("", "The workers are ready."), None))


def reading_key(run: Run, dated: Dated) -> str:
    content = dated[0].id, [*passages_of(*dated)], sorted(doubtful_days(*dated))
    return work_key(run.model.fingerprint, run.thresholds, *content)


def read_stories(
    run: Run,
    stories: Iterable[Sequence[int]],
    dated: Callable[[int], Dated],
    journal: Journal,
    bar: tqdm,
) -> Iterator[dict[int, Reading]]:
    """For each story, its documents' readings by their numbers. Those in the journal are not made
    again, and the others are put there. `bar` counts documents."""
    stories = [*stories]
    keys = {number: reading_key(run, dated(number)) for story in stories for number in story}
    missing = dict.fromkeys(number for number, key in keys.items() if not journal.get(key))
    bar.total -= len(keys) - len(missing)  # earlier work must not count towards the rate
    fresh = run.map(reader_of(run), map(dated, missing))

    def reading_for(number: int) -> Reading:
        if number not in missing:
            return journal[keys[number]]
        journal.put(keys[number], reading := next(fresh))
        bar.update()
        return reading

    return ({number: reading_for(number) for number in story} for story in stories)

"""Writes the report: one page that holds its data as JSON, and the scripts that draw it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from crosscoref.answers.report.page import asset, data_block, packed_block, write_page
from crosscoref.answers.report.story import Story
from crosscoref.chronology.developments import findings_of, select, weights
from crosscoref.documents.fields import WEAK
from crosscoref.documents.types import Document

# They share one scope. `main` starts the page, so it is last.
_SCRIPTS = "text data address elements chronology articles clusters sources search keys place main"


def write_report(documents: Sequence[Document], path: Path) -> None:
    write_page(path, "crosscoref", _body(documents), map(asset, ("style.css", "clusters.css")))


def _body(documents: Sequence[Document]) -> Iterator[str]:
    members, findings = defaultdict(list), defaultdict(list)
    for document in documents:
        members[document.group].append(document)
    for finding in findings_of(documents):
        findings[finding.development.story].append(finding)
    # The main developments are those that the front page shows. They also rank the stories.
    main = select((f.development for found in findings.values() for f in found), documents)
    weight, story_weight = weights(main, documents), defaultdict[str | None, float](float)
    main_ids = defaultdict(set)
    for development in main:
        story_weight[development.story] += weight[development.id]
        main_ids[development.story].add(development.id)

    yield asset("clusters.html")
    summaries, vocabularies, contents = [], [], []
    stories_with, types = defaultdict(list), set()
    ranked = sorted(members, key=lambda g: (-story_weight[g], -len(members[g]), g or ""))
    for number, group in enumerate(ranked):
        story = Story(members[group], findings[group])
        summaries.append(story.summary())
        vocabularies.append(story.vocabulary())
        yield data_block(f"outline-{number}", story.outline(main_ids[group]))
        contents.append(packed_block(f"content-{number}", story.content()))
        for cluster in story.clusters:
            stories_with[cluster.id].append(number)
            types.add(cluster.type or "")
    shared = [(id_, numbers) for id_, numbers in stories_with.items() if len(numbers) > 1]
    index = {"stories": summaries, "shared": shared, "types": sorted(types), "weak": WEAK}
    yield data_block("index", index)
    script = "\n".join(asset(f"{name}.js") for name in _SCRIPTS.split())
    yield f'<script>\n"use strict";\n{script}</script>\n'
    # The bulk comes last, so that the chronology is drawn while the browser is still reading it.
    yield packed_block("vocabularies", vocabularies)
    yield from contents

"""How much furniture is removed from outlets that the model did not learn from, and how much news.

Usage: python benchmarks/furniture.py FOLDER
FOLDER has the development stories, each as NAME/articles.jsonl. `furniture-lines.tsv` labels 300 of
their lines, model-labelled before any model was trained: 100 from anywhere, and 200 from an
article's first or last two, with no line twice and at most 24 from a site.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from crosscoref.documents.fields import blanked
from crosscoref.documents.types import Document
from crosscoref.files import read_text
from crosscoref.reading.furniture import Habits, find_furniture, shipped_furniture_model
from crosscoref.research.corpora.furniture import invented_lines, line_labels
from crosscoref.research.training.furniture import site_of, train_furniture, training_pages

from common import save

N_FOLDS = 2  # so each model learns from about half of the outlets


def main(folder: Path) -> None:
    labels = line_labels(Path(__file__).with_name("furniture-lines.tsv"))
    examples = {}
    for path in sorted(folder.glob("*/articles.jsonl")):
        articles = [json.loads(line) for line in read_text(path).split("\n") if line]
        documents = [Document(a["id"], a["text"], extra=a) for a in articles]
        habits = Habits(documents)
        examples |= {d.id: (d, habits, site_of(d.extra)) for d in documents if d.id in labels}
    sites = [site for site, _ in Counter(site for *_, site in examples.values()).most_common()]
    pages = training_pages()
    counts = {"unseen_outlets": Counter(), "shipped": Counter()}
    for fold in range(N_FOLDS):
        held_out = sites[fold::N_FOLDS]
        unseen = train_furniture([p for p in pages if p.site not in held_out], invented_lines())
        for name, model in (("unseen_outlets", unseen), ("shipped", shipped_furniture_model())):
            for document, habits, site in examples.values():
                if site in held_out:
                    left = blanked(document.text, find_furniture(document, habits, model))
                    for (start, end), label in labels[document.id].items():
                        kept, whole = (len(t[start:end].split()) for t in (left, document.text))
                        # News counts as removed if it loses a word, furniture if it loses most.
                        removed = kept < (whole if label == "news" else whole / 2)
                        counts[name].update({label: 1, f"{label}_removed": removed})
    save("furniture", {name: dict(sorted(count.items())) for name, count in counts.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))

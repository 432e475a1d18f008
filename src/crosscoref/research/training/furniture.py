"""Trains the furniture model. Usage: python -m crosscoref.research.training.furniture"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from crosscoref.documents.types import Range
from crosscoref.reading.furniture import SHIPPED, FurnitureModel
from crosscoref.reading.line_features import BUCKETS, is_sentence, placement, wording
from crosscoref.reading.lines import line_ranges
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.furniture import invented_lines, line_labels
from crosscoref.research.corpora.piles import Article, training_piles

# A line that was not read is almost surely news if it is a sentence, and probably so if not.
_WEIGHTS = {"furniture": 1.0, "news": 1.0, "sentence": 1.0, "fragment": 0.3, "unsure": 0.0}
_INVENTED_WEIGHT = 2.0
_SENTENCES_KEPT = 0.3  # by the regression, which has far more of them than it needs
_N_FOLDS, _N_HIDDEN, _N_WIKINEWS = 4, 16, 1000


class Page(NamedTuple):
    site: str
    lines: list[str]
    labels: list[str]  # each a key of `_WEIGHTS`


def site_of(article: Article) -> str:
    """An outlet goes by several names, but has one domain."""
    return str(urlsplit(article["url"]).hostname).removesuffix(".uk").split(".")[-2]


def training_pages() -> list[Page]:
    """The labelled articles, and some of Wikinews for news of other places and subjects."""
    articles = {article["id"]: article for pile in training_piles().values() for article in pile}
    labels, pages = line_labels(), []
    for number, (id_, article) in enumerate(articles.items()):
        page = _page(site_of(article), article["text"], labels[id_])
        # A headline looks like a link to another story, so the model must see many in their place.
        if number % 2 and article["title"].strip() not in page.lines:
            page.lines.insert(0, article["title"].strip())
            page.labels.insert(0, "news")
            if number % 3 == 0:  # and under a date or an address, as saved pages have them
                page.lines.insert(0, article["date" if number % 9 else "url"])
                page.labels.insert(0, "furniture")
        pages.append(page)
    wikinews = [_page("wikinews", d.text, {}) for d in load_corpus("tne", "train")[:_N_WIKINEWS]]
    rng = np.random.default_rng(0)
    return [*pages, *wikinews, *(_notice(page, rng) for page in wikinews[::3])]


def _notice(article: Page, rng: np.random.Generator) -> Page:
    """Its headline over a table of its words and random figures. The articles have few tables, and
    a run of short lines would otherwise always be furniture."""
    words = re.findall(r"\b[a-z]{2,8}\b", " ".join(article.lines))

    def row() -> str:
        figure = f"{rng.lognormal(3, 4):,.{rng.integers(3)}f}"
        cells = [
            figure if rng.random() < 0.4 else rng.choice(words) for _ in range(rng.integers(7))
        ]
        return " ".join([rng.choice(words).capitalize(), *cells, *[figure] * (len(cells) < 2)])

    headline = article.lines[0].upper() if rng.random() < 0.5 else article.lines[0]
    lines = [headline, *(row() for _ in range(rng.integers(2, 9)))]
    return Page(article.site, lines, ["news"] * len(lines))


def _page(site: str, text: str, labels: dict[Range, str]) -> Page:
    lines = {(start, end): text[start:end] for start, end in line_ranges(text)}
    unread = {span: "sentence" if is_sentence(line) else "fragment" for span, line in lines.items()}
    return Page(site, [*lines.values()], [labels.get(span, unread[span]) for span in lines])


def train_furniture(pages: list[Page], invented: dict[str, str]) -> FurnitureModel:
    """The network learns from the odds of regressions that never saw the page's site, so it trusts
    wording only as far as that carries over to a new outlet."""
    rng = np.random.default_rng(0)
    lines = [*(line for page in pages for line in page.lines), *invented]
    labels = np.array([*(label for page in pages for label in page.labels), *invented.values()])
    page_folds = [crc32(page.site.encode()) % _N_FOLDS for page in pages]
    sizes = [len(page.lines) for page in pages]
    folds = np.repeat([*page_folds, -1], [*sizes, len(invented)])  # invented lines are in none
    truth = labels == "furniture"
    weights = np.array([_WEIGHTS[label] for label in labels]) * _template_discounts(lines)
    weights[folds < 0] = _INVENTED_WEIGHT
    used = (weights > 0) & ((labels != "sentence") | (rng.random(len(lines)) < _SENTENCES_KEPT))
    rows, columns, values = wording(lines)
    features = sparse.csr_matrix((values, (rows, columns)), (len(lines), BUCKETS))

    def regression(chosen: np.ndarray) -> LogisticRegression:
        model = LogisticRegression(C=5, solver="liblinear", tol=0.003, random_state=0)
        return model.fit(features[chosen], truth[chosen], weights[chosen])

    odds = np.zeros(len(lines))
    for fold in set(page_folds):
        held_out = folds == fold
        odds[held_out] = regression(used & ~held_out).decision_function(features[held_out])
    layouts = [*_layouts(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1]), truth, rng)]
    placed = np.concatenate([placement([lines[n] for n in page], odds[page]) for page in layouts])
    numbers = np.concatenate(layouts)
    network = MLPClassifier(
        [_N_HIDDEN], alpha=0.01, batch_size=1000, learning_rate_init=0.01, tol=0.001, random_state=0
    ).fit(placed, truth[numbers], weights[numbers])
    final = regression(used)
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return FurnitureModel(
        final.coef_[0], final.intercept_, hidden, hidden_bias, output[:, 0], output_bias
    )


def _layouts(
    pages: list[np.ndarray], is_furniture: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Each page as the numbers of its lines, and then its first lines among others' furniture.

    Without such briefs, the network would take a short text's news for the furniture around it.
    """
    furniture = np.flatnonzero(is_furniture)
    for page in pages:
        yield page
        brief = page[~is_furniture[page]][: rng.integers(1, 6)]
        added = rng.choice(furniture, rng.integers(3))
        if len(brief):
            yield np.insert(brief, rng.integers(len(brief) + 1, size=len(added)), added)


def _template_discounts(lines: Iterable[str]) -> np.ndarray:
    """A thousand lines that begin alike teach little more than thirty: [n_lines]."""
    openings = [re.sub(r"\d+", "0", line[:12]) for line in lines]
    counts = Counter(openings)
    return np.array([min(1, (8 / counts[opening]) ** 0.5) for opening in openings])


if __name__ == "__main__":
    train_furniture(training_pages(), invented_lines()).save(SHIPPED)

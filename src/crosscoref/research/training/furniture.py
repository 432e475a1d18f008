"""Trains the furniture model. Usage: python -m crosscoref.research.training.furniture"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
from safetensors.numpy import save
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from crosscoref.documents.types import Range
from crosscoref.files import atomic
from crosscoref.reading.furniture import SHIPPED, FurnitureModel
from crosscoref.reading.line_features import (
    BUCKETS,
    bucket_of,
    is_sentence,
    placement,
    wording,
    wording_scores,
)
from crosscoref.reading.lines import line_ranges
from crosscoref.research.corpora.corpora import load_corpus
from crosscoref.research.corpora.furniture import invented_lines, line_labels
from crosscoref.research.corpora.piles import Article, training_piles

# An unlabelled line is almost surely news if it is a sentence, and probably so if not.
_WEIGHTS = {"furniture": 1.0, "news": 1.0, "sentence": 1.0, "fragment": 0.3, "unsure": 0.0}
_INVENTED_WEIGHT, _N_RENAMINGS = 2.0, 4
_INVENTED_NAME = re.compile(
    r"\b(?:Ann|Bo|Carl|Cy|Eva|Helen|Ida|Tom|Brandt|Ek|Lee|Marsh|Orr|Varga|Voss"
    r"|Coast|Eskby|Eske|Harlan|Herald|Morley|Oslo|Quillon|Tarn|Wend)\b"
)
_KNOWN_SITES = 0.4  # the share of pages whose site the regression has seen
_SPEAKER = re.compile(r"\bsaid ([A-Z][a-z]+ [A-Z][a-z]+),")
_N_SITE_FOLDS, _N_PAGE_FOLDS = 4, 3
_FEWEST_LOWER_CASE = 3  # uses, for a word to be common
_N_HIDDEN, _N_WIKINEWS = 32, 1000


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
    names = _speakers(pages)
    heads = [_with_new_head(page, names, rng) for page in wikinews]
    return [*pages, *wikinews, *heads, *(_notice(page, rng) for page in wikinews[::2])]


def _speakers(pages: list[Page]) -> list[str]:
    return sorted({name for page in pages for name in _SPEAKER.findall(" ".join(page.lines))})


def _renamed(
    invented: dict[str, str], names: list[str], rng: np.random.Generator
) -> dict[str, str]:
    """Each line with other names, several times. The model would otherwise learn the few names."""
    words = " ".join(names).split() or ["Name"]
    return {
        _INVENTED_NAME.sub(lambda _: words[rng.integers(len(words))], line): label
        for line, label in [*invented.items()] * _N_RENAMINGS
    }


def _with_new_head(article: Page, names: list[str], rng: np.random.Generator) -> Page:
    """A page's opening, under look-alike lines that few of the outlets have: a headline of a few
    words, a summary with no full stop, and a byline that is only names."""
    headline, *body = article.lines[: rng.integers(2, 8)]
    head = {}
    if rng.random() < 0.4:
        headline = " ".join(headline.split()[: rng.integers(2, 5)])
    if rng.random() < 0.8:
        head[headline.title() if rng.random() < 0.3 else headline] = "news"
    if rng.random() < 0.5 and body:
        head[" ".join(body.pop().split()[: rng.integers(8, 26)]).rstrip(".,")] = "news"
    if rng.random() < 0.3:
        head[" and ".join(rng.choice(names, rng.choice([1, 1, 1, 2])))] = "furniture"
    labels = [*head.values(), *article.labels[1 : len(body) + 1]]
    # Each has a site of its own, so that every regression learns from some.
    return Page(headline, [*head, *body], labels) if labels else article


def _notice(article: Page, rng: np.random.Generator) -> Page:
    """A page's headline over a table of its words and random figures. The articles have few tables,
    and a run of short lines would otherwise always be furniture."""
    words = re.findall(r"\b[a-z]{2,8}\b", " ".join(article.lines))

    def row() -> str:
        figure = f"{rng.lognormal(3, 4):,.{rng.integers(3)}f}"
        cells = [
            figure if rng.random() < 0.4 else rng.choice(words) for _ in range(rng.integers(7))
        ]
        word = rng.choice(words)
        label = word[0] + re.sub("[aeiou]", "", word[1:]) if rng.random() < 0.4 else word
        return " ".join([label.capitalize(), *cells, *[figure] * (len(cells) < 2)])

    headline = article.lines[0].upper() if rng.random() < 0.5 else article.lines[0]
    lines = [headline, *(row() for _ in range(rng.integers(2, 9)))]
    if rng.random() < 0.5:
        note = article.lines[-1].split()[: rng.integers(4, 16)]
        lines.append(" ".join([rng.choice(["NOTE:", "Note:", "*"]), *note]))
    return Page(headline, lines, ["news"] * len(lines))


def _page(site: str, text: str, labels: dict[Range, str]) -> Page:
    lines = {(start, end): text[start:end] for start, end in line_ranges(text)}
    default_labels = {
        span: "sentence" if is_sentence(line) else "fragment" for span, line in lines.items()
    }
    return Page(site, [*lines.values()], [labels.get(span, default_labels[span]) for span in lines])


def train_furniture(pages: list[Page], invented: dict[str, str]) -> FurnitureModel:
    """The network learns from the scores of regressions that never saw the page. Most never saw its
    site either, so the network trusts wording only as far as that carries over to a new outlet."""
    rng = np.random.default_rng(0)
    invented = _renamed(invented, _speakers(pages), rng)
    lines = [*(line for page in pages for line in page.lines), *invented]
    labels = np.array([*(label for page in pages for label in page.labels), *invented.values()])
    sizes = [len(page.lines) for page in pages]
    truth = labels == "furniture"
    weights = np.array([_WEIGHTS[label] for label in labels]) * _template_discounts(lines)
    weights[sum(sizes) :] = _INVENTED_WEIGHT
    used = weights > 0
    common = common_words(lines)
    rows, columns, values = cells = wording(lines, common)
    features = sparse.csr_matrix((values, (rows, columns)), (len(lines), BUCKETS))

    def regression(chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        model = LogisticRegression(C=5, solver="liblinear", dual=True, tol=0.3, random_state=0)
        model.fit(features[chosen], truth[chosen], weights[chosen])
        return model.coef_[0], model.intercept_

    def held_out_scores(page_folds: list[int]) -> np.ndarray:
        folds = np.repeat([*page_folds, -1], [*sizes, len(invented)])  # invented lines are in none
        scores = np.zeros((len(lines), 2))
        for fold in set(page_folds):
            held_out = folds == fold
            scores[held_out] = wording_scores(cells, *regression(used & ~held_out))[held_out]
        return scores

    new_site = held_out_scores([crc32(page.site.encode()) % _N_SITE_FOLDS for page in pages])
    known_site = held_out_scores([crc32(page.lines[-1].encode()) % _N_PAGE_FOLDS for page in pages])
    page_lines = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    layouts = [*_layouts(page_lines, truth[: sum(sizes)], rng)]
    placed = [
        placement([lines[n] for n in page], scores[page], common)
        for page in layouts
        for scores in [known_site if rng.random() < _KNOWN_SITES else new_site]
    ]
    numbers = np.concatenate(layouts)
    kept = used[numbers]
    network = MLPClassifier(
        [_N_HIDDEN], alpha=0.03, batch_size=500, learning_rate_init=0.005, tol=0.001, random_state=0
    ).fit(np.concatenate(placed)[kept], truth[numbers[kept]], weights[numbers[kept]])
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    return FurnitureModel(common, *regression(used), hidden, hidden_bias, output[:, 0], output_bias)


def common_words(lines: Iterable[str]) -> np.ndarray:
    """Whether each bucket has a word that the lines often write in lower case: [BUCKETS]."""
    counts = Counter(word for line in lines for word in line.split())
    common = np.zeros(BUCKETS, bool)
    for word, count in counts.items():
        if word.isalpha() and word.islower() and count >= _FEWEST_LOWER_CASE:
            common[bucket_of(word)] = True
    return common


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


def save_furniture(model: FurnitureModel) -> None:
    arrays = {name: np.ascontiguousarray(array, "f2") for name, array in vars(model).items()}
    with atomic(SHIPPED) as scratch:
        scratch.write_bytes(save(arrays))


if __name__ == "__main__":
    save_furniture(train_furniture(training_pages(), invented_lines()))

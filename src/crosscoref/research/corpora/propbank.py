"""English PropBank on the English Web Treebank (Universal Propositions 1.0), as raw text."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from crosscoref.documents.types import LEARNED_ROLES, Range
from crosscoref.download import download
from crosscoref.environment import cache, mirrored
from crosscoref.errors import CrosscorefError

URL = (
    "https://raw.githubusercontent.com/UniversalPropositions/UP-1.0"
    "/b955f2aa8295834fcd0256c131de641116a8443a/UP_English-EWT"
)
BLOBS = {
    "train": "dd8eb16b1bda3787d600735f3b3ad50c4203865c",
    "dev": "6a6de224be4d31ac587808f7db61ac1a616825f7",
}
_ROLE_OF = dict(zip(("ARG0", "ARG1", "ARGM-LOC", "ARGM-TMP", "ARG2"), LEARNED_ROLES, strict=True))
_FORM, _HEAD, _RELATION, _SENSE = 1, 6, 7, 10  # columns; each predicate's roles follow the sense
_SENTENCES_PER_TEXT = 40


@dataclass(frozen=True)
class Proposition:
    """Character ranges of head words. A name of several words is one head."""

    predicate: Range
    arguments: list[tuple[str, Range]]  # a role may have several


@dataclass(frozen=True)
class PropBankText:
    text: str
    propositions: list[Proposition]


def fetch_propbank(split: str, url: str = URL, blobs: dict[str, str] = BLOBS) -> Path:
    name = f"en_ewt-up-{split}.conllu"
    path = mirrored(f"propbank/{name}") or cache() / "propbank" / name
    return path if path.exists() else download(f"{url}/{name}", path, blob=blobs[split])


def read_propbank(path: Path, limit: int | None = None) -> list[PropBankText]:
    """Runs of sentences, a paragraph each. With `limit`, a fixed sample of those with a role."""
    try:
        blocks = re.split(r"\n\s*\n", path.read_text("utf-8").strip())
        sentences = [sentence for sentence in map(_sentence, blocks) if sentence.propositions]
    except (ValueError, IndexError) as error:
        raise CrosscorefError(f"{path}: not PropBank in CoNLL-U: {error}") from None
    if limit is not None:
        useful = [n for n, s in enumerate(sentences) if any(p.arguments for p in s.propositions)]
        random.Random(0).shuffle(useful)
        sentences = [sentences[number] for number in sorted(useful[:limit])]
    starts = range(0, len(sentences), _SENTENCES_PER_TEXT)
    return [_joined(sentences[start : start + _SENTENCES_PER_TEXT]) for start in starts]


def _sentence(block: str) -> PropBankText:
    if not (found := re.search(r"^# text = (.*)", block, re.M)):
        raise ValueError("a sentence has no '# text' line")
    rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
    words = list(_locate(found[1], [row[_FORM] for row in rows]))
    heads = list(words)
    for row, (_, end) in zip(rows, words, strict=True):
        if row[_RELATION].startswith("flat"):  # the treebank heads a name by its first word
            head = int(row[_HEAD]) - 1
            heads[head] = (heads[head][0], max(heads[head][1], end))
    predicates = [n for n, row in enumerate(rows) if row[_SENSE] not in ("_", "")]
    propositions = []
    for column, predicate in enumerate(predicates, _SENSE + 1):
        labels = zip((row[column] for row in rows), heads, strict=True)
        arguments = [(_ROLE_OF[label], head) for label, head in labels if label in _ROLE_OF]
        propositions.append(Proposition(words[predicate], arguments))
    return PropBankText(found[1], propositions)


def _locate(text: str, words: list[str]) -> Iterator[Range]:
    end = 0
    for word in words:
        if (start := text.find(word, end)) < 0:
            raise ValueError(f"{word!r} is not in the sentence {text[:40]!r}")
        end = start + len(word)
        yield start, end


def _joined(sentences: list[PropBankText]) -> PropBankText:
    text, propositions = "", []
    for sentence in sentences:
        base = len(text)
        text += sentence.text + "\n\n"
        for proposition in sentence.propositions:
            start, end = proposition.predicate
            arguments = [(role, (base + a, base + b)) for role, (a, b) in proposition.arguments]
            propositions.append(Proposition((base + start, base + end), arguments))
    return PropBankText(text, propositions)

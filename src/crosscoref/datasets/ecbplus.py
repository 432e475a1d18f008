"""Reads ECB+ (Cybulska and Vossen 2014) with the split and sentences of Barhom et al. (2019)."""

import csv
from collections import defaultdict
from dataclasses import dataclass, field
from xml.parsers import expat

from crosscoref.datasets.detokenize import detokenize
from crosscoref.datasets.fetch import SENTENCES
from crosscoref.documents.types import ENTITY, EVENT, CorpusDocument, Mention
from crosscoref.errors import CrosscorefError

DEV_TOPICS = (2, 5, 12, 18, 21, 23, 34, 35)
TEST_TOPICS = range(36, 46)


@dataclass
class _Element:
    """ElementTree forgets line numbers, which errors need."""

    tag: str
    attributes: dict[str, str]
    place: str
    text: str = ""
    children: list["_Element"] = field(default_factory=list)

    def number(self, name: str) -> int:
        if not self.attributes.get(name, "").isdecimal():
            raise CrosscorefError(f"{self.place}: <{self.tag}> needs a number as its {name}")
        return int(self.attributes[name])

    def inside(self, tag: str) -> list["_Element"]:
        return [inner for child in self.children if child.tag == tag for inner in child.children]


def read_ecbplus(files: dict[str, bytes]) -> list[CorpusDocument]:
    """The documents that have a validated sentence, from the corpus's files by name."""
    documents = []
    for name, validated in sorted(_validated_sentences(files[SENTENCES]).items()):
        if f"{name}.xml" not in files:
            raise CrosscorefError(f"{SENTENCES}: it lists {name}.xml, which is missing")
        documents.append(_document(name, _parse_xml(name, files[f"{name}.xml"]), validated))
    return documents


def _validated_sentences(data: bytes) -> dict[str, set[int]]:
    validated = defaultdict(set)
    rows = csv.reader(data.decode("utf-8-sig", "replace").splitlines())
    for line, row in enumerate(rows, 1):
        row = [cell.strip() for cell in row]
        if line == 1 or not any(row):
            continue
        if len(row) != 3 or not (row[0].isdecimal() and row[2].isdecimal()):
            raise CrosscorefError(f"{SENTENCES}:{line}: expected topic, file and sentence number")
        validated[f"{row[0]}_{row[1]}"].add(int(row[2]))
    return validated


def _parse_xml(name: str, data: bytes) -> _Element:
    parser = expat.ParserCreate()
    stack = [_Element("", {}, "")]

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack[-1].children.append(_Element(tag, attributes, f"{name}.xml:{parser.ErrorLineNumber}"))
        stack.append(stack[-1].children[-1])

    def text(content: str) -> None:
        stack[-1].text += content

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: stack.pop()
    parser.CharacterDataHandler = text
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise CrosscorefError(f"{name}.xml:{error.lineno}: malformed XML: {cause}") from None
    return stack[0].children[0]


def _document(name: str, root: _Element, validated: set[int]) -> CorpusDocument:
    topic, half = int(name.split("_")[0]), "ecbplus" if name.endswith("plus") else "ecb"
    sentence_of: dict[int, int] = {}
    words: dict[int, dict[int, str]] = defaultdict(dict)
    for token in (child for child in root.children if child.tag == "token"):
        sentence = sentence_of[token.number("t_id")] = token.number("sentence")
        word = token.text.replace("\ufffd", "").strip()
        # The first sentence of an ecbplus file is its URL.
        if word and (half, sentence) != ("ecbplus", 0):
            words[sentence][token.number("t_id")] = word
    text, ranges = detokenize([list(sentence.values()) for sentence in words.values()])
    tokens = [token for sentence in ranges for token in sentence]
    range_of = dict(zip((t_id for s in words.values() for t_id in s), tokens, strict=True))
    sentences = {n: (r[0][0], r[-1][1]) for n, r in zip(words, ranges, strict=True)}

    clusters = _clusters(name, root)
    mentions = []
    for markable in root.inside("Markables"):
        anchors = sorted(anchor.number("t_id") for anchor in markable.children)
        if not sentence_of.keys() >= set(anchors):
            raise CrosscorefError(f"{markable.place}: a mention points to a missing token")
        found = [range_of[anchor] for anchor in anchors if anchor in range_of]
        if found and sentence_of[anchors[0]] in validated:
            kind = EVENT if markable.tag.startswith(("ACTION", "NEG")) else ENTITY
            m_id = markable.number("m_id")
            cluster = clusters.get(m_id, f"{name}/m{m_id}")
            extra = {"type": markable.tag}
            mentions.append(Mention(found[0][0], found[-1][1], kind, cluster, extra=extra))
    return CorpusDocument(
        id=name,
        text=text,
        mentions=sorted(mentions, key=lambda mention: (mention.start, mention.end)),
        tokens=tokens,
        sentences=list(sentences.values()),
        annotated=[span for number, span in sentences.items() if number in validated],
        split="test" if topic in TEST_TOPICS else "dev" if topic in DEV_TOPICS else "train",
        topic=str(topic),
        group=f"{topic}{half}",
    )


def _clusters(name: str, root: _Element) -> dict[int, str]:
    clusters = {}
    for relation in root.inside("Relations"):
        if relation.tag == "CROSS_DOC_COREF":
            if not (cluster := relation.attributes.get("note")):
                raise CrosscorefError(f"{relation.place}: <{relation.tag}> has no note")
        else:
            cluster = f"{name}/r{relation.number('r_id')}"
        for source in relation.children:
            if source.tag == "source":
                clusters[source.number("m_id")] = cluster
    return clusters

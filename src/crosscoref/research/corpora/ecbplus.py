"""Reads ECB+ (Cybulska and Vossen 2014) with the split and sentences of Barhom et al. (2019)."""

import csv
from collections import defaultdict

from lxml import etree

from crosscoref.documents.types import ENTITY, EVENT, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.detokenize import detokenize
from crosscoref.research.corpora.fetch import SENTENCES
from crosscoref.research.corpora.types import CorpusDocument

DEV_TOPICS = (2, 5, 12, 18, 21, 23, 34, 35)
TEST_TOPICS = range(36, 46)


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


def _parse_xml(name: str, data: bytes) -> etree.Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
    try:
        return etree.fromstring(data, parser, base_url=f"{name}.xml")
    except etree.XMLSyntaxError as error:
        raise CrosscorefError(f"{name}.xml:{error.lineno}: malformed XML: {error.msg}") from None


def _fault(element: etree.Element, cause: str) -> CrosscorefError:
    return CrosscorefError(f"{element.base}:{element.sourceline}: <{element.tag}> {cause}")


def _number(element: etree.Element, name: str) -> int:
    if not element.get(name, "").isdecimal():
        raise _fault(element, f"needs a number as its {name}")
    return int(element.get(name))


def _document(name: str, root: etree.Element, validated: set[int]) -> CorpusDocument:
    topic, half = int(name.split("_")[0]), "ecbplus" if name.endswith("plus") else "ecb"
    sentence_of: dict[int, int] = {}
    words: dict[int, dict[int, str]] = defaultdict(dict)
    for token in root.iterfind("token"):
        sentence = sentence_of[_number(token, "t_id")] = _number(token, "sentence")
        word = (token.text or "").replace("\ufffd", "").strip()
        # The first sentence of an ecbplus file is its URL.
        if word and (half, sentence) != ("ecbplus", 0):
            words[sentence][_number(token, "t_id")] = word
    text, ranges = detokenize([list(sentence.values()) for sentence in words.values()])
    tokens = [token for sentence in ranges for token in sentence]
    range_of = dict(zip((t_id for s in words.values() for t_id in s), tokens, strict=True))
    sentences = {n: (r[0][0], r[-1][1]) for n, r in zip(words, ranges, strict=True)}

    clusters = _clusters(name, root)
    mentions = []
    for markable in root.iterfind("Markables/*"):
        anchors = sorted(_number(anchor, "t_id") for anchor in markable)
        if not sentence_of.keys() >= set(anchors):
            raise _fault(markable, "points to a missing token")
        found = [range_of[anchor] for anchor in anchors if anchor in range_of]
        if found and sentence_of[anchors[0]] in validated:
            kind = EVENT if markable.tag.startswith(("ACTION", "NEG")) else ENTITY
            m_id = _number(markable, "m_id")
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


def _clusters(name: str, root: etree.Element) -> dict[int, str]:
    clusters = {}
    for relation in root.iterfind("Relations/*"):
        if relation.tag == "CROSS_DOC_COREF":
            if not (cluster := relation.get("note")):
                raise _fault(relation, "has no note")
        else:
            cluster = f"{name}/r{_number(relation, 'r_id')}"
        for source in relation.iterfind("source"):
            clusters[_number(source, "m_id")] = cluster
    return clusters

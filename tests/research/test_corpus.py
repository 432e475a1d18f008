import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import combinations
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from crosscoref.download import blob_hash, download
from crosscoref.errors import CrosscorefError
from crosscoref.reading.syntax import spacy_model
from crosscoref.research.corpora import corpora, fetch
from crosscoref.research.corpora.corefud import read_corefud
from crosscoref.research.corpora.detokenize import detokenize
from crosscoref.research.corpora.ecbplus import read_ecbplus
from crosscoref.research.corpora.labelled import read_labelled
from crosscoref.research.corpora.splits import by_split, crossing, with_splits
from crosscoref.research.corpora.statistics import count, links, summary
from crosscoref.research.features.groups import with_groups

from helpers import SAMPLE

XML = b"""<Document>
<token t_id="1" sentence="0" number="0">Ann</token>
<token t_id="2" sentence="0" number="1">won</token>
<Markables>
<ACTION_OCCURRENCE m_id="1"><token_anchor t_id="2"/></ACTION_OCCURRENCE>
</Markables>
</Document>"""
LISTING = b"Topic,File,Sentence Number\n1,1ecb,0\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture
def no_mirror(monkeypatch):
    monkeypatch.delenv("CROSSCOREF_MIRROR", raising=False)
    monkeypatch.setattr(fetch, "download", partial(download, pause=0))


def test_reproduces_table_a1(mirror, tmp_path):
    fetch.fetch_ecbplus(tmp_path / "ecb.zip")
    counts = count(read_ecbplus(fetch.unpack(tmp_path / "ecb.zip")))
    table = {
        "topics": [25, 8, 10],
        "subtopics": [50, 16, 20],
        "documents": [574, 196, 206],
        "sentences": [1037, 346, 457],
        "event_mentions": [3808, 1245, 1780],
        "entity_mentions": [4758, 1476, 2055],
        "event_chains": [1527, 409, 805],
        "entity_chains": [1286, 330, 608],
    }
    assert {name: [split[name] for split in counts.values()] for name in table} == table


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"won</token>", b"won</tok>", "1_1ecb.xml:3: malformed"),
        (b'anchor t_id="2"', b'anchor t_id="9"', "1_1ecb.xml:5: .*missing token"),
        (b't_id="1"', b't_id="x"', "1_1ecb.xml:2: .*t_id"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(old, new, message):
    with pytest.raises(CrosscorefError, match=message):
        read_ecbplus({fetch.SENTENCES: LISTING, "1_1ecb.xml": XML.replace(old, new)})


def test_download_zip_and_folder_give_the_same_bytes(server, tmp_path, monkeypatch, no_mirror):
    monkeypatch.setattr(fetch, "N_FILES", 1)
    files = {"ECB+/1/1_1ecb.xml": XML, "__MACOSX/ECB+/1/._1_1ecb.xml": b"junk"}
    server.files, server.cut = {"ECB%2B.zip": zipped(files), fetch.SENTENCES: LISTING}, 1
    for folder, content in (("zip", server.files), ("loose", files | {fetch.SENTENCES: LISTING})):
        for name, data in content.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_bytes(data)
    blobs = {name: blob_hash(tmp_path / "zip" / name) for name in server.files}
    fetch.fetch_ecbplus(tmp_path / "a", server.url, blobs)
    assert fetch.unpack(tmp_path / "a") == {"1_1ecb.xml": XML, fetch.SENTENCES: LISTING}
    for folder in ("zip", "loose"):
        monkeypatch.setenv("CROSSCOREF_MIRROR", str(tmp_path / folder))
        fetch.fetch_ecbplus(tmp_path / "b", server.url)
        assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_blob_hash_is_gits(tmp_path):
    (tmp_path / "f").write_bytes(b"hello\n")
    assert blob_hash(tmp_path / "f") == "ce013625030ba8dba906f756967f9e9ca394464a"


@pytest.mark.parametrize(
    ("cut", "blob", "cause"), [(9, None, "cut off"), (0, "0" * 40, "checksum")]
)
def test_a_bad_download_leaves_nothing(server, tmp_path, cut, blob, cause):
    server.files, server.cut = {"f": b"x" * 1000}, cut
    with pytest.raises(CrosscorefError, match=cause):
        download(f"{server.url}/f", tmp_path / "f", blob=blob, pause=0)
    assert server.requests == 3 and not list(tmp_path.iterdir())


def test_missing_ecbplus_says_how_to_supply_it(server, tmp_path, no_mirror):
    with pytest.raises(CrosscorefError, match="set CROSSCOREF_MIRROR"):
        fetch.fetch_ecbplus(tmp_path / "a", server.url)


def test_a_busy_server_is_asked_again_when_it_says(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.files, server.busy = {"f": b"x"}, 1
    assert download(f"{server.url}/f", tmp_path / "f").read_bytes() == b"x"
    assert 7 in waits and server.requests == 2


def test_swirl_takes_one_request(server, tmp_path, no_mirror):
    files = {f"repo/data/SWIRL_OUTPUT.1_{n}ecb.xml.txt": f"{n}" for n in (1, 2)}
    server.files = {"r.zip": zipped(files)}
    fetch.fetch_swirl(tmp_path / "a", ["1_1ecb", "1_2ecb"], f"{server.url}/r.zip")
    assert fetch.unpack(tmp_path / "a") == {"1_1ecb": b"1", "1_2ecb": b"2"}
    assert server.requests == 1
    with pytest.raises(CrosscorefError, match=r"1_3ecb\.xml\.txt is missing"):
        fetch.fetch_swirl(tmp_path / "a", ["1_3ecb"], f"{server.url}/r.zip")


def test_the_spacy_model_falls_back_to_its_release_and_is_fetched_once(
    server, tmp_path, monkeypatch, no_mirror
):
    monkeypatch.setenv("CROSSCOREF_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr(spacy_model.importlib.util, "find_spec", lambda name: None)
    server.files = {"m.whl": zipped({f"{spacy_model.NAME}/{spacy_model.FOLDER}/meta.json": "{}"})}
    with pytest.raises(CrosscorefError, match="checksum is not the pinned one"):
        spacy_model.locate(f"{server.url}/m.whl")
    assert not (tmp_path / spacy_model.FOLDER).exists()
    server.requests = 0
    monkeypatch.setattr(spacy_model, "RELEASE_SHA256", sha256(server.files["m.whl"]).hexdigest())
    with ThreadPoolExecutor(4) as pool:
        for folder in pool.map(spacy_model.locate, [f"{server.url}/m.whl"] * 5):
            assert (folder / "meta.json").read_text() == "{}"
    assert server.requests == 1


def test_both_halves_of_ecbplus_detokenise_alike():
    ecb = "`` Ann 's 26-year-old aide paid $ 1,000 at 10:30 , '' he said ."
    plus = '" Ann \' s 26 - year - old aide paid $1 , 000 at 10 : 30 , " he said .'
    for tokenised in (ecb, plus):
        text, _ = detokenize([["Headline"], tokenised.split()])
        assert text == 'Headline\n\n"Ann\'s 26-year-old aide paid $1,000 at 10:30," he said.'


@pytest.mark.parametrize(
    ("name", "kinds"), [("gvc-dev", {"event"}), ("meantime-dev", {"event", "entity"})]
)
def test_conll_with_mention_json(beside_mirror, name, kinds):
    folder = beside_mirror(f"corpora/{name}")
    documents = read_labelled(folder)
    assert len({d.group for d in documents}) < len(documents)  # or no pair would cross documents
    assert {m.kind for d in documents for m in d.mentions} == kinds
    listed = json.loads((folder / "event_mentions.json").read_text())
    found = {(d.id, d.text[m.start : m.end]) for d in documents for m in d.mentions}
    words = [m for m in listed if len(m["tokens_number"]) == 1 and m["tokens_str"].isalpha()]
    assert {(m["conll_doc_key"], m["tokens_str"]) for m in words} <= found
    assert not any("//n" in d.text for d in documents)


def test_gvcs_line_breaks_become_paragraphs(tmp_path):
    sentences = ["Man shot //n //n Police came . //n", "He fled .", "Nobody saw ."]
    rows = [
        f"doc\t{sentence}\t{token}\t{word}\t-\n"
        for sentence, words in enumerate(sentences)
        for token, word in enumerate(words.split())
    ]
    path = tmp_path / "dataset.conll"
    path.write_text(f"#begin document (d); part 000\n{''.join(rows)}#end document\n")
    came = {"doc_id": "doc", "sent_id": 0, "tokens_number": [5], "coref_chain": "c"}
    (tmp_path / "event_mentions.json").write_text(json.dumps([came]))
    [document] = read_labelled(path)
    assert document.text == "Man shot\n\nPolice came.\n\nHe fled. Nobody saw."
    assert [document.text[m.start : m.end] for m in document.mentions] == ["came"]


def test_the_openings_have_three_splits_that_share_no_story_or_text(beside_mirror):
    beside_mirror("corpora")
    labelled = corpora.load_corpus("openings", "train") + corpora.load_corpus("openings", "dev")
    documents = with_splits(labelled, Path("openings"))
    stories = {split: {d.group for d in found} for split, found in by_split(documents).items()}
    assert {split: len(found) for split, found in stories.items()} == {
        "train": 320, "dev": 22, "test": 64,
    }  # fmt: skip
    assert len({d.id for d in documents}) == len({d.text for d in documents}) == len(documents)
    assert all(
        (m.kind == "event") == (m.extra["type"] == "event") for d in documents for m in d.mentions
    )


def test_a_corpus_without_topics_is_split_by_story(tmp_path):
    path = tmp_path / "corpus.jsonl"
    records = (
        {"id": d.id, "text": d.text, "mentions": [vars(m) for m in d.mentions]} for d in SAMPLE
    )
    path.write_text("\n".join(map(json.dumps, records)))
    splits = {d.id: d.split for d in with_splits(with_groups(read_labelled(path)), path)}
    assert set(splits.values()) == {"train", "dev", "test"}
    assert len({(d.group, splits[d.id]) for d in SAMPLE}) == len({d.group for d in SAMPLE})


def renamed(cluster, groups):
    """The sample without splits, with each of `groups` having its first mentions in `cluster`."""
    return [
        replace(
            d,
            split="",
            topic=d.group,
            mentions=[replace(d.mentions[0], cluster=cluster), *d.mentions[1:]]
            if d.group in groups
            else d.mentions,
        )
        for d in SAMPLE
    ]


def test_no_chain_crosses_the_splits_that_are_dealt_out(caplog):
    groups = sorted({d.group for d in SAMPLE})
    for pair in combinations(groups[:6], 2):
        dealt = with_splits(renamed("shared", pair), "x")
        assert len({d.split for d in dealt if d.group in pair}) == 1
    assert not caplog.text
    one_story = [replace(d, topic="t", group="t") for d in renamed("shared", groups)]
    for documents in (renamed("shared", groups), one_story):
        dealt = with_splits(documents, "x")
        assert not crossing(dealt, "split") and "cross its splits, and are cut" in caplog.text
        assert links([d for d in dealt if d.split == "train"])[1]


def test_meantime_trains_on_links_across_documents(mirror):
    path = mirror / "meantime"
    documents = with_splits(with_groups(read_labelled(path)), path)
    assert not crossing(documents, "split")
    for split in ("train", "dev", "test"):
        own = [d for d in documents if d.split == split]
        assert len(own) == 30 and links(own)[1] > 1000 and not links(own)[2]


def test_links_are_counted_as_pairs():
    documents = renamed("shared", {d.group for d in SAMPLE})
    mentions = [(m.kind, m.cluster, d) for d in documents for m in d.mentions]
    pairs = [(a[2], b[2]) for a, b in combinations(mentions, 2) if a[:2] == b[:2]]
    scopes = [(a is not b) + (a.group != b.group) for a, b in pairs]
    assert links(documents) == tuple(map(scopes.count, range(3)))
    assert "warning" not in summary(SAMPLE)
    assert "none is learned" in summary([replace(d, group=d.id) for d in SAMPLE])


def test_split_folders_at_any_depth_and_corefud(tmp_path):
    def row(n, word, entity):
        return "\t".join([str(n), word, word, *"___", "0", *"__", f"Entity={entity}"])

    root = tmp_path / "test"  # its own name gives no split
    record = {"text": "Ann won", "mentions": [{"start": 0, "end": 3, "kind": "entity"}]}
    conllu = "".join(
        f"# newdoc id = {{0}}{n}\n{row(1, 'Ann', '(e1-person)')}\n\n" for n in range(2)
    )
    for name, text in {
        "out/val/part/a.jsonl": json.dumps(record | {"id": "a"}),
        "b.jsonl": json.dumps(record | {"id": "b"}),
        "ud/en_x-corefud-train.conllu": conllu.format("c"),
        "ud/en_x-corefud-test.conllu": conllu.format("d"),
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    read = {d.id: d for d in read_labelled(root)}
    splits = {"a": "dev", "b": "", "c0": "train", "c1": "train", "d0": "test", "d1": "test"}
    assert {id_: d.split for id_, d in read.items()} == splits
    assert sorted(map(sorted, crossing([*read.values()], "id").values())) == [
        ["c0", "c1"],
        ["d0", "d1"],
    ]
    assert read["c0"].group == read["c1"].group


def conllu(path, fields, *cells):
    """One sentence with an empty node, and the brackets of each of its six nodes."""
    nodes = ["1 Talks 3", "2 there 1", "3 failed 0", "3.1 _ _", "4 on 5", "5 pay 1"]
    lines = [f"# newdoc id = d\n# global.Entity = {fields}"]
    for (number, word, parent), cell in zip(map(str.split, nodes), cells, strict=True):
        lines.append("\t".join([number, word, word, *"___", parent, *"__", f"Entity={cell}"]))
    (path / "a.conllu").write_text("\n".join(lines))
    [d] = read_corefud(path / "a.conllu")
    return [(d.text[m.start : m.end], m.extra["lemma"], m.kind, m.cluster) for m in d.mentions]


@pytest.mark.parametrize(
    ("fields", "cells", "expected"),
    [
        ("etype-eid", "(event-e1 e1) _ _ _ _", ("Talks there", "talks", "event", "e1")),
        ("entity-GRP", "(event-1 event-1) _ _ _ _", ("Talks there", "talks", "event", "d/1")),
        ("eid-head-etype", "(e1-2-event e1) _ _ _ _", ("Talks there", "there", "event", "e1")),
        ("eid-etype-head", "_ _ _ (e1--2 _ e1)", ("on pay", "on", "entity", "e1")),
        ("eid-etype-head", "_ _ _ (e1--1 _ e1)", ("on pay", "pay", "entity", "e1")),
        ("eid-head", "(e1[1/2]-1) _ _ _ (e1[2/2]-1 e1[2/2])", ("Talks", "talks", "entity", "e1")),
        ("eid-head", "(e1[1/2]-3) _ _ _ (e1[2/2]-3 e1[2/2])", ("on pay", "pay", "entity", "e1")),
        ("eid", "_ (e1[1/2]) _ (e1[2/2]) _ _", ("there", "there", "entity", "e1")),
    ],
)
def test_corefud_by_its_declared_fields(tmp_path, caplog, fields, cells, expected):
    assert conllu(tmp_path, fields, *cells.split()) == [expected] and not caplog.text


def test_corefud_says_what_it_cannot_read(tmp_path, caplog):
    assert conllu(tmp_path, "eid-head", *"_ _ _ (e1-1) _ _".split()) == []
    assert "left out 1 zero mention" in caplog.text
    for cell, cause in (("(e1-2)", "has no word 2"), ("(e1[1/2]-1)", "never closes")):
        with pytest.raises(CrosscorefError, match=rf"a\.conllu:3: .*{cause}"):
            conllu(tmp_path, "eid-head", cell, *"_____")


@pytest.mark.parametrize("name", ["meantime", "gvc"])
def test_a_vanished_corpus_says_how_to_supply_it(server, tmp_path, monkeypatch, no_mirror, name):
    monkeypatch.setattr(corpora, "GITHUB", server.url)
    monkeypatch.setenv("CROSSCOREF_CACHE", str(tmp_path))
    advice = rf"as {name}/val/entity_mentions\.json, and set CROSSCOREF_MIRROR"
    with pytest.raises(CrosscorefError, match=advice):
        corpora.load_corpus(name, "dev")


@pytest.mark.parametrize(("texts", "inclusive"), [(True, False), (False, False), (False, True)])
def test_ucdcr_with_its_documents_or_its_contexts_alone(tmp_path, texts, inclusive):
    sentences = [["Ann", "Lee", "won", "."], ["Nobody", "came", "."], ["She", "left", "."]]
    words = [(s, n, word) for s, own in enumerate(sentences) for n, word in enumerate(own)]

    def mention(key, sentence, numbers, first, stop):
        base = sum(map(len, sentences[:sentence])) - first
        return {
            "conll_doc_key": key,
            "coref_chain": "ann",
            "sent_id": sentence,
            "tokens_number": numbers,
            "mention_context": [word for _, _, word in words[first:stop]],
            "context_start_end_global_id": [first, stop - 1],
            "mention_sentence_start_end": [base, base + len(sentences[sentence]) - inclusive],
            "tokens_number_context": [base + n for n in numbers],
        }

    keys = {"0/s/1": "train", "0/s/2": "train", "1/t/1": "val"}
    for split in set(keys.values()):
        own = [key for key in keys if keys[key] == split]
        records = [mention(k, *m) for k in own for m in ((0, [0, 1], 0, 7), (2, [0], 4, 10))]
        (tmp_path / split).mkdir()
        (tmp_path / split / "entity_mentions.json").write_text(json.dumps(records))
    if texts:
        names = "topic/subtopic_name/doc", "sent_id", "token_id", "token"
        rows = [dict(zip(names, (key, *word), strict=True)) for key in keys for word in words]
        pq.write_table(pa.Table.from_pylist(rows), tmp_path / "all_documents.parquet")
    documents = read_labelled(tmp_path)
    assert [(d.id, d.split) for d in documents] == [
        (key, split.replace("val", "dev")) for key, split in keys.items()
    ]
    for d in documents:
        assert d.text == "Ann Lee won. Nobody came. She left."
        assert [d.text[m.start : m.end] for m in d.mentions] == ["Ann Lee", "She"]
        assert [d.text[a:b] for a, b in d.annotated] == ["Ann Lee won.", "She left."]
    (tmp_path / "all_documents.parquet").write_text("version https://git-lfs")
    with pytest.raises(CrosscorefError, match="not uCDCR's documents"):
        read_labelled(tmp_path)

import csv
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosscoref.documents import rows
from crosscoref.documents.conll import read_conll
from crosscoref.documents.readers import Columns, as_documents, read_documents
from crosscoref.documents.records import MAX_CHARACTERS
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document, Mention
from crosscoref.documents.writers import write_documents
from crosscoref.errors import CrosscorefError

TEXT = "“Café” – it’s open.\r\nYes."
texts = st.lists(st.text(st.sampled_from("ab ,;\"'\t\r\n\\é😀\u2028{[")), min_size=1, max_size=4)


def read(path, *arguments):
    return list(read_documents([path], *arguments))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(TEXT.encode(encoding))
    assert read(tmp_path) == [Document("a.txt", TEXT)]


@given(texts=texts, form=st.sampled_from(["jsonl", "json", "csv", "tsv", "parquet"]))
def test_every_format_gives_the_text_back(tmp_path_factory, texts, form):
    records = [{"key": f"d{n}", "body": text, "note": "x"} for n, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / f"input.{form}"
    with path.open("w", encoding="utf-8", newline="") as file:
        if form == "jsonl":
            file.writelines(json.dumps(record, ensure_ascii=False) + "\r\n\n" for record in records)
        elif form == "json":
            json.dump(records, file, indent=2)
        elif form != "parquet":
            writer = csv.writer(file, delimiter="," if form == "csv" else "\t")
            writer.writerows([["key", "body", "note"], *(record.values() for record in records)])
    if form == "parquet":
        pd.DataFrame(records).to_parquet(path)
    found = read(path, Columns("body", "key"))
    assert [(d.id, d.text, d.extra["note"]) for d in found] == [tuple(r.values()) for r in records]


@pytest.mark.parametrize("indent", [None, 1])
def test_json_is_read_across_chunks(tmp_path, monkeypatch, indent):
    monkeypatch.setattr(rows, "_CHUNK", 7)
    records = [{"text": "x" * n, "n": [n, None, True]} for n in range(30)]
    (tmp_path / "a.json").write_text(json.dumps(records, indent=indent))
    assert [{"text": d.text, **d.extra} for d in read(tmp_path / "a.json")] == records


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Export\n\n ID ;Text;\n7;"""Hi"", she said";\n;;\n'),
        ("a.csv", 'sep=,\nid,text\n7,"""Hi"", she said"'),
        ("a.tsv", 'id\ttext\n7\t"Hi", she said\n'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read(tmp_path / name) == [Document("7", '"Hi", she said')]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt: this is a binary file"),
        ("a.txt", "é\n".encode() + "é".encode("cp1252"), "a.txt:2: mixes UTF-8"),
        ("a.txt", b"x" * (MAX_CHARACTERS + 1), "a.txt: longer than the limit"),
        ("a.csv", b"text\n" + b"x" * (MAX_CHARACTERS + 2), "a.csv:2: longer than the limit"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "a.jsonl:2: not valid JSON"),
        (
            "a.jsonl",
            b'{"id": 1, "text": ""}\n{"id": "1", "text": ""}',
            "a.jsonl:2: the id '1' is also at",
        ),
        ("a.jsonl", b'{"body": "a"}', "a.jsonl:1: no 'text' field among 'body'"),
        ("a.jsonl", b'{"text": 5}', "a.jsonl:1: 'text' must be a string"),
        ("a.jsonl", b'{"text": "a", "crosscoref_format": 2}', "a.jsonl:1: written by a newer"),
        (
            "a.jsonl",
            b'{"text": "a", "mentions": [{"start": 0, "end": 2}]}',
            "mention 1: offsets 0 to 2",
        ),
        (
            "a.jsonl",
            b'{"text": "ab", "mentions": [{"start": 0, "end": 1, "text": "b"}]}',
            "offsets give 'a'",
        ),
        (
            "a.jsonl",
            b'{"text": "a", "mentions": [{"start": 0, "end": 1}]}',
            "kind must be event or entity",
        ),
        ("a.json", b'[{"text": "a"},', "a.json:1: the array is never closed"),
        ("a.csv", b"id,text\n1,a,b\n", "a.csv:2: 3 cells under 2"),
        ("a.csv", b'id,text\n1,"a\n2,b\n', "a.csv:2: unbalanced quotes"),
        ("a.csv", b"id,body\n", "a.csv:1: no 'text' column"),
        ("a.parquet", b"text", "a.parquet: not a Parquet file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_file_place_and_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CrosscorefError, match=message):
        read(tmp_path / name)


def test_python_inputs():
    import spacy

    expected = [Document("0", "Hi  there")]
    for given_ in (
        "Hi  there",
        [spacy.blank("en")("Hi  there")],
        pd.DataFrame({"text": ["Hi  there"]}),
        expected,
    ):
        assert list(as_documents(given_)) == expected


DOCUMENT = Document(
    "=cmd()",
    "=1+1 met \ud83d\u2028Ann",
    "g",
    [
        Mention(0, 4, "entity", "e1", 0.5),
        Mention(5, 7, "event", "v1", 1.0, {"roles": {"arg0": "e1"}}),
    ],
    {"url": "u"},
)


def test_json_lines_and_the_spool_keep_everything(tmp_path):
    write_documents([DOCUMENT], tmp_path / "o.jsonl")
    assert read(tmp_path / "o.jsonl") == list(Spool([DOCUMENT])) == [DOCUMENT]


def test_tables_and_conll(tmp_path):
    for ending in ("csv", "parquet", "conll"):
        write_documents([DOCUMENT], tmp_path / f"o.{ending}")
    assert list(pd.read_csv(tmp_path / "o.csv").loc[0, ["document", "text"]]) == [
        "'=cmd()",
        "'=1+1",
    ]
    frame = pd.read_parquet(tmp_path / "o.parquet")
    assert (list(frame["text"]), frame["arg0"][1]) == (["=1+1", "me"], "e1")
    [document] = read_conll(tmp_path / "o.conll").values()
    assert document.mentions(tmp_path) == {(0, 3): "0", (4, 4): "1"}


def test_a_failed_write_keeps_the_earlier_output(tmp_path):
    def documents():
        yield DOCUMENT
        raise KeyboardInterrupt

    (tmp_path / "o.jsonl").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        write_documents(documents(), tmp_path / "o.jsonl")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]

import csv
import json
import re
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from typer.testing import CliRunner

from crosscoref.answers.writers import write_documents
from crosscoref.cli import app
from crosscoref.cli.options import Options
from crosscoref.documents import rows
from crosscoref.documents.outputs import DOCUMENTS, output_kind
from crosscoref.documents.readers import Columns, as_documents, read_documents
from crosscoref.documents.records import MAX_CHARACTERS, to_line, to_record
from crosscoref.documents.spool import Spool
from crosscoref.documents.types import Document, Mention
from crosscoref.errors import CrosscorefError
from crosscoref.research.corpora.conll import read_conll

TEXT = "“Café” – it’s open.\r\nYes."
texts = st.lists(st.text(st.sampled_from("ab ,;\"'\t\r\n\\é😀\u2028{[")), min_size=1, max_size=4)


def read(path, *arguments):
    return list(read_documents([path], *arguments))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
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
    assume(any(map(str.strip, texts)))
    found = read(path, Columns("body", "key"))
    assert [(d.id, d.text, d.extra["note"]) for d in found] == [tuple(r.values()) for r in records]


@pytest.mark.parametrize("indent", [None, 1])
def test_json_is_read_across_chunks(tmp_path, monkeypatch, indent):
    monkeypatch.setattr(rows, "_CHUNK", 7)
    records = [{"text": "x" * n + "y", "n": [n, None, True]} for n in range(30)]
    (tmp_path / "a.json").write_text(json.dumps(records, indent=indent))
    assert [{"text": d.text, **d.extra} for d in read(tmp_path / "a.json")] == records


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Export\n\n ID ;Text;\n7;"""Hi"", she said";\n;;\n'),
        ("a.csv", 'sep=,\nid,text\n7,"""Hi"", she said"'),
        ("a.csv", '"id", "text"\n"7", """Hi"", she said"\n'),
        ("a.csv", 'Exported,2024-03-14\n\nid,text\n7,"""Hi"", she said"'),
        ("a.tab", 'id\ttext\n7\t"""Hi"", she said"\n'),
        ("a.jl", '{"id": 7, "text": "\\"Hi\\", she said"}'),
        ("a.tsv", 'id\ttext\n7\t"Hi", she said\n'),
    ],
)
def test_tables_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert read(tmp_path / name) == [Document("7", '"Hi", she said')]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.txt: byte 0x89 at offset 0"),
        (
            "a.txt",
            b"PK\x03\x04\x14\0\x06\0\x08\0" + bytes(range(256)),
            "a.txt: not a readable Word file",
        ),
        ("a.csv", b'kind,story\ntext,"It won."\n', "no 'text' column among 'kind', 'story'"),
        ("a.csv", b"kind;story\nx;y\n\ntext;It won.\n", "no 'text' column among 'kind', 'story'"),
        ("a.csv", b'id,body\n1,"a\n\ntext\nb"\n', "no 'text' column among 'id', 'body'"),
        ("a.csv", b"text,body\n,a\n ,b\n", "empty in every record; other fields: 'body'"),
        ("a.jsonl", b'{"text": null, "body": "a"}', "empty in every record; other fields: 'body'"),
        ("a.jsonl", b'{"text": "a", "n": ' + b"9" * 5000 + b"}", "a.jsonl:1: a number is too long"),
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


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.tsv",
            'id\ttext\n1\t"Go now\n2\tNo\n3\tHe is 6 ft 2"\n',
            ['"Go now', "No", 'He is 6 ft 2"'],
        ),
        ("a.tsv", 'text\tid\n"Go\t1\nnow"\t2\n', ['"Go', 'now"']),
        ("a.tsv", 'id\ttext\n1\t"Go\nnow"\n', ["Go\nnow"]),
        ("a.csv", 'text\nYes, no; maybe\n"A, b"\n', ["Yes, no; maybe", "A, b"]),
        ("a.csv", 'text\n"Go", he said\nNo\n', ['"Go", he said', "No"]),
    ],
)
def test_quotes_and_commas_in_texts_keep_the_rows(tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    assert [document.text for document in read(tmp_path / name)] == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", 'text\n"Go\nnow"\n', "a.tsv:2: the lines from this quote"),
        ("a.csv", "id,text\n1,a\n2,\n3,\n", "2 of 3 documents have no text"),
    ],
)
def test_doubtful_input_warns(tmp_path, caplog, name, content, message):
    (tmp_path / name).write_text(content)
    read(tmp_path / name)
    assert message in caplog.text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Lech Wałęsa spoke in Łódź on Monday."),
        ("mac-roman", "Señor Muñoz met François at the café."),
        ("cp932", "警察は月曜日に男を逮捕した。"),
        ("cp1252", "BMW’s chief spoke. " + "It was late. " * 30_000 + "He left the café."),
    ],
    ids=lambda value: value[:9],
)
def test_other_encodings_are_given_and_never_guessed(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    (tmp_path / "b.txt").write_bytes(TEXT.encode())
    with pytest.raises(CrosscorefError, match=r"a\.txt: byte 0x.*--encoding"):
        read(tmp_path)
    assert [d.text for d in read_documents([tmp_path], encoding=encoding)] == [text, TEXT]
    with pytest.raises(CrosscorefError, match="unknown encoding"):
        next(read_documents([tmp_path], encoding="base64"))


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("repeats", [1, 5000])
def test_a_stray_byte_is_named(tmp_path, mark, repeats):
    before = mark + "Zoë Müller won. ".encode() * repeats + b"It"
    (tmp_path / "a.txt").write_bytes(before + b"\x92s over.")
    message = rf"a\.txt: byte 0x92 at offset {len(before)}, after '.*Müller won. It', is not valid"
    with pytest.raises(CrosscorefError, match=message):
        read(tmp_path)


@pytest.mark.parametrize(
    "text",
    ["BMW bought Müller.", "OTTO sold it.", "Ann\x01 won.\x1a", "Ann won\0 on Monday.", "~{ab~}"],
)
def test_text_that_looks_like_a_binary_file_is_text(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert read(tmp_path)[0].text == text


@pytest.mark.parametrize("form", ["csv", "parquet", "frame"])
def test_titles_and_dates_in_any_case(tmp_path, form):
    frame = pd.DataFrame({"TITLE": ["Sold", ""], "Text": ["It went.", "No."], "Date": ["x", "y"]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    source = frame if form == "frame" else tmp_path / f"a.{form}"
    found = [(d.text, d.extra["Date"]) for d in as_documents(source, Columns(title="title"))]
    assert found == [("Sold\n\nIt went.", "x"), ("No.", "y")]


def test_the_command_passes_on_its_input_options(tmp_path, monkeypatch, fast):
    monkeypatch.setattr("crosscoref.Resolver.load", lambda model: fast)
    table = "HEAD,Body,Filed\nКафе sold,Acme bought Bolt.,2024-03-14\n"
    (tmp_path / "a.csv").write_bytes(table.encode("koi8-r"))
    flags = "--title-column head --text-column body --date-column filed --encoding koi8-r"
    done = CliRunner().invoke(app, ["resolve", str(tmp_path), *flags.split(), "-o", "-"])
    record = json.loads(done.stdout)
    assert record["text"] == "Кафе sold\n\nAcme bought Bolt."
    assert record["Filed"] == record["document_date"] == "2024-03-14"


def test_reading_shows_progress(tmp_path, monkeypatch, capsys):
    clock = count()
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))  # each look takes a second
    (tmp_path / "a.jsonl").write_text('"Hi"\n' * 20)
    assert len(Options().read([tmp_path / "a.jsonl"])) == 20
    assert re.search(r"Reading: 1\d documents", capsys.readouterr().err)


def test_given_mentions_move_with_the_title_but_only_once():
    record = {
        "title": "T",
        "text": "Ann won.",
        "mentions": [{"start": 4, "end": 7, "kind": "event"}],
    }
    [document] = as_documents(record, Columns(title="title"))
    assert to_record(document)["mentions"][0]["text"] == "won"
    assert list(as_documents(to_record(document), Columns(title="title"))) == [document]


def test_a_web_page_gives_its_article_title_and_date(tmp_path):
    paragraphs = [
        "Zoë Müller bought Café Noir on Monday, which ends a long dispute between two families.",
        "The staff will keep their jobs, and the menu will stay as it is, said the new owner.",
    ]
    (tmp_path / "a.HTM").write_text(
        '<html><head><meta property="article:published_time" content="2024-03-14T08:00:00Z">'
        '<title>Café sold | Post</title></head><body><nav><a href="/">Home</a></nav><article>'
        f"<h1>Café sold</h1><p>{'</p><p>'.join(paragraphs)}</p></article>"
        "<footer>Copyright 2019</footer></body></html>",
        encoding="utf-8",
    )
    extra = {"title": "Café sold", "date": "2024-03-14"}
    assert read(tmp_path) == [
        Document("a.HTM", "\n\n".join(["Café sold", *paragraphs]), extra=extra)
    ]


@pytest.mark.parametrize("index", [pd.Index([7, 30]), pd.RangeIndex(7, 31, 23)])
def test_frames_and_parquet_come_through_as_plain_values(tmp_path, index):
    mention = {"start": np.int64(0), "end": np.int64(3), "kind": "entity", "score": np.nan}
    frame = pd.DataFrame(
        {
            "text": ["Ann won.", "Hi."],
            "vector": [np.array([1.5, np.nan]), None],
            "when": pd.to_datetime(["2024-03-14", None]),
            "count": pd.array([3, None], "Int64"),
            "mentions": [np.array([mention]), None],
        },
        index.rename("id"),
    )
    frame.to_parquet(tmp_path / "a.parquet")
    extra = {"vector": [1.5, None], "when": "2024-03-14 00:00:00", "count": 3}
    expected = [
        Document("7", "Ann won.", None, [Mention(0, 3, "entity")], extra),
        Document("30", "Hi.", None, None, dict.fromkeys(extra)),
    ]
    for source in (frame, tmp_path / "a.parquet"):
        assert list(map(to_line, as_documents(source))) == list(map(to_line, expected))


def test_odd_values_pass_through_or_are_refused(tmp_path):
    mention = {"start": 0, "end": 1, "kind": "entity", "roles": ["x"]}
    odd = {Path("k"): Path("v"), "big": 10**30, "day": np.datetime64("2024-03-14"), "i": np.inf}
    [document] = as_documents({"text": "a", "mentions": [mention], **odd})
    assert document.extra == {"k": "v", "big": 10**30, "day": "2024-03-14", "i": None}
    assert document.mentions[0].extra == {"input_roles": ["x"]}
    with pytest.raises(CrosscorefError, match="document 0: a number is too long"):
        list(as_documents({"text": "a", "n": 10**5000}))


def test_paths_are_read_and_strings_never_are(tmp_path, caplog):
    (tmp_path / "a.txt").write_text("Hi")
    assert list(as_documents(tmp_path)) == [Document("a.txt", "Hi")]
    assert [d.text for d in as_documents(tmp_path.glob("*.txt"))] == ["Hi"]
    assert "WARNING" not in caplog.text
    assert [d.text for d in as_documents("articles/")] == ["articles/"]
    assert "pass a pathlib.Path" in caplog.text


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

    (tmp_path / "o.jsonl").write_text(earlier := to_line(Document("a", "earlier")))
    with pytest.raises(KeyboardInterrupt):
        write_documents(documents(), tmp_path / "o.jsonl")
    assert [path.read_text() for path in tmp_path.iterdir()] == [earlier]


def test_an_output_is_known_after_jq_has_rewritten_it(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"id":"a","text":"Hi","crosscoref_format":1}\n')
    assert output_kind(path) == DOCUMENTS

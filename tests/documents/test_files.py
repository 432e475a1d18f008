"""Nothing that a user has is lost: folders, outputs, and the documents that wait on disk."""

import json
import logging
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crosscoref import CrosscorefError, Document, Mention, Result
from crosscoref.documents.outputs import check_targets
from crosscoref.documents.readers import read_documents
from crosscoref.documents.spool import Spool
from crosscoref.documents.tabulate import TABLES
from crosscoref.files import write_text

from helpers import crosscoref, error_line

MENTIONS = [
    Mention(0, 3, "entity", "e1"),
    Mention(4, 7, "event", "v1", 1, {"roles": {"arg0": "e1"}}),
]
RESULT = Result([Document("a", "Ann won.", "g", MENTIONS)])
OUTPUTS = ("out.jsonl", "out.csv", "out.tsv", "out.parquet", "out.html")


@pytest.fixture
def pile(tmp_path):
    pile = tmp_path / "pile"
    write_text(pile / "a.txt", "Ann won.")
    write_text(pile / "deep/wire.jsonl", '{"id": "w", "text": "Bob lost."}\n')
    for name in OUTPUTS:
        (RESULT.save_html if name == "out.html" else RESULT.save)(pile / name)
    return pile


def test_a_folder_says_what_was_read_and_what_was_not(pile, caplog):
    caplog.set_level(logging.INFO)
    for name in ("README.md", "photo.jpg", ".notes.txt", "out_files/ad.txt", "../other/b.txt"):
        write_text(pile / name, "x")
    (pile / "link").symlink_to(pile.parent / "other")
    assert [document.id for document in read_documents([pile])] == ["a.txt", "w"]
    assert sorted(message.removeprefix(f"{pile}: ") for message in caplog.messages) == [
        "read 2 files (.jsonl, .txt)",
        "skipped READMEs and licences: README.md",
        "skipped earlier outputs: out.csv and 4 more",
        "skipped files of other types: photo.jpg",
        "skipped hidden files: .notes.txt",
        "skipped links to folders (name them to read them): link",
        "skipped parts of saved pages: out_files",
    ]


def test_a_folder_of_outputs_alone_is_read(tmp_path):
    RESULT.save(tmp_path / "out.jsonl")
    RESULT.save_html(tmp_path / "out.html")
    assert list(read_documents([tmp_path])) == RESULT.documents


@pytest.mark.parametrize("table", TABLES)
def test_our_tables_are_no_documents_in_json_lines_either(tmp_path, table):
    columns = TABLES[table]
    row = {name: 'a, "b": ' if kind is str else None for name, kind in columns.items()}
    write_text(tmp_path / "table.jsonl", json.dumps(row) + "\n")
    with pytest.raises(CrosscorefError, match=r"skipped earlier outputs: table\.jsonl"):
        list(read_documents([tmp_path]))
    RESULT.save(tmp_path / "written.jsonl", table)
    write_text(tmp_path / "mine.jsonl", '{"id": "w", "kind": "wire", "text": "Bob lost."}\n')
    assert [document.id for document in read_documents([tmp_path])] == ["w"]


def test_only_our_own_output_may_be_replaced_in_an_input_folder(pile):
    RESULT.save(pile / "edges.csv", "edges")
    check_targets([pile / name for name in (*OUTPUTS, "edges.csv", "new.jsonl")], [pile])
    write_text(pile.parent / "linked.csv", "text\nHi\n")
    (pile / "link.csv").symlink_to(pile.parent / "linked.csv")
    for name in ("a.txt", "deep/wire.jsonl", "../linked.csv"):
        with pytest.raises(CrosscorefError, match="not an output of crosscoref"):
            check_targets([pile / name], [pile])
    wire = pile / "deep/wire.jsonl"
    assert "not an output" in error_line(crosscoref("resolve", pile, "-o", wire))
    with wire.open() as source:
        assert "also an input" in error_line(crosscoref("resolve", "-", "-o", wire, stdin=source))


SAVES = {
    "out.jsonl": RESULT.save,
    "edges.jsonl": lambda path: RESULT.save(path, "edges"),
    **dict.fromkeys(["out.csv", "out.tsv", "out.parquet", "out.conll", "out.graphml"], RESULT.save),
    "out.html": RESULT.save_html,
    "page": RESULT.save_html,
}
THEIRS = [
    b"Ann won.",
    b'{"id": "w", "text": "Bob lost."}\n',
    b"id,text\n1,Hi\n",
    b"<!doctype html>\n<p>Hi</p>",
    b"SQLite format 3\0",
    b"PAR1 of another program PAR1",
    b"PK\x03\x04 cut short",
    b"#begin document (key); part 000\n",
]


@pytest.mark.parametrize("name", SAVES)
def test_an_output_replaces_only_its_own_kind(tmp_path, name):
    path = tmp_path / name
    other = Path(__file__).parents[1] / "fixtures" / "output-1.jsonl"
    for content in THEIRS + [other.read_bytes()] * (name != "out.jsonl"):
        path.write_bytes(content)
        with pytest.raises(CrosscorefError, match=f"{name}: it exists and is"):
            SAVES[name](path)
        assert path.read_bytes() == content
    path.write_bytes(b"")  # as `mktemp` leaves it
    SAVES[name](path)
    SAVES[name](path)
    assert path.stat().st_size


@pytest.mark.parametrize("release", [1, 2, 3])
def test_an_earlier_release_s_output_is_replaced(tmp_path, release):
    earlier = Path(__file__).parents[1] / "fixtures" / f"output-{release}.jsonl"
    (path := tmp_path / "out.jsonl").write_bytes(earlier.read_bytes())
    RESULT.save(path)
    assert list(read_documents([path])) == RESULT.documents


def test_a_glob_after_html_loses_no_article(tmp_path):
    articles = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path in articles:
        path.write_text("Ann won.")
    assert "a.txt: it exists" in error_line(crosscoref("resolve", "--html", *articles))
    assert articles[0].read_text() == "Ann won."


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_output_keeps_its_mode(pile, mode):
    for name in OUTPUTS[:4]:
        (pile / name).chmod(mode)
        RESULT.save(pile / name)
        assert (pile / name).stat().st_mode & 0o777 == mode


def test_what_a_killed_writer_left_is_removed(tmp_path):
    code = (
        "import os, pathlib; from crosscoref.files import atomic\n"
        f"with atomic(pathlib.Path({str(tmp_path / 'out')!r})) as p: p.mkdir(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    assert len(list(tmp_path.iterdir())) == 1
    write_text(tmp_path / "out", "x")
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_full_disk_gets_one_line(tmp_path):
    resource = pytest.importorskip("resource")
    write_text(tmp_path / "a.txt", "word " * 1000)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    done = crosscoref("resolve", tmp_path / "a.txt", "--model", "fast", preexec_fn=limit)
    assert error_line(done).endswith(": File too large\n")


def test_a_full_disk_keeps_the_earlier_weights_and_checkpoint(tmp_path):
    resource = pytest.importorskip("resource")
    import torch

    from crosscoref.research.training.epochs import Run, adam, fit
    from crosscoref.weights import save_weights

    parts = torch.nn.ModuleDict({"a": torch.nn.Linear(100, 100)})
    arguments = parts, adam(parts.parameters(), 0.1), lambda _: {"a": {}}, Run(0, tmp_path)
    saves = (
        lambda _: save_weights(tmp_path / "weights", {}, parts.state_dict()),
        lambda epochs: fit(*arguments, name="run", epochs=epochs, patience=9),
    )
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    for save in saves:
        save(1)
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(CrosscorefError, match=r"safetensors: could not be .*too large"):
            resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, limits[1]))
            try:
                save(2)
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_result_can_be_pickled_and_read_from_threads():
    documents = [Document(str(n), "Ann won." * (n + 1), "g", MENTIONS) for n in range(200)]
    result = Result(Spool(documents))
    assert result.events[0].participants
    copy = pickle.loads(pickle.dumps(result))
    assert list(copy.documents) == documents and len(copy.events[0]) == 200
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: list(result.documents) == documents, range(16)))

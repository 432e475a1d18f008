import json
import re
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosscoref import CrosscorefError, Resolver, Result
from crosscoref.linking import link
from crosscoref.reading import passages
from crosscoref.resolve import executors, grouping, journal, progress, reading, workers
from crosscoref.resolve.model import SHIPPED

from helpers import NEWS, ROOT, crosscoref, error_line, partition

RECORDS = [{"id": name, "text": text} for name, text in NEWS.items()]


def cluster_of(clusters, text):
    return next(cluster for cluster in clusters if text in {m.text for m in cluster.mentions})


def wordings(cluster):
    return {mention.text for mention in cluster.mentions}


@pytest.fixture
def small_blocks(monkeypatch):
    """Workers cut no blocks, so they need not see this."""
    monkeypatch.setattr(link, "BLOCK_CHAINS", 20)


def test_stories_events_and_roles(news):
    assert (
        len({(d.id.split("-")[0], d.group) for d in news.documents})
        == len({d.group for d in news.documents})
        == 2
    )
    purchase = cluster_of(news.events, "bought")
    assert {"acquired", "purchase"} <= wordings(purchase)
    assert {"Northwind Robotics", "Calder Labs"} <= {
        entity.label for entity in purchase.participants
    }
    assert "Tuesday" in purchase.time.label
    frame = news.to_frame()
    assert (
        frame["score"].between(0, 1).all() and frame.groupby("cluster")["kind"].nunique().max() == 1
    )
    assert frame[frame["kind"] == "event"].groupby("cluster")["group"].nunique().max() == 1


def test_names_join_across_stories_unless_switched_off(fast, news):
    def stories(result):
        return {
            name.split("-")[0]
            for name in cluster_of(result.entities, "Northwind Robotics").documents
        }

    assert stories(news) == {"merger", "flood"}
    assert stories(fast.resolve(RECORDS, link_names=False)) == {"merger"}


def test_the_order_of_the_input_changes_nothing(fast, news):
    assert list(fast.resolve(RECORDS[::-1]).documents)[::-1] == list(news.documents)


def test_a_higher_threshold_is_stricter(fast, news):
    strict = fast.resolve(RECORDS, threshold=1, link_names=False)
    assert max(map(len, strict.events + strict.entities)) == 1
    assert len(fast.resolve(RECORDS, threshold=0.05).events) < len(news.events) < len(strict.events)


def test_groups(fast):
    records = [record | {"group": "story-1"} for record in RECORDS[2:4]] + RECORDS[4:]
    assert [d.group for d in fast.resolve(records).documents] == ["story-1"] * 2 + ["story-2"] * 2
    assert {d.group for d in fast.resolve(RECORDS, groups="one").documents} == {"story-1"}


def test_given_mentions_come_back_as_they_are(shipped):
    spans = [
        (4, 9, "entity"),
        (0, 9, "entity"),
        (0, 9, "entity"),
        (1, 13, "event"),
        (10, 16, "event"),
    ]
    mentions = [{"start": a, "end": b, "kind": kind, "note": a} for a, b, kind in spans]
    blank = {"text": "\u200b", "mentions": [{"start": 0, "end": 1, "kind": "event"}]}
    records = [
        {"text": "Acme Corp bought Bolt.", "mentions": mentions, "url": "u"},
        {"text": "Hi.", "mentions": []},
        blank,
    ]
    first, second, third = shipped.resolve(records, groups="one").documents
    assert [(m.start, m.end, m.kind, m.extra["note"]) for m in first.mentions] == [
        (*s, s[0]) for s in spans
    ]
    assert first.mentions[1].cluster == first.mentions[2].cluster
    assert (first.extra["url"], second.mentions, len(third.mentions)) == ("u", [], 1)


@pytest.mark.parametrize(
    "texts", [[], [""], [" \n"], ["Hi"], ["😀" * 300, "x" * 5000], ["police arrested a man " * 200]]
)
def test_odd_input_resolves(shipped, texts):
    assert [document.text for document in shipped.resolve(texts).documents] == texts


def test_other_languages_warn(fast, caplog):
    fast.resolve(
        ["Die Polizei hat am Montag einen Mann festgenommen. " * 6, "警方周一逮捕了一名男子。" * 30]
    )
    assert "2 documents, such as 0, may not be English" in caplog.text


@settings(max_examples=12)
@given(
    st.lists(
        st.sampled_from([" ", "   ", "\xa0", " \t", "\u2009", " \u200b"]), min_size=7, max_size=7
    ),
    st.text("😀𝔘é", max_size=4),
)
def test_offsets_hold_whatever_surrounds_the_words(fast, gaps, prefix):
    words = ["Zoë", "Müller", "bought", "“Café", "Noir”", "on", "Monday."]
    text = f"{prefix}\r\n\r\n" + "".join(gap + word for gap, word in zip(gaps, words, strict=True))
    [document] = fast.resolve([text]).documents
    found = {
        " ".join(text[m.start : m.end].replace("\u200b", "").split()) for m in document.mentions
    }
    assert document.text == text and {"Zoë Müller", "bought"} <= found


def test_clusters_cross_the_blocks_of_a_story_and_of_a_document(shipped, small_blocks, monkeypatch):
    monkeypatch.setattr(passages, "PASSAGE_CHARACTERS", 250)
    text = "\n\n".join(NEWS[f"merger-{n}.txt"] for n in (1, 2, 3))
    result = shipped.resolve([text])
    firm = cluster_of(result.entities, "Calder Labs")
    assert {m.start for m in firm.mentions} >= {
        found.start() for found in re.finditer(r"(?<=\n)Calder Labs", text)
    }
    assert firm.mentions[0].start < 250 < 500 < firm.mentions[-1].start


def test_a_pool_is_the_default_for_enough_text_and_changes_nothing(fast, small_blocks, monkeypatch):
    records = [*RECORDS, {"id": "short", "text": "Acme bought Bolt.", "group": "one block"}]
    expected, sizes, pool = list(fast.resolve(records).documents), [], executors.process_pool
    monkeypatch.setattr(executors, "process_pool", lambda size: sizes.append(size) or pool(size))
    monkeypatch.setattr(executors, "usable_cores", lambda: 2)
    monkeypatch.setattr(executors, "WORKER_CHARACTERS", 100)
    monkeypatch.setattr(executors, "WORKER_MEMORY", 1)
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    monkeypatch.setattr(grouping, "FEW_DOCUMENTS", 0)
    monkeypatch.setenv("CROSSCOREF_DEVICE", "cpu")
    assert list(fast.resolve(records).documents) == expected
    assert sizes == [2]


def test_every_step_shows_progress_unless_switched_off(fast, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    fast.resolve(RECORDS[:2], progress=False)
    assert capsys.readouterr().err == ""
    fast.resolve(RECORDS[:2], progress=True)
    assert [*dict.fromkeys(re.findall(r"\r([A-Z][^:]*):", capsys.readouterr().err))] == [
        "Checking",
        "Checking languages",
        "Reading dates",
        "Finding furniture",
        "Finding copies and stories",
        "Resolving 2 documents in 1 story",
        "Linking names",
        "Finding developments",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": "0.5"}, "threshold must be from 0 to 1, not '0.5'"),
        ({"workers": "2"}, "workers must be a whole number, at least 1, not '2'"),
        ({"workers": 0}, "at least 1, not 0"),
        ({"workers": 2, "scheduler": "unused"}, "not both"),
    ],
)
def test_bad_options_are_named(fast, options, message):
    with pytest.raises(CrosscorefError, match=message):
        fast.resolve(RECORDS, **options)


def test_a_killed_run_goes_on_from_its_finished_work(fast, small_blocks, tmp_path, monkeypatch):
    calls, read, limit = [], reading.read, None

    def counted(*arguments, **options):
        if len(calls) == limit:
            raise KeyboardInterrupt
        calls.append(1)
        return read(*arguments, **options)

    monkeypatch.setattr(reading, "read", counted)
    expected, total = list(fast.resolve(RECORDS).documents), len(calls)
    limit = 2 * total - 1
    with pytest.raises(KeyboardInterrupt):
        fast.resolve(RECORDS, work_dir=tmp_path)
    limit = None
    assert list(fast.resolve(RECORDS, work_dir=tmp_path).documents) == expected
    assert len(calls) == 2 * total
    assert partition(fast.resolve(RECORDS, work_dir=tmp_path, threshold=1).documents) != partition(
        expected
    )


def test_damaged_work_is_done_again(fast, news, tmp_path):
    fast.resolve(RECORDS, work_dir=tmp_path)
    first, second = tmp_path.iterdir()
    first.write_bytes(b"")
    second.write_bytes(second.read_bytes().replace(b"entity", b"entitz"))
    assert list(fast.resolve(RECORDS, work_dir=tmp_path).documents) == list(news.documents)


def test_crowded_text_is_compared_in_bounded_parts(fast, monkeypatch):
    sizes, link_block = [], link._link_block

    def measured(model, block, thresholds):
        sizes.append(sum(len(table["cluster"]) for table in block.values()))
        return link_block(model, block, thresholds)

    monkeypatch.setattr(passages, "PASSAGE_CHARACTERS", 80)
    monkeypatch.setattr(link, "BLOCK_CHAINS", 25)
    monkeypatch.setattr(link, "_link_block", measured)
    result = fast.resolve(["Calder Labs sued Northwind Robotics. " * 40])
    assert len(sizes) > 2 and max(sizes) < 32 and sorted(map(len, result.entities)) == [40, 40]


def test_dask_gives_the_same_clusters_though_a_worker_is_killed(fast, small_blocks, monkeypatch):
    import psutil
    from distributed import LocalCluster

    records = [
        r | {"id": f"{r['id']}{n}", "group": f"{r['id'][0]}{n}"} for n in range(3) for r in RECORDS
    ]
    records += RECORDS  # to be grouped
    monkeypatch.setattr(grouping, "FEW_DOCUMENTS", 0)
    expected, put, killed = list(fast.resolve(records).documents), journal.Journal.put, []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:

        def kill_one_at_first_result(*arguments):
            if not killed:
                killed.append(psutil.Process(cluster.workers[0].pid).kill())
            put(*arguments)

        monkeypatch.setattr(journal.Journal, "put", kill_one_at_first_result)
        found = fast.resolve(records, scheduler=cluster.scheduler_address)
    assert killed and list(found.documents) == expected


def test_the_command_with_one_process(news, tmp_path):
    output, page = tmp_path / "out.jsonl", tmp_path / "out.html"
    done = crosscoref(
        "resolve",
        ROOT / "examples/news",
        "-o",
        output,
        "--html",
        page,
        "--model",
        "fast",
        "--workers",
        1,
    )
    assert done.returncode == 0 and "Northwind Robotics" in done.stdout, done.stderr
    assert Result.load(output).documents == list(news.documents)
    assert sorted(tmp_path.iterdir()) == [page, output]


def test_standard_streams_need_no_network_nor_the_slowest_imports(news):
    code = (
        "import socket, os, sys;"
        "sys.modules['transformers'] = sys.modules['sklearn'] = None;"
        "socket.socket.connect = socket.getaddrinfo = lambda *a, **k: os._exit(9);"
        "from crosscoref.cli import main; main()"
    )
    command = [sys.executable, "-c", code, *["resolve", "-", "-o", "-", "--model", "fast"]]
    lines = subprocess.check_output(
        command, input="\n".join(map(json.dumps, RECORDS)).encode()
    ).splitlines()
    for record in map(json.loads, lines):
        assert all(record["text"][m["start"] : m["end"]] == m["text"] for m in record["mentions"])
    assert sum(len(json.loads(line)["mentions"]) for line in lines) == len(news.to_frame())


def test_bad_input_leaves_an_earlier_output_intact(tmp_path):
    bad, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    bad.write_text('{"text": "a"}\n{"text": ')
    shutil.copy(earlier := ROOT / "tests/fixtures/output-3.jsonl", output)
    assert f"{bad}:2: not valid JSON" in error_line(crosscoref("resolve", bad, "-o", output))
    assert "also an input" in error_line(crosscoref("resolve", output, "-o", output))
    assert "must end in" in error_line(crosscoref("resolve", bad, "-o", tmp_path / "out.xlsx"))
    assert output.read_bytes() == earlier.read_bytes()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.json", '{"format": 99}', "needs a newer crosscoref"),
        ("model.json", '{"format": 1}', "damaged: threshold"),
        ("model.json", "{", "not valid JSON"),
        ("tagger.safetensors", "cut", "tagger.safetensors: missing or damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(tmp_path, file, content, message):
    shutil.copytree(SHIPPED["fast"], tmp_path / "model")
    (tmp_path / "model" / file).write_text(content)
    with pytest.raises(CrosscorefError, match=message):
        Resolver.load(tmp_path / "model")


def test_the_shipped_models_are_small():
    assert (
        sum(path.stat().st_size for folder in SHIPPED.values() for path in folder.iterdir()) < 20e6
    )


def test_the_headings_of_tables_join_no_stories(fast):
    table = "Shr {0} cts vs 9 cts\n\nRevs {0}.4 mln vs 8.1 mln\n\nAvg shrs {0},400 vs 9,100"
    texts = {"Acme Corp": 12, "Bolt Industries": 31, "Calder Labs": 57}
    result = fast.resolve(
        {"text": f"{name} is based in Japan.\n\n{table.format(n)}", "group": name}
        for name, n in texts.items()
    )
    assert [entity.label for entity in result.entities if len(entity.documents) > 1] == ["Japan"]
    texts = ["We sold 300 phones to Vantor in 2 days!", "300 phones sold to Nokia in 2 days"]
    names = [name for entity in fast.resolve(texts).entities for name in entity.names]
    assert sorted(names) == ["Nokia", "Vantor"]

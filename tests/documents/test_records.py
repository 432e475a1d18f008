"""What becomes of a record: its markup, its source, and our own results in it."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from crosscoref import CrosscorefError, Document, Mention, Result
from crosscoref.documents.columns import Columns
from crosscoref.documents.dates import date_orders, document_dates
from crosscoref.documents.readers import as_documents
from crosscoref.documents.records import to_line, to_record
from crosscoref.documents.sources import Source, count_sources, source_of


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ('<p>Acme &amp; Co. <a href="https://a.example">closed</a>', "Acme & Co. closed"),
        ("<P>One.</P><P>Two<br/>three</P><script>x()</script>", "One.\n\nTwo\nthree"),
        ("<P>One.<P>Two.<BR>Three", "One.\n\nTwo.\nThree"),
        ("Acme <a href=https://a.example>closed", "Acme closed"),
        ("Acme <!-- slot 1 -->closed", "Acme closed"),
        ("<p><![CDATA[Acme closed]]></p>", "Acme closed"),
        ("&lt;p&gt;AT&amp;amp;T&lt;/p&gt;", "AT&T"),
        ("It&#8217;s  a caf&eacute;.", "It’s  a café."),
        ("It closed on Frid… [+4109 chars]", "It closed on …"),
    ],
)
def test_markup_becomes_text_and_the_original_is_kept(given, expected):
    for item in (given, {"text": given}):
        [document] = as_documents(item)
        assert (document.text, document.extra) == (expected, {"input_text": given})
        assert list(as_documents([document])) == list(as_documents(to_record(document)))


@pytest.mark.parametrize(
    "text", ["BOLT <BR> AND ACME <A> ROSE", "If a < b and b > c", "R&D; AT&T; ?a=1&copy=2 &notes;"]
)
def test_what_only_looks_like_markup_stays(text):
    assert list(as_documents(text)) == [Document("0", text)]


def test_given_mentions_keep_the_markup_that_their_offsets_count():
    record = {"text": "<b>Ann</b> won.", "mentions": [{"start": 3, "end": 6, "kind": "entity"}]}
    assert next(as_documents(record)).text == record["text"]


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Mill burns", "outlet": "Post", "url": "https://a.example/1"},
        {"HEADLINE": "Mill\nburns", "Source Name": "Post", "Link": "https://a.example/1"},
        {"headline": {"main": "Mill burns"}, "source": {"id": 7, "name": "Post"}}
        | {"web_url": "https://a.example/1"},
        {"Title": "Mill burns", "source.name": "Post", "URL": "https://a.example/1", "link": ""},
    ],
)
def test_a_source_is_found_under_its_usual_names_and_no_field_is_lost(fields):
    [document] = as_documents({"text": "It fell.", "document_date": "2024-03-05", **fields})
    assert document.text == "It fell." and document.extra.items() >= fields.items()
    found = [document.extra[name] for name in ("outlet", "title", "url")]
    assert found == ["Post", "Mill burns", "https://a.example/1"]
    assert source_of(document).label == "Post, “Mill burns”, 2024-03-05"


def test_sources_without_an_outlet_or_a_safe_link():
    assert source_of(Document("a", "", extra={"source": "https://a.example/1"})) == Source("a")
    assert Source("a.txt", date="2024-03-05").label == "a.txt"
    assert Source("a", url="javascript:alert(1)").link is None
    assert count_sources([Source("a", "Post"), Source("b", "POST"), Source("c"), Source("d")]) == 3


def dated(*values, name="date"):
    return [Document(str(n), "", extra={name: value}) for n, value in enumerate(values)]


def test_an_earlier_order_of_dates_holds_unless_contradicted():
    usual = date_orders(dated("24/03/2021"))
    assert str(*document_dates(dated("03/04/2021"), usual=usual)) == "2021-04-03"
    assert str(document_dates(dated("03/04/2021", "03/24/2021"), usual=usual)[0]) == "2021-03-04"


def test_a_date_has_usual_names_and_no_year_past_9999(tmp_path):
    values = dated("2024-03-05", "10000-01-01", "5 March 99999999999", name="Published_At")
    assert list(map(str, document_dates(values))) == ["2024-03-05", "None", "None"]
    table = pa.table({"text": ["Hi"], "date": pa.array([3_000_000], pa.date32())})
    pq.write_table(table, tmp_path / "a.parquet")
    with pytest.raises(CrosscorefError, match=r"a\.parquet: a date is outside the years 1 to 9999"):
        list(as_documents(tmp_path))


def test_partitioned_parquet_keeps_its_partition_columns(tmp_path):
    columns = {"date": ["2024-03-05", None], "outlet": ["Post/Echo", "Wire"], "text": ["a", "b"]}
    pd.DataFrame(columns).to_parquet(tmp_path / "news.parquet", partition_cols=["date", "outlet"])
    for source in (tmp_path / "news.parquet", sorted(tmp_path.rglob("*-0.parquet"))):
        found = [(d.extra["date"], d.extra["outlet"], d.text) for d in as_documents(source)]
        assert found == list(zip(*columns.values(), strict=True))


THEIRS = {"date": "2024-03-05", "opinion": "mixed", "note": 1}
OURS = {
    "story_title": "Ann won",
    "duplicate_of": "b",
    "document_date": "2019-01-02",
    "furniture": [[0, 3]],
    "crosscoref_opinion": True,
    "developments": [{"id": "d1", "start": 0, "end": 8, "score": 1.0}],
}
EVENT = {"cluster_label": "won", "roles": {}, "more_roles": {"arg0": ["e7"]}, "status": "negated"}
ENTITY = {"cluster_label": "Ann", "name": "Ann", "known_id": "Q1", "link_score": 0.7}
MENTIONS = [Mention(0, 3, "entity", "e1", 1, {"type": "PER"}), Mention(4, 7, "event", "v1", 1)]
OUTPUT = Document(
    "a",
    "Ann won.",
    "story-1",
    [replace(m, extra=m.extra | ours) for m, ours in zip(MENTIONS, (ENTITY, EVENT), strict=True)],
    THEIRS | OURS,
)


@pytest.mark.parametrize("item", [OUTPUT, to_record(OUTPUT)])
def test_an_output_is_resolved_again_without_our_fields(item):
    assert list(as_documents(item, Columns())) == [
        Document("a", "Ann won.", None, MENTIONS, THEIRS)
    ]
    assert next(as_documents(item, Columns(group="group"))).group == "story-1"
    assert list(as_documents(item)) == [OUTPUT]


def test_the_same_fields_in_a_user_s_record_are_the_user_s():
    assert next(as_documents({"text": "Ann won.", **OURS}, Columns())).extra == OURS


@pytest.mark.parametrize("clash", ["e1", "d1"])
def test_joined_outputs_are_refused_for_questions_but_can_be_resolved(tmp_path, clash):
    mentions = [Mention(0, 3, "entity", "e1", 1, {"cluster_label": "Bob"})] * (clash == "e1")
    other = replace(OUTPUT, id="b", text="Bob won.", mentions=mentions)
    (path := tmp_path / "both.jsonl").write_text(to_line(OUTPUT) + to_line(other))
    with pytest.raises(CrosscorefError, match=rf"jsonl:2: {clash} is .*two outputs were joined"):
        Result.load(path)
    assert [document.group for document in as_documents(path, Columns())] == [None, None]


def test_resolving_an_output_again_gives_what_its_bare_mentions_give(fast, tmp_path):
    fast.resolve(Path(__file__).parents[2] / "examples/news").save(path := tmp_path / "a.jsonl")
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    bare = [
        {name: record[name] for name in ("id", "text")}
        | {
            "mentions": [
                {k: m[k] for k in ("start", "end", "kind", "score")} for m in record["mentions"]
            ]
        }
        for record in records
    ]
    assert list(fast.resolve(path).documents) == list(fast.resolve(bare).documents)


def test_what_holds_no_documents_is_refused():
    with pytest.raises(CrosscorefError, match="not None"):
        as_documents(None)

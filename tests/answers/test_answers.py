"""What answers say of their sources, what they leave out, and how they refuse bad arguments."""

import pytest
from marked import RESULT, RUNNING, marked

from crosscoref import CrosscorefError, Result
from crosscoref.answers.questions import cluster_record, is_saying
from crosscoref.cli.questions import open_source
from crosscoref.documents.clusters import Cluster

DEAL = "[Acme|e1] [bought|v1 arg0=e1 arg1=e2] [Bolt|e2]."
POST = {"outlet": "Tarn Post", "title": "Bolt is sold", "url": "https://example.org/1"}


def test_a_source_is_shown_with_its_outlet_headline_date_and_link():
    result = Result([marked("a", DEAL, document_date="2019-04-03", **POST)])
    expected = POST | {"document_date": "2019-04-03"}
    for table in ("mentions", "clusters", "facts", "developments"):
        assert result.to_frame(table).iloc[0][[*expected]].to_dict() == expected
    [event], [sentence] = result.events, result.evidence("v1")
    assert event.source == sentence.source
    assert event.source.label == "Tarn Post, “Bolt is sold”, 2019-04-03"
    assert cluster_record(event)["source"]["url"] == POST["url"]


def test_an_outlet_counts_once_and_a_copy_never():
    result = Result(
        [
            marked("a", DEAL, outlet="Tarn Post"),
            marked("b", DEAL, outlet="Tarn Post"),
            marked("reprint", DEAL, outlet="Leeds Echo", duplicate_of="a"),
            marked("unknown", DEAL),
        ]
    )
    assert result.events[0].sources == ["a", "b", "unknown"]
    for table in ("clusters", "stories", "facts"):
        assert set(result.to_frame(table).sources) == {2}


def test_opinion_never_supplies_the_sentence_for_a_fact():
    column = "Greedy [Acme|e1] [bought|v1 arg0=e1 arg1=e2 date=2019] [Bolt|e2]. "
    column += "[Acme|e1] [ruined|v2 arg0=e1 arg1=e3] [Leeds|e3]."
    result = Result([marked("column", column, opinion=True), marked("news", DEAL)])
    assert list(result.to_frame("facts").sentence) == ["Acme bought Bolt."]
    assert [event.sentence for event in result.timeline("Acme")] == ["Acme bought Bolt."]
    assert result.find("ruined")[0].opinion


@pytest.mark.parametrize(
    ("source", "row"),
    [
        ("[Acme|e1] [cut|v7 arg0=e1 arg1=e7] 200 [jobs|e7].", ["Acme Corp", "cut", "200 jobs"]),
        ("[Zoë O’Hara|e4] [resigned|v7 arg0=e4].", ["Zoë O’Hara", "resigned", ""]),
        ("[Zoë O’Hara|e4] was [arrested|v7 arg1=e4].", ["", "arrested", "Zoë O’Hara"]),
        ("[Acme|e1] [said|v7 arg0=e1 arg1=e7] [prayers|e7].", None),
        ("[Acme|e1] [took|v7 arg0=e1 arg1=e7] the [lead|e7].", None),
        ("[Acme|e1] [agreed|v7 arg0=e1].", None),
        ("[Acme|e1] [urged|v7 arg0=e1 arg1=e7] [staff|e7] to stay.", None),
        ("[Acme|e1] [sued|v7 arg0=e1 arg1=e7] [them|e7].", None),
        ("Some [people|e8] [sued|v7 arg0=e8 arg1=e7] [firms|e7].", None),
        ("[Bolt|e2] left. [It|e1 link_score=0.6] [sued|v7 arg0=e1 arg1=e3] [Leeds|e3].", None),
    ],
)
def test_a_fact_says_something_that_its_sentence_bears_out(source, row):
    facts = Result([marked("d", source)]).to_frame("facts").fillna("")
    assert facts[["arg0", "label", "arg1"]].values.tolist() == ([row] if row else [])


def test_verbs_of_saying_are_known_in_every_form():
    saying, others = "said Tells adding replied argues noted", "recalled warned bought sayer"
    labels = f"{saying} {others}".split()
    assert [w for w in labels if is_saying(Cluster("v1", "event", w))] == saying.split()


def test_a_large_file_answers_as_a_small_one_about_known_ids_and_joined_outputs(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("crosscoref.cli.questions._LARGE", 0)
    first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
    Result([marked("a", "[Acme|e1 known_id=Q7] hired [Bolt|e2].")]).save(first)
    assert [cluster.id for cluster in open_source(first, "Q7").find("Q7")] == ["e1"]
    Result([marked("b", "[Tessaly|e1] closed.", labels={})]).save(second)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    for query in ("Acme", "Bolt", None):
        with pytest.raises(CrosscorefError, match="e1"):
            open_source(first, query)


@pytest.mark.parametrize("top", ["3", 2.5, True, 0, [1]])
def test_a_bad_top_is_named(top):
    with pytest.raises(CrosscorefError, match="top must be a whole number"):
        RUNNING.developments(top=top)
    with pytest.raises(CrosscorefError, match="top must be a whole number"):
        RUNNING.timeline("Acme", top=top)


@pytest.mark.parametrize(
    "method", "find entity timeline developments evidence to_frame load save save_html".split()
)
@pytest.mark.parametrize("value", [7, ["Acme"]])
def test_an_argument_of_another_type_is_refused_in_one_line(method, value):
    with pytest.raises(CrosscorefError, match=r"must be a string|unknown table"):
        getattr(RESULT, method)(value)

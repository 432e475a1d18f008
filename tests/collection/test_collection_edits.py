"""`edit` and `merge` of developments: they hold as the collection grows, and can be undone."""

import json
import shutil

import pytest
from collecting import articles, days, on_disk, run, told
from collecting import encoded as encoded

from crosscoref import Collection, CrosscorefError, Result
from crosscoref.collection import developments


@pytest.fixture
def strike(tmp_path, tmp_path_factory):
    begun = tmp_path_factory.getbasetemp() / "strike" / "news.db"
    if not begun.exists():
        Collection(begun, "fast").add(days("03-04", "03-11", "03-18"))
    return Collection(shutil.copy(begun, tmp_path))


def row_of(news, day):
    """The weightiest development of that day."""
    rows = [d for d in told(news).values() if d.date == f"2024-{day}"]
    return max(rows, key=lambda row: row.score)


def printed(news, *options):
    """By id, what `chronology` shows."""
    return {d["id"]: d for d in json.loads(run("chronology", news.path, *options, "--json"))}


def outweigh(monkeypatch, day):
    """From now on, the chronology finds nothing of that day."""
    find = developments.find_developments

    def without(*arguments):
        return [f for f in find(*arguments) if f.development.date != f"2024-{day}"]

    monkeypatch.setattr(developments, "find_developments", without)


def test_a_text_and_a_date_are_shown_exported_and_kept(strike, tmp_path):
    vote, text = row_of(strike, "03-11"), "Crews vote <b>9 to 1</b> for a strike"
    assert run("edit", strike.path, vote.id, "--text", text) == f"Edited {vote.id}\n"
    run("edit", strike.path, vote.id, "--date", "2024-03-10")
    strike.add(days("03-19", "03-2"))
    run("export", strike.path, "-o", tmp_path / "all.jsonl")
    for rows in (told(strike), told(Result.load(tmp_path / "all.jsonl"))):
        row = rows[vote.id]
        assert (row.display, row.date, row.dated_by) == (text, "2024-03-10", "user")
        assert "vote" in row.sentence and [d.id for d in rows.values() if d.edited] == [vote.id]
    assert printed(strike)[vote.id]["display"] == text and text in run("chronology", strike.path)


def test_a_hidden_row_stays_out_until_it_is_pinned(strike):
    vote = row_of(strike, "03-11")
    strike.edit(vote.id, hide=True)
    strike.add(days("03-19", "03-2"))
    assert vote.id not in told(strike) | printed(strike)
    assert vote.sentence not in [row.sentence for row in told(strike).values()]
    assert f'"{vote.id}"' not in run("export", strike.path)
    strike.edit(vote.id, pin=True)
    assert printed(strike)[vote.id]["date"] == vote.date


def test_every_row_can_be_hidden(strike):
    for id_ in told(strike):
        strike.edit(id_, hide=True)
    assert not told(strike) and not printed(strike)


@pytest.mark.parametrize("change", [{"pin": True}, {"text": "The vote"}, {"date": "2024-03"}])
def test_an_edited_row_is_never_outweighed(strike, monkeypatch, change):
    vote = row_of(strike, "03-11")
    strike.edit(vote.id, **change)
    outweigh(monkeypatch, "03-11")
    strike.add(days("03-19"))
    assert printed(strike)[vote.id]["sentence"] == vote.sentence
    assert [*printed(strike, "--top", "1")] == [vote.id]
    strike.undo()
    assert vote.id not in told(strike)


def test_merged_rows_are_one_with_the_sources_of_both(strike):
    cuts, walkout = row_of(strike, "03-04"), row_of(strike, "03-18")
    kept, gone = sorted((cuts.id, walkout.id), key=lambda id_: int(id_[1:]))
    strike.edit(gone, text="Cuts end in a walkout")
    assert run("merge", strike.path, gone, kept) == f"Merged into {kept}\n"
    strike.add(days("03-19", "03-2"))
    row = told(strike)[kept]
    assert gone not in told(strike) and row.edited and row.reported == "2024-03-04"
    assert row.display == "Cuts end in a walkout"
    assert {cuts.document, walkout.document} <= set(row.documents)
    shown = json.loads(run("show", strike.path, gone, "--json"))
    assert sorted(sentence["document"] for sentence in shown) == sorted(row.documents)
    assert strike.result().evidence(gone) == strike.result().evidence(kept)
    assert strike.edit(gone, date="2024") == kept
    assert [strike.undo().action for _ in range(2)] == ["edit", "merge"]
    assert {kept, gone} <= told(strike).keys()


def test_edits_are_listed_and_undone_exactly(strike):
    vote, walkout = row_of(strike, "03-11").id, row_of(strike, "03-18").id
    steps = [
        lambda: strike.edit(vote, pin=True, date="2024-03-10", text="The  vote"),
        lambda: strike.edit(walkout, hide=True),
        lambda: strike.merge(vote, walkout),
    ]
    states = [(run("export", strike.path), step())[0] for step in steps]
    first, second, third = json.loads(run("corrections", strike.path, "--json"))
    assert (first["pin"], first["date"], first["text"]) == (True, "2024-03-10", "The vote")
    assert (second["ids"], second["hide"], third["ids"]) == ([walkout], True, [vote, walkout])
    assert f"edit {vote} --pin --date 2024-03-10 --text" in run("corrections", strike.path)
    for before in reversed(states):
        assert run("export", strike.path) != before
        assert run("undo", strike.path).startswith("Undone: ")
        assert run("export", strike.path) == before


def test_an_edit_outlasts_a_revision_of_its_sentence(strike):
    vote = row_of(strike, "03-11")
    strike.edit(vote.id, text="The vote")
    revised = [d | {"text": d["text"].replace("voted", "have voted")} for d in days("03-1")[:2]]
    assert len(strike.add(revised).replaced) == 2
    assert told(strike)[vote.id].display == "The vote"


def test_a_pinned_row_outlasts_its_quoted_document_but_not_its_last(strike, monkeypatch, caplog):
    walkout = row_of(strike, "03-18")
    [other] = set(walkout.documents) - {walkout.document}
    strike.edit(walkout.id, text="Zorbury stops work")
    strike.edit(walkout.id, text=walkout.sentence.rstrip("."))
    outweigh(monkeypatch, "03-18")
    strike.remove(walkout.document)
    row = told(strike)[walkout.id]
    assert (row.documents, row.date, row.display) == ([other], "2024-03-18", "Zorbury stops work")
    assert walkout.sentence[:-1].lower().encode() not in on_disk(strike)
    assert f"your text for {walkout.id} quoted a removed document" in caplog.text
    strike.remove(other)
    assert walkout.id not in told(strike) and b"zorbury" not in on_disk(strike)
    assert [strike.undo().id for _ in range(2)] == [None, None]


def test_bad_edits_are_not_recorded(strike):
    vote = row_of(strike, "03-11").id
    flood = strike.add(articles("flood-1")).developments[0].id
    for cause, change in {
        "no development has the id 'd999'": lambda: strike.edit("d999", pin=True),
        "no development has the id 'e1'": lambda: strike.edit("e1", pin=True),
        "both hidden and pinned": lambda: strike.edit(vote, hide=True, pin=True),
        "editing needs": lambda: strike.edit(vote),
        "the text is empty": lambda: strike.edit(vote, text=" "),
        "'2024-02-30' is not a date": lambda: strike.edit(vote, date="2024-02-30"),
        "different stories": lambda: strike.merge(vote, flood),
        "a cluster and a development": lambda: strike.merge(vote, "e1"),
        "a development cannot be split": lambda: strike.split(vote, "strike"),
        "with `edit --text`": lambda: strike.rename(vote, "The vote"),
    }.items():
        with pytest.raises(CrosscorefError, match=cause):
            change()
    assert strike.corrections() == []
